import shutil

from msgspec.structs import replace

from application.packs.evaluation import Case
from benchmarks.kept import Kept
from benchmarks.peers.budget import within_budget
from benchmarks.peers.export import Export
from benchmarks.report import report
from infrastructure.repository.git import Git
from tests.support import Repo

ISSUE = Case("issue", "HEAD", "task", ("a",), language="go", gold_lines={"a": (1, 9)})


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def test_a_peer_shows_lines_until_the_budget_is_spent_and_its_later_files_keep_their_rank():
    offered = [("a", (3, 4)), ("b", (1, 9)), ("c", (1, 1))]

    def shown(budget_bytes):
        return within_budget(offered, lambda path: b"123456789\n" * 4, budget_bytes)

    assert shown(44) == [("a", (3, 4)), ("b", (1, 2)), ("c", None)]
    assert shown(43) == [("a", (3, 4)), ("b", (1, 1)), ("c", None)]
    assert shown(999) == [("a", (3, 4)), ("b", (1, 4)), ("c", (1, 1))]


def test_an_export_has_one_commits_files_and_no_later_history_and_leaves_the_clone_alone(tmp_path):
    clone = Repo.create(tmp_path / "clone").write({"a": "1", "b": "1"}).commit("First")
    (clone.path / "a").unlink()
    clone.write({"a/inner": "2", "b": "2"}).commit("Second")
    before = files_in(clone.path)
    export = Export(Git.around(clone.path), tmp_path / "export")

    export.move_to("HEAD")
    assert export.read("a/inner") == b"2"
    export.move_to("HEAD~")

    assert (export.read("a"), export.read("b")) == (b"1", b"1")
    assert Repo(export.folder).git("status", "--short") == ""
    assert Repo(export.folder).git("log", "--all", "--format=%s") == "First"
    assert files_in(clone.path) == before


def test_an_export_passes_over_a_file_that_the_clone_lacks(tmp_path):
    clone = Repo.create(tmp_path / "clone").write({"a": "1", "b": "2"}).commit("First")
    blob = clone.git("rev-parse", "HEAD:a")
    (clone.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    export = Export(Git.around(clone.path), tmp_path / "export")

    export.move_to("HEAD")

    shutil.rmtree(export.folder / ".git")
    assert files_in(export.folder) == {"b": b"2"}


def test_a_kept_answer_is_used_again_only_for_the_same_task_and_version(tmp_path):
    Kept(tmp_path).put("tool", "1", ISSUE, [("a", (1, 2))])
    kept = Kept(tmp_path)

    assert kept.get("tool", "1", ISSUE) == [("a", (1, 2))]
    assert kept.get("tool", "2", ISSUE) is None
    assert kept.get("tool", "1", replace(ISSUE, text="another")) is None
    assert kept.answers() == {"tool": {"issue": [("a", (1, 2))]}}


def test_tools_are_compared_on_the_cases_that_all_answered_with_each_kind_apart():
    cases = [
        ISSUE,
        replace(ISSUE, id="python", language="python"),
        replace(ISSUE, id="unanswered"),
        replace(ISSUE, id="written", language="python", model_written=True),
        replace(ISSUE, id="question", language="python", model_written=True, gold_lines={}),
    ]
    one = {case.id: [("a", (1, 2))] for case in cases}
    two = {"issue": [], "python": [("a", (1, 9))], "written": [], "question": [("b", None)]}

    assert report(cases, {"one": one, "two": two}).splitlines() == [
        "| Issues: First / Top 5 / Lines, % | Cases | one | two |",
        "| --- | --- | --- | --- |",
        "| Go | 1 | 100.0 / 100.0 / 50.0 | 0.0 / 0.0 / 0.0 |",
        "| **All but Python** | 1 | 100.0 / 100.0 / 50.0 | 0.0 / 0.0 / 0.0 |",
        "| **Python** | 1 | 100.0 / 100.0 / 50.0 | 100.0 / 100.0 / 100.0 |",
        "| **All** | 2 | 100.0 / 100.0 / 50.0 | 50.0 / 50.0 / 50.0 |",
        "",
        "| Model-written issues: First / Top 5 / Lines, % | Cases | one | two |",
        "| --- | --- | --- | --- |",
        "| **Python** | 1 | 100.0 / 100.0 / 50.0 | 0.0 / 0.0 / 0.0 |",
        "| **All** | 1 | 100.0 / 100.0 / 50.0 | 0.0 / 0.0 / 0.0 |",
        "",
        "| Questions: First / Top 5, % | Cases | one | two |",
        "| --- | --- | --- | --- |",
        "| **Python** | 1 | 100.0 / 100.0 | 0.0 / 0.0 |",
        "| **All** | 1 | 100.0 / 100.0 | 0.0 / 0.0 |",
        "",
        "Left out: 1 of 5 cases. Answers are missing: 1 from two.",
    ]
