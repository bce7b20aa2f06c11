"""A conversation opens to the token that opened it, and to no other that is issued in its name."""

from datetime import timedelta

import pytest

from api.clients.local import owner as store_owner
from api.wiring import open_store
from application.history.conversations import (
    ListConversations,
    OpenConversation,
    list_conversations,
    open_conversation,
)
from infrastructure.store import archive
from projections.packs.index import unobserved
from tests.calls import in_process
from tests.support import ROOT
from tests.tokens import released_token, renewed

pytestmark = pytest.mark.both_stores

PATH = "/conversations/talk"
RENEW = "/v1/tokens/renew"


@pytest.fixture
def owner(api, clock):
    expires_at = (clock() + timedelta(days=1)).isoformat()
    owner = api.acting_as("editor", subject="me", expires_at=expires_at)
    since = owner.put(PATH, kind="station", about="default")["position"]
    owner.post(f"{PATH}/inputs", reply="r1", model="small", request={"messages": []}, since=since)
    return owner


def ids(caller, **query):
    return [one["id"] for one in caller.get("/conversations", **query)["items"]]


def test_a_token_issued_in_someones_subject_finds_nothing_of_their_conversations(api, owner):
    before = owner.get(PATH)
    then = before["inputs"][0]["position"]

    other = api.acting_as("admin", subject="me")

    for as_of in ({}, {"as_of": then}):
        assert ids(other, **as_of) == []
        other.refusal(404, "GET", PATH, **as_of)
        other.refusal(404, "GET", f"{PATH}/notes", **as_of)
    other.refusal(
        404, "POST", f"{PATH}/inputs", reply="r", model="m", request={"messages": []}, since=then
    )
    other.refusal(404, "DELETE", PATH)
    assert owner.get(PATH) == before


def test_nor_of_those_that_they_open_later(api):
    planted, owner = (api.acting_as("editor", subject="me") for _ in range(2))

    owner.put(PATH)

    assert (ids(planted), ids(owner)) == ([], ["talk"])


def test_nor_once_it_is_renewed_or_has_replaced_another_such_token(api, owner):
    first, second = (api.acting_as("admin", subject="me") for _ in range(2))

    first = renewed(first)

    assert ids(first) == []
    assert ids(renewed(second, replaces=first.token)) == []


def test_nor_by_opening_the_same_id_and_watching_the_feed(api, owner):
    before, other = owner.get(PATH), api.acting_as("editor", subject="me")
    streams = {one["subject"] for one in api.events()}

    other.put(PATH, kind="manager")

    stub = api.events()[-1]
    assert (stub["subject"] in streams, stub["streamversion"]) == (False, 1)
    other.delete(PATH)
    assert owner.get(PATH) == before


def test_nor_by_repeating_their_request_under_its_idempotency_key(api, owner, store):
    twin = api.acting_as("editor", subject="me")
    since = owner.get(f"{PATH}/notes")["position"]
    request = {"messages": [{"role": "user", "content": "NEVER STORED"}]}
    step = {"reply": "r2", "model": "private-model", "request": request, "since": since}

    def statuses(caller):
        calls = (("PUT", "/conversations/next", {}), ("POST", f"{PATH}/inputs", step))
        return [caller.send(*call, {"Idempotency-Key": call[0]}).status_code for call in calls]

    assert (statuses(owner), statuses(twin), statuses(owner)) == ([200] * 2, [422] * 2, [200] * 2)
    assert b"NEVER STORED" not in store.everything_stored()
    owner.delete(PATH)
    assert statuses(owner)[1] == 410
    assert b"private-model" not in store.everything_stored()


def test_a_renewal_keeps_conversations_and_shuts_out_whoever_saw_the_first_secret(owner):
    before = owner.get(PATH)

    new = renewed(owner)

    assert new.get(PATH) == before
    assert ids(new, as_of=before["conversation"]["position"]) == ["talk"]
    owner.refusal(401, "GET", PATH)


def test_conversations_pass_from_token_to_token_even_after_an_expiry(api, owner, clock):
    before = owner.get(PATH)
    clock.advance(days=2)

    second = renewed(api.acting_as("harness", subject="me"), replaces=owner.token)
    second.put("/conversations/next")
    third = renewed(api.acting_as("editor", subject="me"), replaces=second.token)

    assert (ids(third), third.get(PATH)) == (["next", "talk"], before)
    third.delete(PATH)
    assert ids(third) == ["next"]
    api.acting_as("admin", subject="me").refusal(422, "POST", RENEW, replaces=owner.token)


def test_the_secret_that_the_administrator_saw_never_opens_what_its_token_takes_over(api, owner):
    issued = api.acting_as("editor", subject="me")

    new = issued.holding(issued.post(RENEW, replaces=owner.token)["token"])

    assert ids(issued) == []
    assert ids(new) == ["talk"]
    issued.refusal(401, "GET", PATH)


def test_a_replacement_that_was_prepared_with_a_secret_since_renewed_fails(api, owner):
    other = api.acting_as("editor", subject="me")
    prepared = other.holding(other.post(RENEW, replaces=owner.token)["token"])

    owner = renewed(owner)

    assert "since been renewed" in prepared.refusal(401, "GET", PATH)
    assert (ids(other), ids(owner)) == ([], ["talk"])


def test_an_id_that_both_tokens_used_names_the_later_conversation_until_it_is_deleted(api, owner):
    issued = api.acting_as("editor", subject="me")
    issued.put(PATH, kind="manager")

    new = renewed(issued, replaces=owner.token)

    assert (ids(new), new.get(PATH)["conversation"]["kind"]) == (["talk", "talk"], "manager")
    new.delete(PATH)
    assert new.get(PATH)["conversation"]["kind"] == "station"


def test_the_stores_owner_and_a_token_in_the_same_name_share_nothing(api, store):
    namesake = api.acting_as("admin", subject=store_owner("default").subject)

    namesake.put(PATH)
    store.call(open_conversation, OpenConversation("local"))

    assert ids(namesake) == ["talk"]
    assert [one.id for one in store.call(list_conversations, ListConversations()).items] == [
        "local"
    ]


def test_a_conversation_of_the_first_format_opens_to_its_subjects_tokens_of_that_time(store, clock):
    with (ROOT / "tests/formats/1/export.jsonl.gz").open("rb") as file:
        archive.restore(open_store(store.settings).database, file, print, unobserved)

    with in_process(store, clock) as new:
        first, second, other = (
            new.holding(released_token(store, subject)) for subject in ("admin", "admin", "other")
        )
        first.put("/conversations/next")

        assert (ids(first), ids(second)) == (["next", "talk"], ["talk"])
        assert (ids(new), ids(other)) == ([], [])
        assert ids(renewed(new, replaces=renewed(second).token)) == ["talk"]
