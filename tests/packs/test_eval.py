import pytest

from application.packs.evaluation import (
    Case,
    Measures,
    Score,
    accuracy,
    depth,
    measures,
    score,
)
from domain.limits import Limits
from infrastructure.repository.git import Git
from infrastructure.repository.past import changed_lines, past_cases


@pytest.fixture
def worked_on(shop):
    shop.edit("billing/invoices.py", "- discount", "- abs(discount)").write({"new.py": "x = 1\n"})
    shop.commit("Ignore the sign of an invoice's discount\n\nSigned-off-by: Rotator vault token")
    shop.edit("README.md", "things", "more things").commit("Say more")
    return shop.edit("auth/vault.py", "True", "1  # zebra").commit("Zebra")


def test_each_commit_that_edits_source_is_tried_at_its_parent(satchel, worked_on):
    report = satchel.json("eval", "--repo", worked_on.path)

    assert [(one["title"], one["files"], one["satchel"]) for one in report["results"]] == [
        ("Zebra", ["auth/vault.py"], None),  # only the commit itself holds that word
        ("Ignore the sign of an invoice's discount", ["billing/invoices.py"], 1),
    ]
    assert report["satchel"] == report["keyword_search"] == {"1": 50, "3": 50, "5": 50, "10": 50}
    assert [one["scores"]["satchel"]["lines"] for one in report["results"]] == [0, 1]
    assert {
        tool: (one["first"], one["top_5"], one["lines"]) for tool, one in report["measures"].items()
    } == {"satchel": (50, 50, 50), "keyword_search": (50, 50, None)}
    assert not satchel.home.exists()


def test_the_commits_to_try_can_be_chosen(satchel, worked_on):
    result = satchel("eval", "--repo", worked_on.path, "--rev", "HEAD~", "--commits", 1)

    assert result.stdout.splitlines()[3].split() == ["Satchel", *["100%"] * 7]


def test_a_history_with_nothing_to_measure_says_so(satchel, shop):
    result = satchel("eval", "--repo", shop.path)

    assert result.returncode == 1
    assert "nothing to measure" in result.stderr


def test_a_case_counts_only_when_every_file_is_offered():
    case = Case("case", "HEAD", "task", ("a", "c"))
    depths = [depth(paths, case) for paths in (["a", "a", None, "b", "c"], ["a", "b"])]

    assert depths == [3, None]
    assert accuracy(depths) == {1: 0, 3: 50, 5: 50, 10: 50}


def test_an_answer_is_scored_by_its_distinct_files_and_the_lines_that_it_shows():
    case = Case("case", "HEAD", "task", ("a", "f"), gold_lines={"a": (2, 3, 5, 6), "f": (4,)})
    others = [(path, (1, 9)) for path in "bcde"]

    assert score([("a", (3, 4)), ("a", (4, 5)), *others, ("f", None)], case) == Score(
        first=True, top_5=0.5, lines=0.4, depth=6
    )
    assert score([("b", None), ("b", None), *others, ("f", (4, 4))], case) == Score(
        first=False, top_5=0.5, lines=0.2, depth=None
    )
    assert score([], case) == Score(first=False, top_5=0, lines=0, depth=None)


def test_lines_is_a_mean_over_the_cases_that_have_gold_lines():
    question = score([("a", (1, 9))], Case("question", "HEAD", "task", ("a",)))
    issue = Score(first=False, top_5=0.5, lines=0.25, depth=None)

    assert measures([question]).lines is None
    assert measures([question, issue]) == Measures(
        first=50, top_5=75, lines=25, accuracy={1: 50, 3: 50, 5: 50, 10: 50}
    )


@pytest.mark.parametrize(
    ("after", "changed"),
    [("abcd", ()), ("aXYd", (2, 3)), ("abd", (3,)), ("abXcd", (2,)), ("XabcdY", (1, 4))],
)
def test_changed_lines_count_in_the_old_text(after, changed):
    assert changed_lines("a\nb\nc\nd\n", "\n".join(after) + "\n") == changed


def test_a_past_commit_has_the_changed_lines_of_the_files_that_can_be_read(shop):
    shop.write({"a.py": "x = 1\n\f\ny = 2\n", "b.py": "x = 1\n"}).commit("Add")
    shop.edit("a.py", "2", "3").write({"b.py": "\0" * 99}).commit("Change")

    case = next(past_cases(Git.around(shop.path), "HEAD", Limits()))

    assert (case.gold_files, case.gold_lines) == (("a.py", "b.py"), {"a.py": (3,)})
