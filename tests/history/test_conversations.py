import json
from collections import defaultdict

import pytest

from api.calls.routes import ROUTES
from application.history.conversations import (
    GetConversation,
    ListConversations,
    OpenConversation,
    PrepareReply,
    get_conversation,
    list_conversations,
    open_conversation,
    prepare_reply,
)

pytestmark = pytest.mark.both_stores

MODEL = "private-model"
PATH = "/conversations/private-talk"
REQUEST = {"messages": [{"role": "user", "content": "NEVER STORED"}]}


@pytest.fixture
def owner(api):
    owner = api.acting_as("editor", subject="owner")
    owner.put(PATH, kind="station", about="default")
    return owner


def step(owner, since=None, **fields):
    since = since or owner.get(f"{PATH}/notes")["position"]
    return owner.post(
        f"{PATH}/inputs", reply="r1", model=MODEL, request=REQUEST, since=since, **fields
    )


def approve(api, id, scope):
    api.post("/memories", id=id, text=f"Note {id}", scope=scope)
    api.post(f"/memories/{id}/approve")


def test_memory_is_read_afresh_and_a_change_during_a_step_asks_for_a_retry(api, owner, store):
    approve(api, "first", "workspace")
    before = owner.get(f"{PATH}/notes")
    assert step(owner, before["position"])["verdict"] == "current"

    approve(api, "second", "station")

    after = owner.get(f"{PATH}/notes", since=before["position"])
    assert (after["verdict"], [one["id"] for one in after["notes"]]) == (
        "retry",
        ["first", "second"],
    )
    assert step(owner, before["position"])["input"] is None
    assert step(owner, after["position"], fallback=True)["request"] == REQUEST
    inputs = owner.get(PATH)["inputs"]
    assert [(one["fallback"], len(one["memory"])) for one in inputs] == [(True, 2), (False, 1)]
    assert b"NEVER STORED" not in store.everything_stored()


def test_nobody_but_its_owner_reads_a_conversation_by_any_route(api, owner):
    start = api.events()[-2]["position"]
    position, stubs = step(owner)["position"], api.events(start)
    record = stubs[-1]["data"]["record"]
    names = defaultdict(lambda: record, workspace="default", id="private-talk")

    for caller in (api, api.acting_as("auditor"), api.acting_as("admin", subject="owner")):
        for route in (route for route in ROUTES if route.method == "GET"):
            path = route.path.format_map(names)
            for query in ({}, {"as_of": position}):
                response = caller.send("GET", path, params=query)
                assert MODEL not in response.text
                assert not (response.is_success and "private-talk" in response.text), path
        caller.refusal(404, "GET", PATH)
    api.refusal(404, "DELETE", PATH)

    assert "owner" not in json.dumps(stubs)
    assert api.post("/blobs/missing", hashes=[record])["hashes"] == [record]
    assert owner.get(PATH)["inputs"][0]["model"] == MODEL


def test_after_deletion_nobody_can_and_a_rebuild_brings_nothing_back(api, owner, store):
    position = step(owner)["position"]

    owner.delete(PATH)
    api.post("/v1/read-models/rebuild")

    for as_of in ({}, {"as_of": position}):
        owner.refusal(404, "GET", PATH, **as_of)
        assert owner.get("/conversations", **as_of)["items"] == []
    assert MODEL.encode() not in store.everything_stored()
    assert api.post("/v1/verify")["intact"]
    owner.put(PATH)
    assert owner.get(PATH)["inputs"] == []


def test_planning_keeps_the_same_history_and_both_lists_are_bounded(api, store):
    api.put("/work-orders/q1", title="First quarter")
    api.refusal(422, "PUT", PATH, kind="planning", about="ghost")
    with store.services.writer.writing():
        for number in range(101):
            store.call(open_conversation, OpenConversation(f"c{number}", "planning", "q1"))
        for number in range(202):
            store.call(
                prepare_reply,
                PrepareReply(id="c0", reply="r", step=number, since=0, model="m", request=REQUEST),
            )

    listed = store.call(list_conversations, ListConversations("planning", "q1"))
    history = store.call(get_conversation, GetConversation("c0"))

    assert (len(listed.items), listed.older, listed.items[0].id) == (100, 1, "c100")
    assert (len(history.inputs), history.older, history.inputs[0].step) == (200, 2, 201)


def test_a_move_to_other_memory_during_a_step_asks_for_a_retry(api, owner):
    api.put("/factories/other")
    since = owner.get(f"{PATH}/notes")["position"]

    api.patch("/workflows/default", factory="other")

    assert step(owner, since)["verdict"] == "retry"


def test_a_name_does_not_lead_to_its_stubs_in_the_feed(api):
    owner = api.acting_as("editor", subject="owner")
    for name in ("one", "two"):
        api.within(name).put("")
        owner.within(name).put(PATH)

    streams = [one["subject"] for one in api.events() if one["type"] == "private.recorded.v1"]
    assert streams[0] == streams[2] == "private/key"
    assert streams[1] != streams[3]


def test_tokens_that_name_no_subject_share_no_conversation(api):
    api.acting_as("editor").put(PATH)

    api.acting_as("editor").refusal(404, "GET", PATH)


def test_a_retried_deletion_succeeds(owner):
    sent = [owner.send("DELETE", PATH, headers={"Idempotency-Key": "k"}) for _ in range(2)]

    assert sent[0].json() == sent[1].json()
