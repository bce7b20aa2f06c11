import pytest

from domain.estimates import Estimate, difference, share
from domain.holdout import is_held_out

TEXT = "# Rotation\n\nRotate the refresh token.\n\n# Lunch\n\nSoup."


def work(api, card, status, tokens):
    run = api.start(card)
    pack = api.post(f"{run}/selections")
    api.post(f"{run}/usage", input_tokens=tokens)
    api.post(
        f"{run}/{'cancel' if status is None else 'finish'}", **{"status": status} if status else {}
    )
    return pack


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
    sent = {work(api, f"e{n}", *end)["size_bytes"] for n, end in enumerate(ends)}.pop()
    api.put("/switches/default", holdout_percent=100)
    work(api, "h1", "completed", 500)
    work(api, "h2", "failed", 0)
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
    for number in range(30):
        work(api, f"e{number}", "completed", 1)
    api.put("/switches/default", holdout_percent=100)
    for number in range(29):
        work(api, f"h{number}", "failed" if number % 2 else "completed", 1)
    assert api.get("/savings")["finding"] == "too_few_runs"

    work(api, "last", "failed", 1)

    assert api.get("/savings")["finding"] == "engine_better"


def test_the_interval_of_a_difference_joins_those_of_its_shares():
    # 0.8 (0.6918 to 0.8770) less 0.6 (0.4905 to 0.7004)
    assert difference(share(56, 70), share(48, 80)) == Estimate(0.2, 0.0524, 0.3339)


def test_cards_are_held_out_by_hash_in_about_the_share_asked_for():
    tenth, fifth = ({n for n in range(2000) if is_held_out("f", f"c{n}", p)} for p in (10, 20))

    assert tenth < fifth
    assert len(tenth) == pytest.approx(200, abs=40)
