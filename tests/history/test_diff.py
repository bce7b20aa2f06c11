"""Whatever changes a pack is among the events that a diff lists, and nothing else is."""

import pytest

TASK = "Rotate the refresh token"
PAID = {"repository": "shop", "files": ["billing/invoices.py"]}


@pytest.fixture
def pack(api, store, shop, clock):
    """Gives the pack of a new run of the card."""
    store.index(shop)
    store.index(shop.write({"auth/later.py": "def rotate_token(): ..."}).commit("On"), ref="next")
    api.put("/repositories/docs")
    api.patch("/workflows/default", repositories=["shop"])
    api.put("/factories/frugal", budget_bytes=500)
    api.put("/workers/blind", collections=[])
    api.put("/work-orders/billing", title="Add up an invoice")
    api.put("/work-orders/plain", title="Chores")
    api.put("/cards/card", title=TASK, work_order="plain")
    api.put("/cards/sibling", title="Earlier work")
    api.put("/pull-requests/1", card="sibling", occurred_at=clock.ago(days=90), **PAID)
    api.put("/collections/elsewhere", repository="docs")
    api.put("/sources/far", title="Far", text=f"{TASK} weekly.", collection="elsewhere")
    api.put("/sources/near", title="Near", text=f"{TASK} daily.")

    def pack():
        made = api.post(f"{(run := api.start())}/selections")
        api.post(f"{run}/cancel")
        return made["selection"]

    return pack


CHANGES = [
    ("/cards/card", {"work_order": "billing"}, "card/card"),
    ("/cards/card", {"description": "Add up an invoice"}, "card/card"),
    ("/cards/sibling", {"work_order": "plain"}, "card/sibling"),
    ("/work-orders/plain", {"description": "Add up an invoice"}, "work_order/plain"),
    ("/workflows/default", {"repositories": ["shop", "docs"]}, "workflow/default"),
    ("/workflows/default", {"factory": "frugal"}, "workflow/default"),
    ("/factories/default", {"collections": []}, "factory/default"),
    ("/switches/default", {"holdout_percent": 100}, "switches/default"),
    ("/stations/default", {"worker": "blind"}, "station/default"),
    ("/workers/default", {"collections": []}, "worker/default"),
    ("/repositories/shop", {"live": False}, "repository/shop"),
    ("/repositories/shop", {"main_branch": "next"}, "repository/shop"),
    ("/collections/elsewhere", {"repository": None}, "collection/elsewhere"),
    ("/sources/far", {"collection": "default"}, "source/far"),
    ("/sources/near", {"collection": "elsewhere"}, "source/near"),
    ("/pull-requests/1", {"card": "card"}, "pull_request/1"),
]


def test_each_change_to_a_pack_is_listed_when_it_is_made_and_when_it_is_undone(api, pack, subtests):
    api.put("/switches/default")
    before = pack()

    for path, fields, stream in CHANGES:
        was = api.get(path)
        for step, values in (("made", fields), ("undone", {name: was[name] for name in fields})):
            position = api.patch(path, **values)["position"]
            found = api.get(f"/selections/{before}/diff/{(before := pack())}")
            with subtests.test(f"{path} {fields} {step}"):
                listed = [(one["stream"], one["position"]) for one in found["events"]]
                assert (found["identical"], listed) == (False, [(stream, position)])


def test_what_no_pack_reads_is_not_listed(api, pack):
    before = pack()
    api.patch("/cards/card", labels=["urgent"])
    api.patch("/cards/sibling", work_order="billing")
    api.patch("/stations/default", instructions="Be brief.")
    api.delete("/sources/far")

    found = api.get(f"/selections/{before}/diff/{pack()}")

    assert (found["identical"], found["events"]) == (True, [])


def test_removing_a_card_that_had_trouble_is_listed(api, pack, clock):
    """While a card stands, its trouble does not pass to an earlier card with the same id."""
    api.patch("/pull-requests/1", files=["auth/vault.py"])
    api.delete("/cards/sibling")
    api.put("/cards/sibling", title="Later work")
    api.put("/reverts/1", card="sibling", occurred_at=clock.ago(days=1))
    before = pack()
    api.delete("/cards/sibling")

    found = api.get(f"/selections/{before}/diff/{pack()}")

    assert [one["stream"] for one in found["events"]] == ["card/sibling"]


def test_the_command_lists_a_cards_joining_a_work_order(api, satchel):
    api.put("/sources/note", title="Invoices", text="Add up an invoice, less its discount.")
    api.put("/work-orders/billing", title="Add up an invoice")
    before = api.post(f"{(run := api.start())}/selections")["selection"]
    api.post(f"{run}/cancel")
    api.patch("/cards/card", work_order="billing")
    after = api.post(f"{api.start()}/selections")["selection"]

    assert "admin changed card/card (work_order)" in satchel("diff", before, after).stdout


def test_packs_for_two_stations_say_that_they_were(api):
    api.put("/stations/review", worker=api.put("/workers/blind", collections=[])["id"])
    runs = [api.start(station=station) for station in ("default", "review")]
    one, other = (api.post(f"{run}/selections")["selection"] for run in runs)

    assert api.get(f"/selections/{one}/diff/{other}")["inputs"] == ["station"]


def test_the_cause_is_told_from_what_else_happened_and_an_edited_item_says_so(api, pack):
    before = pack()
    api.patch("/factories/default", name="Renamed")
    api.patch("/sources/near", text=f"{TASK} hourly.")

    diff = api.get(f"/selections/{before}/diff/{pack()}")

    assert [one["stream"] for one in diff["causes"]] == ["source/near"]
    assert [one["how"] for one in diff["items"]["changed"]] == ["its source was edited"]
    assert diff["items"]["moved"] == []
