"""A name that matches nothing gets a remark."""

import json

import pytest

from tests.knowledge.support import EXAMPLE
from tests.support import Repo

PROJECTS = "No page is of project 'auth-servce'. The projects are: auth-service, checkout."


@pytest.mark.parametrize("pages", [("--corpus", EXAMPLE), ()])
def test_a_mistyped_project_or_path_is_remarked_on(satchel, store, tmp_path, pages):
    store.ingest(EXAMPLE)

    def manifest(*options):
        return satchel("manifest", "--task=token", "--format=json", *pages, *options, cwd=tmp_path)

    result = manifest("--project=auth-servce", "--paths=nowhere/")

    assert result.returncode == 0
    assert result.stderr.splitlines() == [PROJECTS, "No page names the path 'nowhere'."]
    assert "warnings" not in json.loads(result.stdout)
    assert manifest("--project=auth-service").stderr == ""


def test_over_http_the_remark_is_a_warning_that_no_receipt_holds(api, store):
    store.ingest(EXAMPLE)

    made = api.post("/manifest", task="token", project="auth-servce")

    receipt = api.post("/receipts", manifest=made)
    assert made.pop("warnings") == [PROJECTS]
    assert api.post("/receipts", manifest=made)["file"] == receipt["file"]


def test_a_mistyped_collection_or_path_to_remove_is_remarked_on(satchel, tmp_path):
    Repo(tmp_path / "docs").write({"a.md": "herons"})

    def remarks(*arguments):
        return satchel("ingest", *arguments, cwd=tmp_path).stderr

    assert "'staff' is new" in remarks("docs", "--collection=staff")
    assert "'staf' does not exist. The other collections are: default, staff." in remarks(
        "docs", "--remove", "--collection=staf"
    )
    assert remarks("docs", "dosc", "--remove", "--collection=staff") == (
        "Nothing in staff came from dosc.\n"
    )


def test_a_reader_is_told_when_the_server_has_no_map_of_its_checkout(served, satchel, store, shop):
    server, api = served
    env = {"SATCHEL_SERVER": server.url, "SATCHEL_TOKEN": api.acting_as("auditor").token}

    assert "no map of this repository" in satchel("search", "token", cwd=shop.path, env=env).stderr
    store.index(shop)
    assert satchel("search", "token", cwd=shop.path, env=env).stderr == ""
