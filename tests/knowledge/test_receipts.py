"""Receipts, lint and threads."""

import hashlib
import json

import pytest

from domain.errors import Invalid, NotFound
from domain.knowledge.lint import lint
from domain.knowledge.receipt import Receipt
from domain.knowledge.threads import thread
from tests.knowledge.support import EXAMPLE, manifest, page, page_set


def receipt(body="", **ask):
    return Receipt(
        manifest({"patterns/p.md": page("pattern", body=body)}, "café token", **ask), "c"
    )


def findings(files, receipts=None):
    return [
        (one.path, one.line, one.code) for one in lint(page_set(files), receipts or {}).findings
    ]


def test_a_receipts_file_and_id_are_as_wiki_fabric_makes_them():
    made = receipt(project="auth")
    fields = json.loads(made.as_file())
    assert made.as_file().decode() == json.dumps(fields, sort_keys=True, indent=2) + "\n"

    names = ("$schema", "manifest", "namespace", "fabric_root", "revision", "receipt_id")
    envelope = [fields.pop(name) for name in names]

    content = json.dumps(fields, sort_keys=True, separators=(",", ":")).encode("ascii")
    id = f"receipt-{hashlib.sha256(content).hexdigest()[:12]}"
    schemas = ["wiki-fabric/receipt-v1", "wiki-fabric/context-manifest-v1"]
    assert envelope == [*schemas, "projects/auth", "c", None, id]
    assert made.path == f"projects/auth/receipts/{id}.json"


def test_editing_a_pages_body_changes_the_id():
    assert receipt("Daily.").id == receipt("Daily.").id != receipt("Weekly.").id


def test_lint_computes_a_receipts_id_again():
    made = receipt()
    text = made.as_file().decode()
    line = text[: text.index('"receipt_id"')].count("\n") + 1

    assert findings({}, {made.path: text}) == []
    edited = text.replace("global pattern", "project")
    assert findings({}, {made.path: edited}) == [(made.path, line, "RECEIPT")]
    assert findings({}, {"registry/receipts/x.json": text}) == [
        ("registry/receipts/x.json", line, "RECEIPT")
    ]


@pytest.mark.parametrize("text", ["", "[]", "{}", "[" * 100_000], ids=len)
def test_lint_refuses_what_is_no_receipt(text):
    assert set(findings({}, {"r.json": text})) == {("r.json", 1, "RECEIPT")}


def test_lint_gives_the_file_and_line_of_each_fault():
    files = {
        "patterns/a.md": "---\ntype: pattern\nid: one\nscope: team\nstatus: great\n"
        "created: 1/2/2025\n---\n[[B#top]] [[patterns/b|see]] [[bee]] `[[code]]`\n\n[[nowhere]]",
        "patterns/b.md": "---\ntype: pattern\naliases: bee\nid: One\nreview_after: 2020-01-01\n---",
        "patterns/c.md": "No frontmatter.",
        "projects/x/d.md": "---\ntype: commitment\nowner: me\ndepends_on: [[gone]]\n---",
    }

    assert findings(files) == [
        ("patterns/a.md", 4, "SCOPE"),
        ("patterns/a.md", 5, "STATUS"),
        ("patterns/a.md", 6, "DATE"),
        ("patterns/a.md", 10, "LINK"),
        ("patterns/b.md", 4, "DUPLICATE"),
        ("patterns/b.md", 5, "REVIEW"),
        ("patterns/c.md", 1, "FRONTMATTER"),
        ("projects/x/d.md", 2, "COMMITMENT"),
        ("projects/x/d.md", 4, "LINK"),
    ]


@pytest.fixture(scope="module")
def example():
    files = EXAMPLE.rglob("*.md")
    return page_set(
        {path.relative_to(EXAMPLE).as_posix(): path.read_text("utf-8") for path in files}
    )


@pytest.mark.parametrize("name", ["212", "#212", "PR-212", "[[src-auth-service-prs-pr-212-md]]"])
def test_a_thread_shows_a_pull_requests_whole_neighbourhood(example, name):
    found = thread(example, name)

    assert found.files == ("auth/tokens.py", "auth/vault.py")
    assert [(one.relation, one.stem) for one in found.neighbours] == [
        ("continues", "token-replay"),
        ("decided here", "decision-rotate-on-use"),
    ]


def test_a_thread_marks_a_neighbour_that_is_withdrawn(example):
    neighbours = thread(example, "decision-rotate-on-use").neighbours

    assert [(one.relation, one.withdrawn) for one in neighbours if one.withdrawn] == [
        ("supersedes", "superseded")
    ]


def test_a_thread_that_is_unknown_or_ambiguous_says_so():
    twins = page_set(
        {f"evidence/raw/{name}/1.md": "---\nkind: pr-record\npr: 7\n---" for name in "ab"}
    )

    with pytest.raises(NotFound):
        thread(twins, "8")
    with pytest.raises(Invalid, match=r"a/1\.md, evidence/raw/b/1\.md"):
        thread(twins, "7")
    assert thread(twins, "b/1.md").path == "evidence/raw/b/1.md"
