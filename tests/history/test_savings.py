from dataclasses import replace
from itertools import count

import pytest

from application.history.savings import GetSavings, get_savings
from domain.history.estimates import Estimate, Tally, difference, share, stratified_difference
from domain.limits import Limits
from domain.runs.holdout import is_held_out

TEXT = "# Rotation\n\nRotate the refresh token.\n\n# Lunch\n\nSoup."


def work(api, card, status, tokens):
    run = api.start(card)
    pack = api.post(f"{run}/selections")
    api.post(f"{run}/usage", input_tokens=tokens)
    api.post(
        f"{run}/{'cancel' if status is None else 'finish'}", **{"status": status} if status else {}
    )
    return pack


def factory(api, name, percent):
    """Set up a factory. Gives the ids of new cards of it that are not held out, and that are."""
    api.put(f"/factories/{name}")
    api.put(f"/workflows/{name}", factory=name)
    api.put(f"/switches/{name}", holdout_percent=percent)

    def cards(held_out):
        for id in (f"{name}-{percent}-{number}" for number in count()):
            if is_held_out(name, id, percent) == held_out:
                yield api.put(f"/cards/{id}", title="Rotate the refresh token", workflow=name)["id"]

    return cards(False), cards(True)


def finish(api, cards, completed, failed):
    for status in ["completed"] * completed + ["failed"] * failed:
        work(api, next(cards), status, 1)


def test_a_held_out_card_gets_a_pack_with_no_map_for_as_long_as_its_run_lasts(api, store, shop):
    store.index(shop)
    api.put("/workflows/default", repositories=["shop"])
    api.put("/sources/note", title="Note", text=TEXT)
    api.put("/switches/default", holdout_percent=100)
    run = api.start()
    api.put("/switches/default")

    pack = api.post(f"{run}/selections")

    assert (pack["order"], pack["maps"], {item["source"] for item in pack["items"]}) == (
        "baseline",
        [],
        {"note"},
    )
    assert pack["warnings"] == ["The card is held out from the engine, so the pack has no code."]
    assert api.get(f"/selections/{pack['selection']}/replay")["identical"]
    assert api.post(f"{api.start('other')}/selections")["maps"]


@pytest.mark.both_stores
def test_the_report_matches_a_calculation_on_paper(api):
    api.put("/sources/note", title="Note", text=TEXT)
    ends = [
        ("completed", 100),
        ("completed", 200),
        ("completed", 300),
        ("failed", 400),
        (None, 999),
    ]
    served, held = factory(api, "trial", 50)
    sent = {work(api, next(served), *end)["size_bytes"] for end in ends}.pop()
    work(api, next(held), "completed", 500)
    work(api, next(held), "failed", 0)
    api.put("/crews/crew", leader="default")
    api.patch("/stations/default", crew="crew")
    work(api, "crew", "completed", 7)

    report = api.get("/savings")

    assert report["engine"] == {
        "runs": 5,
        "outcomes": {"cancelled": 1, "completed": 3, "failed": 1},
        "sent_bytes": 5 * sent,
        "estimated_bytes": 5 * len(TEXT),
        # (3 + 1.9208 ± 1.96 √(0.75 + 0.9604)) / 7.8416
        "completion": {"value": 0.75, "low": 0.3006, "high": 0.9544},
        # 250 ± 1.96 · 129.0994 / 2
        "tokens": {"value": 250, "low": 123.4825, "high": 376.5175},
    }
    assert report["holdout"]["completion"] == {"value": 0.5, "low": 0.0945, "high": 0.9055}
    assert report["completion_difference"]["value"] == 0.25
    assert (report["finding"], report["crew_runs"]) == ("too_few_runs", 1)


def test_with_enough_runs_it_says_which_group_does_better(api):
    served, held = factory(api, "trial", 50)
    finish(api, served, 30, 0)
    finish(api, held, 15, 14)
    assert api.get("/savings")["finding"] == "too_few_runs"

    finish(api, held, 0, 1)

    assert api.get("/savings")["finding"] == "engine_better"


def test_runs_of_a_factory_with_no_holdout_do_not_hide_a_difference(api):
    served, held = factory(api, "trial", 50)
    finish(api, served, 26, 4)
    finish(api, held, 13, 17)
    finish(api, factory(api, "other", 0)[0], 0, 20)

    report = api.get("/savings")

    assert (report["finding"], report["engine"]["runs"]) == ("engine_better", 30)
    assert report["not_compared"]["outcomes"] == {"failed": 20}


@pytest.mark.both_stores
def test_a_run_is_compared_only_if_it_could_have_fallen_in_either_group_when_it_started(api):
    early = api.start(next(factory(api, "trial", 0)[0]))
    served, held = factory(api, "trial", 50)
    api.post(f"{early}/selections")
    finish(api, served, 2, 0)
    finish(api, held, 0, 1)
    finish(api, factory(api, "trial", 100)[1], 1, 0)
    api.delete("/switches/trial")

    report = api.get("/savings")

    assert [report[group]["outcomes"] for group in ("engine", "holdout", "not_compared")] == [
        {"completed": 2},
        {"failed": 1},
        {"completed": 1, "running": 1},
    ]


def test_a_factory_with_harder_cards_and_a_larger_holdout_makes_no_difference(api):
    served, held = factory(api, "easy", 20)
    finish(api, served, 4, 0)
    finish(api, held, 1, 0)
    served, held = factory(api, "hard", 80)
    finish(api, served, 0, 1)
    finish(api, held, 0, 4)

    report = api.get("/savings")

    assert [report[group]["completion"]["value"] for group in ("engine", "holdout")] == [0.8, 0.2]
    assert report["completion_difference"]["value"] == 0


def test_a_busy_factory_does_not_crowd_out_the_runs_that_are_compared(api, store):
    served, held = factory(api, "trial", 50)
    finish(api, served, 1, 0)
    finish(api, held, 0, 1)
    for number in range(4):
        work(api, f"busy{number}", "completed", 1)
    store.use(replace(store.services, limits=Limits(page_rows=3)))

    report = store.call(get_savings, GetSavings())

    assert (report.engine.runs, report.holdout.runs, report.not_compared.runs) == (1, 1, 4)


def test_the_interval_of_a_difference_joins_those_of_its_shares():
    # 0.8 (0.6918 to 0.8770) less 0.6 (0.4905 to 0.7004)
    assert difference(share(56, 70), share(48, 80)) == Estimate(0.2, 0.0524, 0.3339)


def test_strata_of_one_make_are_as_good_as_their_sum():
    halves = [(Tally(28, 35), Tally(24, 40))] * 2

    assert stratified_difference(halves) == Estimate(0.2, 0.0524, 0.3339)


def test_cards_are_held_out_by_hash_in_about_the_share_asked_for():
    tenth, fifth = ({n for n in range(2000) if is_held_out("f", f"c{n}", p)} for p in (10, 20))

    assert tenth < fifth
    assert len(tenth) == pytest.approx(200, abs=40)
