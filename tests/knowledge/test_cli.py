import json
import re
import shutil

import pytest
from typer.testing import CliRunner

from api.cli.main import application
from application.access.tokens import CreateToken, create_token
from application.entities.workspaces import PutWorkspace, put_workspace
from tests.calls import Server
from tests.knowledge.support import EXAMPLE, page
from tests.support import Repo

MANIFEST = ("manifest", "--task", "Rotate refresh tokens", "--today", "2026-03-10")


@pytest.fixture
def run(store, tmp_path, monkeypatch):
    """The command, in this process."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SATCHEL_HOME", str(store.home))
    return lambda *words: CliRunner().invoke(
        application(), list(map(str, words)), catch_exceptions=False
    )


@pytest.fixture
def pages(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "corpus")


def test_a_manifest_of_a_corpus_needs_no_earlier_step(satchel, tmp_path):
    made = satchel.json(*MANIFEST, "--corpus", EXAMPLE, cwd=tmp_path)

    assert made["$schema"] == "wiki-fabric/context-manifest-v1"
    assert [one["scope"] for one in made["selected"]] == ["project", "domain", "global"]
    assert "code_navigation" not in made


def test_a_receipt_is_an_event_and_a_file_and_the_same_again_on_a_rerun(run, store, pages):
    asked = (*MANIFEST, "--corpus", pages, "--project", "auth-service")

    first = run(*asked, "--write-receipt")

    [file] = pages.glob("projects/auth-service/receipts/*")
    written = file.read_bytes()
    assert (first.stdout, first.stderr) == (run(*asked).stdout, f"receipt: {file} ({file.stem})\n")
    assert (run(*asked, "--write-receipt").stderr, file.read_bytes()) == (first.stderr, written)
    assert [one.stream for one in store.events()].count(f"receipt/{file.stem}") == 1
    assert run("lint", "--corpus", pages).exit_code == 0

    file.write_bytes(written.replace(b"Rotate refresh", b"Keep refresh"))
    linted = run("lint", "--corpus", pages)
    assert linted.exit_code == 1
    assert re.search(rf"{file.name}:\d+: error RECEIPT", linted.stdout)

    Repo(pages).edit("patterns/pattern-hash-stored-tokens.md", "leaked", "stolen")
    assert file.stem not in run(*asked, "--write-receipt").stderr


def test_what_is_ingested_within_a_repository_is_its_own_until_it_is_shared(
    run, shop, pages, tmp_path, monkeypatch
):
    other = Repo.create(tmp_path / "other")

    def served(repo):
        made = run(*MANIFEST, "--repo", repo.path, "--format", "json")
        return len(json.loads(made.stdout)["selected"])

    monkeypatch.chdir(shop.path / "auth")
    assert run("ingest", pages).stdout.startswith("repository:shop: 12 added")
    assert (served(shop), served(other)) == (3, 0)

    Repo(pages).edit("patterns/pattern-hash-stored-tokens.md", "recommended", "deprecated")
    run("ingest", pages, "--collection", "team")
    assert (served(shop), served(other)) == (2, 2)
    assert "**thief**" in run("search", "thief").stdout
    assert "decided here" in run("thread", "212").stdout


def test_a_corpus_in_a_repository_that_is_also_ingested_counts_once(run, repo, monkeypatch):
    shutil.copytree(EXAMPLE, repo.path / "wiki")
    monkeypatch.chdir(repo.path)
    run("ingest", "wiki")

    assert run("thread", "pr-212").stdout.count("decided here") == 1
    assert run("lint").stdout.count("REVIEW") == 1
    assert run(*MANIFEST).stdout.count("[[decision-rotate-on-use]]") == 1


def test_ingest_exits_with_1_and_names_a_file_that_it_could_not_read(run, tmp_path):
    Repo(tmp_path / "docs").write({"a.pdf": b"nonsense", "b.md": "fine"})

    result = run("ingest", "docs")

    assert (result.exit_code, result.stdout[:16]) == (1, "default: 1 added")
    assert result.stderr.startswith("docs/a.pdf: it is damaged")


def test_an_editor_ingests_and_searches_on_a_server_from_within_a_repository(
    run, store, satchel, shop, monkeypatch
):
    store.call(put_workspace, PutWorkspace())
    monkeypatch.setenv("SATCHEL_TOKEN", store.call(create_token, CreateToken("editor")).token)
    monkeypatch.chdir(shop.path)
    with Server(satchel) as server:
        monkeypatch.setenv("SATCHEL_SERVER", server.url)

        assert run("ingest", EXAMPLE).stdout.startswith("default: 12 added")
        assert "**thief**" in run("search", "thief").stdout
        assert "- [[decision-rotate-on-use]] — *project match" in run(*MANIFEST).stdout


def test_a_graphify_graph_gives_the_code_navigation(run, pages, tmp_path):
    symbols = [
        ("rotate()", "a.py"),
        ("refreshToken()", "b.py"),
        ("Token", "b.py"),
        ("pay()", "c.py"),
    ]
    nodes = [{"id": name, "label": name, "source_file": path} for name, path in symbols]
    Repo(tmp_path).write({"graphify-out/graph.json": json.dumps({"nodes": nodes})})

    assert "  - b.py (2)\n  - a.py (1)\n\n" in run(*MANIFEST, "--corpus", pages).stdout

    Repo(tmp_path).write({"graphify-out/graph.json": "{"})
    result = run(*MANIFEST, "--corpus", pages)
    assert (result.exit_code, "is no graphify graph" in result.stderr) == (0, True)


def test_sharing_a_folder_moves_its_sources_out_of_the_default_collection(satchel, tmp_path):
    folder = Repo(tmp_path / "notes").write({"a.md": "Zeppelins land."}).path
    satchel("ingest", folder, cwd=tmp_path)

    moved = satchel("ingest", folder, "--collection=staff", cwd=tmp_path)

    unnamed = satchel("ingest", folder, cwd=tmp_path)
    copied = satchel("ingest", folder, "--collection=board", cwd=tmp_path)

    assert "Removed 1 earlier copy from default" in moved.stderr
    assert (unnamed.returncode, "is in staff. Name one" in unnamed.stderr) == (2, True)
    assert "is in staff too" in copied.stderr


def test_a_colleagues_receipt_is_not_written_over(satchel, repo, tmp_path):
    repo.write({"patterns/p.md": page("pattern")}).commit("Add a pattern")
    command = (
        "manifest",
        "--task=token",
        "--corpus",
        repo.path,
        "--write-receipt",
        "--today=2026-03-10",
    )
    satchel(*command, cwd=tmp_path)
    [file] = repo.path.rglob("receipt-*.json")
    first = file.read_bytes()
    repo.commit("Keep the receipt")

    assert satchel(*command, cwd=tmp_path, env={"SATCHEL_HOME": str(tmp_path / "other")}).stdout
    assert file.read_bytes() == first
