from datetime import date

import pytest

from domain.packs import weights
from domain.packs.query import Query
from domain.packs.signals.measure import measure
from domain.packs.task import read_task
from domain.text import words
from infrastructure.fitted import read_fitted
from tests.support import TODAY, names

TWINS = {
    f"{folder}/export.py": f"def export_report(rows):\n    return {folder!r}, rows\n"
    for folder in ("alpha", "omega")
}


def first(pack):
    return pack.items[0].path, pack.items[0].name, pack.items[0].reason


def test_the_words_of_the_task_find_the_code(store, shop):
    assert names(store.pack(shop, "The invoice ignores its discount"))[0] == "invoice_total"


def test_a_qualified_name_is_an_exact_mention(store, shop):
    pack = store.pack(shop, "Something is off\nIt happens in Vault.forget only.")

    assert first(pack) == ("auth/vault.py", "Vault.forget", "named in the task")


def test_a_path_is_an_exact_mention(store, repo):
    pack = store.pack(repo.write(TWINS), "Report is wrong\nSee /srv/app/omega/export.py.")

    assert first(pack) == ("omega/export.py", "export_report", "its file is named in the task")


@pytest.mark.parametrize(
    "frame",
    [
        'File "/usr/lib/shop/auth/tokens.py", line 99, in issue',
        'File "C:\\shop\\auth\\tokens.py", line 20, in issue',
        "at anonymous (/srv/auth/tokens.py:20:9)",
        "~/shop/auth/tokens.py in issue(self, owner)",
        "File ~/shop/auth/tokens.py:99, in Rotator.issue(self, owner)",
        "auth/tokens.py:99: in issue",
    ],
)
def test_a_stack_frame_is_an_exact_mention(store, shop, frame):
    pack = store.pack(shop, f"It crashed\n{frame}")

    traced = [item.name for item in pack.items if item.reason == "in the stack trace"]
    assert traced == ["Rotator.issue"]
    assert "Rotator.issue" in names(pack)[:2]  # its caller may be as likely


def test_a_quoted_message_is_an_exact_mention(store, shop):
    pack = store.pack(shop, "Login fails\nIt says: The refresh token has already expired.")

    assert first(pack)[1:] == ("Rotator.rotate", "holds a message quoted in the task")


@pytest.mark.parametrize("path", ["billing", "billing/", "billing/invoices.py"])
def test_paths_that_the_caller_names_are_seeds(store, shop, path):
    assert names(store.pack(shop, "Tidy this up", paths=[path])) == ["invoice_total"]


def test_the_walk_brings_in_what_a_seed_calls_and_its_tests(store, shop):
    items = {item.name: item for item in store.pack(shop, "Swap it twice").items}

    assert items["Vault.forget"].signals["near"] > 0
    assert "text" not in items["Vault.forget"].signals
    assert items["test_a_used_one_is_replaced"].signals["tests_seed"] > 0


def test_weight_falls_with_distance_and_ends_after_two_hops(store, repo):
    chain = ["zebra", "one", "two", "three"]
    calls = zip(chain, [*chain[1:], "print"], strict=True)
    repo.write({"m.py": "".join(f"def {name}():\n    {callee}()\n\n" for name, callee in calls)})

    near = {item.name: item.signals.get("near", 0) for item in store.pack(repo, "zebra").items}

    assert near["one"] > near["two"] > 0
    assert "three" not in near


def test_a_possible_edge_counts_half_a_certain_one(store, repo):
    source = """
        def zebra(thing):
            Sure.known()
            thing.guessed()

        class Sure:
            def known(): pass

        class Maybe:
            def guessed(): pass
    """
    corpus = store.corpus(repo.write({"m.py": source}))
    measures = measure(corpus, Query(read_task("zebra", ""), TODAY))
    described = (corpus.describe(node).name for node in measures.nodes)
    near = dict(zip(described, measures.signals[weights.NEAR], strict=True))

    assert near["Maybe.guessed"] == pytest.approx(near["Sure.known"] / 2, abs=0.002)


def test_meaning_decides_between_equal_matches(store, repo):
    source = "def handle_banana(x):\n    pass\n\ndef handle_automobile(x):\n    pass\n"

    assert names(store.pack(repo.write({"m.py": source}), "handle car"))[0] == "handle_automobile"


def test_commits_like_the_task_lift_their_files(store, repo):
    repo.write(TWINS).commit("Begin")
    repo.edit("omega/export.py", "rows\n", "list(rows)\n").commit("Fix the export of blank lines")

    pack = store.pack(repo, "Export report skips blank lines")

    assert pack.items[0].path == "omega/export.py"
    assert pack.items[0].signals["precedent"] > 0


