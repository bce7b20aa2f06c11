"""`satchel map`, run in this process against a store and against a real server."""

import json
from contextlib import chdir

import pytest
from typer.testing import CliRunner

from api.cli.main import application
from application.entities.workspaces import PutWorkspace, put_workspace
from domain.errors import Invalid, Refusal
from tests.calls import Server, admin_token
from tests.maps.support import ORDERS
from tests.support import Command, Repo, Store

ANSWERS = {
    (
        "find",
        "--kind",
        "outside-system",
    ): "outside-system:postgresql  outside-system  compose.yaml:7",
    ("neighbours", "place"): "possibly depends-on  service:payments",
    ("path", "POST /orders", "total"): "orders/core/placing.py:7",
    ("impact", "pricing.py", "schema.sql"): "endpoint:orders:GET /orders/{id}  3",
    ("cycles", "--format", "json"): '"items": []',
    ("hubs", "--level", "module", "--tests"): "module:orders/core  2",
    ("diff",): "ADDED  ",
    ("docs", "orders"): "# service orders\n\n## Purpose\n\nTakes orders",
    ("export", "--level", "file"): '"relation": "handles"',
    ("export", "--format", "mermaid"): "flowchart LR\n",
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("commands") / "shop").write(ORDERS)
    return repo.commit("Open the shop").write({"notes.txt": "Not committed."})


@pytest.fixture(scope="module")
def run(shop):
    def run(*arguments, folder="", **env):
        env = {"SATCHEL_HOME": str(shop.path.parent / "home"), **env}
        with chdir(shop.path / folder):
            return CliRunner().invoke(
                application(), ["map", *arguments], env=env, catch_exceptions=False
            )

    return run


def test_every_answer_is_the_same_from_a_server(run, shop, tmp_path):
    served = Store(tmp_path / "served")
    served.call(put_workspace, PutWorkspace())
    token = admin_token(served.services)
    with Server(Command(tmp_path / "served")) as server:
        for arguments, expected in ANSWERS.items():
            local = run(*arguments).stdout
            assert expected in local
            assert run(*arguments, "--server", server.url, SATCHEL_TOKEN=token).stdout == local


def test_a_path_may_be_typed_from_the_current_folder(run):
    answer = run("neighbours", "../core/pricing.py", "--format", "json", folder="orders/web")

    assert json.loads(answer.stdout)["node"]["key"] == "orders/core/pricing.py"


def test_looking_at_a_revision_leaves_the_stored_map_of_the_branch_alone(run):
    assert "notes.txt" in run("find", "notes").stdout
    assert run("find", "notes", "--rev", "main").stdout == ""
    assert "notes.txt" in run("find", "notes", "--name", "shop", folder="..").stdout


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("find", "--ref", "main"), Invalid, "Add --name"),
        (("find", "--name", "shop", "--rev", "HEAD"), Invalid, "cannot go with"),
        (("find", "--name", "other"), Refusal, "no map of repository 'other'"),
        (("diff", "nowhere"), Refusal, "no commit .* 'nowhere'"),
        (("docs", "place"), Refusal, "no service or module 'place'"),
        (("path", "notes.txt", "place"), Refusal, "No chain of edges joins"),
    ],
)
def test_a_mistake_gets_a_clear_message(run, arguments, error, message):
    with pytest.raises(error, match=message):
        run(*arguments)
