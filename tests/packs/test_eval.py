import pytest

from application.packs.evaluation import Case, accuracy, depth, is_named, is_shown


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
    assert not satchel.home.exists()


def test_the_commits_to_try_can_be_chosen(satchel, worked_on):
    result = satchel("eval", "--repo", worked_on.path, "--rev", "HEAD~", "--commits", 1)

    assert result.stdout.splitlines()[3].split() == ["Satchel", *["100%"] * 4]


def test_a_history_with_nothing_to_measure_says_so(satchel, shop):
    result = satchel("eval", "--repo", shop.path)

    assert result.returncode == 1
    assert "nothing to measure" in result.stderr


def test_a_case_counts_only_when_every_file_is_offered():
    case = Case("case", "HEAD", "task", ("a", "c"))
    depths = [depth(paths, case) for paths in (["a", "a", None, "b", "c"], ["a", "b"])]

    assert depths == [3, None]
    assert accuracy(depths) == {1: 0, 3: 50, 5: 50, 10: 50}


def test_a_signature_names_a_symbol_and_only_source_shows_it(store, shop):
    items = store.pack(shop, "Rotator.rotate").items
    symbols = [f"auth/tokens.py:{name}" for name in ("Rotator.rotate", "Rotator", "Rotator.rot")]

    assert [is_named(symbol, items) for symbol in symbols] == [True, True, False]
    assert [is_shown(symbol, items) for symbol in symbols] == [True, False, False]
