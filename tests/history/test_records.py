import json
from hashlib import sha256

import pytest

pytestmark = pytest.mark.both_stores

TEXT = "Rotate the refresh token daily."


@pytest.fixture
def run(api):
    api.put("/sources/note", title="Rotation", text=TEXT)
    return api.start()


def usage(api, run):
    return api.get(f"{run}/context-usage")


def test_with_no_map_knowledge_alone_supplies_a_pack_that_is_recorded(api, run):
    pack = api.post(f"{run}/selections")

    assert (pack["maps"], [item["source"] for item in pack["items"]]) == ([], ["note"])
    assert api.get(f"/selections/{pack['selection']}") == pack | {"warnings": []}
    assert pack["warnings"] == ["Workflow 'default' has no repository, so the pack has no code."]
    assert api.get(f"/citations/{pack['items'][0]['citation']}")["text"].strip() == TEXT


def test_each_participant_has_a_history_of_its_own(api, run):
    first = api.post(f"{run}/selections")
    api.post(f"{run}/selections", role="reviewer")
    api.post(f"{run}/selections", agent="ide")
    api.post(f"{run}/selections")
    api.post(f"{run}/selections", budget_bytes=0)

    assert [
        (s["agent"], s["role"], s["revision"], s["previous"]) for s in usage(api, run)["selections"]
    ] == [
        ("default", "worker", 2, first["selection"]),
        ("ide", "worker", 1, None),
        ("default", "reviewer", 1, None),
        ("default", "worker", 1, None),
    ]
    shown = api.get(f"{run}/snapshot")["participants"]
    assert [len(one["candidates"]) for one in shown] == [1, 1, 1]
    assert TEXT not in json.dumps([shown, api.events()])


def test_context_usage_lists_fifty_selections_and_counts_the_rest(api, run):
    imported = {"method": "POST", "path": f"{run}/imported-selections", "body": {"text": "Old"}}
    api.post("/batch", commands=[imported] * 52)
    latest = api.post(f"{run}/selections")

    listed = usage(api, run)

    assert (len(listed["selections"]), listed["older"]) == (50, 3)
    assert listed["selections"][0]["hash"] == latest["hash"]


def test_a_run_keeps_the_date_that_it_first_used(api, run, clock):
    first = api.post(f"{run}/selections")
    clock.advance(days=3)

    assert api.post(f"{run}/selections", agent="late")["date"] == first["date"] == "2026-03-10"


def test_nothing_is_invented_for_an_imported_pack(api, run):
    api.post(f"{run}/imported-selections", text="From elsewhere")

    [shown] = api.get(f"{run}/snapshot")["participants"]

    assert (shown["text"], shown["selection"]["imported"]) == ("From elsewhere", True)
    assert {shown["selection"][name] for name in ("agent", "role", "hash", "revision")} == {None}


def test_a_deleted_selection_leaves_a_tombstone_and_is_gone_from_the_past_too(api, run):
    pack = api.post(f"{run}/selections")
    api.delete(path := f"/selections/{pack['selection']}")

    assert [one["deleted"] for one in usage(api, run)["selections"]] == [True]
    for as_of in ({}, {"as_of": pack["position"]}):
        api.refusal(410, "GET", path, **as_of)
        api.refusal(410, "GET", f"/citations/{pack['items'][0]['citation']}", **as_of)
        assert api.get(f"{run}/snapshot", **as_of)["participants"][0]["candidates"] == []
    assert api.post(f"{run}/selections")["revision"] == 2


def test_an_input_is_recorded_with_what_it_rested_on_and_without_its_text(api, store):
    api.put("/sources/note", title="Rotation", text=TEXT)
    api.patch("/workers/default", skill="review")
    api.post("/memories", id="short", text="Keep it short.")
    api.post("/memories/short/approve")
    run = api.start()
    brief = api.post(f"{run}/briefs")
    request = {"messages": [{"role": "user", "content": brief["text"] + "NEVER STORED"}]}

    prepared = api.post(f"{run}/inputs", model="small", step=2, request=request)

    sent = json.dumps(request, separators=(",", ":"), sort_keys=True).encode()
    [listed] = usage(api, run)["inputs"]
    assert (listed, prepared["request"]) == (prepared["input"], request)
    assert (listed["request_hash"], listed["size_bytes"]) == (sha256(sent).hexdigest(), len(sent))
    assert (listed["link"], listed["selection"]) == ("linked", brief["pack"]["selection"])
    assert [one["id"] for one in listed["revisions"]] == ["short", "review", "note"]
    assert "no proof" in usage(api, run)["inputs_note"]
    assert b"NEVER STORED" not in store.everything_stored()


def test_an_input_is_linked_only_by_the_blocks_exact_text_or_hash(api, run):
    pack = api.post(f"{run}/selections")
    own = {"model": "m", "request_hash": "0" * 64, "size_bytes": 9}
    edited = {"messages": [{"role": "user", "content": pack["block"].replace("daily", "often")}]}

    api.post(f"{run}/inputs", **own, block_hash=pack["hash"])
    api.post(f"{run}/inputs", **own)
    api.post(f"{run}/inputs", model="m", request=edited)

    def links():
        return [one["link"] for one in reversed(usage(api, run)["inputs"])]

    assert links() == ["linked", "unknown", "unknown"]
    api.delete(f"/selections/{pack['selection']}")
    assert links() == ["unavailable", "unknown", "unknown"]


def test_an_input_records_the_card_as_its_brief_held_it_and_what_was_searched(api, run):
    sizes = {"model": "m", "request_hash": "0" * 64, "size_bytes": 1}
    api.post(f"{run}/cancel")
    api.patch("/stations/default", grants={"knowledge_search": True})
    run = api.start(id="next")
    before = api.post(f"{run}/inputs", **sizes)["input"]
    api.post("/search", query="token", run="next")
    api.patch("/cards/card", title="Other")
    api.post(f"{run}/briefs")

    after = api.post(f"{run}/inputs", **sizes)["input"]

    assert after["requirements_hash"] != before["requirements_hash"]
    assert [one["id"] for one in after["revisions"]] == ["note"]


def test_a_chat_request_may_hold_any_character(api, run):
    request = {"messages": [{"role": "user", "content": "a\0b"}]}

    assert api.post(f"{run}/inputs", model="m", request=request)["request"] == request


def test_the_same_block_again_is_the_selection_as_it_was_recorded(api, run):
    first = api.post(f"{run}/selections")

    assert api.post(f"{run}/selections", today="2025-01-01", budget_bytes=5000) == first