@pytest.mark.parametrize(
    ("today", "expected"),
    [
        (date(2026, 2, 28), set()),
        (date(2026, 3, 30), {"recent", "trouble"}),
        (date(2026, 4, 1), {"trouble"}),
        (date(2026, 8, 29), set()),
    ],
)
def test_recency_lasts_30_days_and_trouble_180(store, repo, today, expected):
    repo.write(TWINS).commit("Begin")
    repo.edit("omega/export.py", "rows\n", "list(rows)\n").commit('Revert "Speed"', "2026-03-01")

    items = store.pack(repo, "export the report", today=today).items
    signals = {item.path: set(item.signals) for item in items}

    assert signals["omega/export.py"] & {"recent", "trouble"} == expected
    assert not signals["alpha/export.py"] & {"recent", "trouble"}


def test_the_shares_of_an_item_add_up_to_its_score(store, shop):
    items = store.pack(shop, "Rotate the refresh token").items

    assert [item.score for item in items] == sorted((item.score for item in items), reverse=True)
    assert [sum(i.signals.values()) for i in items] == pytest.approx([i.score for i in items])


def test_a_task_about_the_docs_leads_with_the_docs(store, shop):
    assert first(store.pack(shop, "Deploying: explain the registry"))[:2] == (
        "README.md",
        "Deploying",
    )


@pytest.mark.parametrize("task", ["xyzzy plugh", "the and of", "???", "knit a woollen scarf today"])
def test_a_task_that_matches_nothing_is_not_padded(store, shop, task):
    pack = store.pack(shop, task)

    assert pack.items == ()
    assert "Nothing matched the task." in pack.block


def test_a_narrow_task_leaves_out_unrelated_code(store, shop):
    assert {item.path for item in store.pack(shop, "invoice discount").items} == {
        "billing/invoices.py"
    }


def test_a_weak_match_gets_only_a_few_items(store, repo):
    repo.write({f"m{n}.py": f"def f{n}():\n    return 'garden', {n}\n" for n in range(60)})
    repo.write({"shed.py": "def store_hose():\n    return 'garden hose'\n"})

    familiar, weak = (store.pack(repo, task) for task in ("garden", "coil the garden hose"))

    assert len(familiar.items) + familiar.omitted["symbol"] > 30
    assert 0 < len(weak.items) <= len(weak.items) + weak.omitted.get("symbol", 0) <= 12


def test_what_an_issue_form_adds_is_not_searched_for():
    form = "### Expected behaviour\n- [x] I searched\n**Versions**\npandas: 2.1.0\nzarr: None\n"

    assert read_task("Totals", f"{form}Discounts vanish").text.keys() == {
        *words.terms("Totals discounts vanish")
    }


def test_a_one_liner_comes_last_unless_the_task_names_it(store, repo):
    source = (
        "def get_rebate(x):\n    return x.rebate\n\ndef apply_rebate(x):\n"
        + "    x.rebate -= 1\n" * 9
    )
    repo.write({"m.py": source})

    assert names(store.pack(repo, "the rebate is wrong")) == ["apply_rebate", "get_rebate"]
    assert names(store.pack(repo, "`get_rebate` is wrong"))[0] == "get_rebate"


def test_build_output_ranks_below_its_source(store, repo):
    code = "export function exportReport(rows) {\n  return rows // %s\n}\n"
    repo.write({"dist/report.js": code % "export report", "src/report.js": code % ""})

    assert store.pack(repo, "export report").items[0].path == "src/report.js"


def test_a_name_can_mean_the_module_that_bears_it(store, repo):
    source = "def parse(date):\n    return date.{}\n"
    repo.write({"date_parser.py": source.format("year"), "parser/date.py": source.format("day")})

    items = store.pack(repo, "DateParser is slow").items

    assert [item.path for item in items if "module_named" in item.signals] == ["date_parser.py"]
    assert items[0].path == "date_parser.py"


def test_every_signal_that_can_raise_a_score_is_in_one_group():
    signals = [one for one in vars(weights).values() if isinstance(one, weights.Signal)]
    grouped = [one for group in weights.GROUPS.values() for one in group]

    raising = [one for one in signals if one.weight is weights.FITTED or one.weight > 0]
    assert [one.name for one in raising if grouped.count(one) != 1] == []


def test_the_package_has_a_weight_for_each_fitted_signal_and_for_no_other():
    signals = [one for one in vars(weights).values() if isinstance(one, weights.Signal)]

    fitted = {one.name for one in signals if one.weight is weights.FITTED}
    assert read_fitted().models.weights.keys() == fitted


def test_every_signal_that_is_declared_is_measured(store, shop):
    declared = {one for one in vars(weights).values() if isinstance(one, weights.Signal)}
    query = Query(read_task("Rotate the refresh token", ""), TODAY)

    measured = measure(store.corpus(shop), query).signals

    of_other_kinds = """about_seeds ends is_edge beside is_landmark describes is_doc on_seed
        severity tied is_tied in_likely_file unlikely_lines changed beside_change calls_changed
        tests_changed tests_caller on_chain defines_name uses_name sets_name sought"""
    assert {one.name for one in declared - measured.keys()} == set(of_other_kinds.split())
