"""A retry gets the answer that was stored, or a refusal. It is never carried out again."""

from hashlib import sha256

import pytest

from application.audit.upkeep import catch_up
from domain.packs import weights

pytestmark = pytest.mark.both_stores

PRIVATE = "the quarterly figures were restated"


def keyed(api, path, body=None, method="POST", key="key"):
    return api.send(method, path, body, {"Idempotency-Key": key})


def test_a_retry_after_the_ranking_has_changed_gives_the_block_of_its_hash(api, monkeypatch):
    api.put("/sources/guide", title="Rotation", text="Rotate the refresh token on each use.")
    run = api.start()
    first = keyed(api, f"{run}/selections").json()

    monkeypatch.setattr(weights, "BUDGET_BYTES", 1)  # as a new release might
    again = keyed(api, f"{run}/selections").json()

    assert again == first
    assert first["items"]
    assert sha256(again["block"].encode()).hexdigest() == again["hash"]


def test_a_batch_is_retried_like_any_other_command(api):
    body = {"commands": [{"method": "PUT", "path": "/cards/card", "body": {"title": "One"}}]}
    first = keyed(api, "/batch", body).json()
    api.patch("/cards/card", title="Two")

    assert (first["appended"], keyed(api, "/batch", body).json()) == (1, first)
    assert api.get("/cards/card")["title"] == "Two"


def test_after_a_week_the_answer_is_gone_and_the_key_still_counts(api, store, clock):
    api.put("/cards/card", title="One")
    first = keyed(api, "/cards/card/comments", {"text": PRIVATE})
    clock.advance(days=6)
    assert keyed(api, "/cards/card/comments", {"text": PRIVATE}).json() == first.json()

    clock.advance(days=2)
    catch_up(store.services)

    assert store.sql("SELECT key FROM satchel_answers") == []
    assert keyed(api, "/cards/card/comments", {"text": PRIVATE}).status_code == 410
    assert len(api.get("/cards/card/comments")["items"]) == 1


@pytest.mark.parametrize("way", [{"entity": "card/card"}, {"containing": PRIVATE}])
def test_an_erasure_takes_the_stored_answers_and_its_own_retry_counts_the_same(api, store, way):
    keyed(api, "/cards/card", {"title": PRIVATE}, "PUT")
    keyed(api, f"{api.start()}/briefs", key="brief")

    erased = keyed(api, "/erasures", way, key="erase").json()

    assert PRIVATE.encode() not in store.everything_stored()
    assert keyed(api, "/cards/card", {"title": PRIVATE}, "PUT").status_code == 410
    assert keyed(api, "/erasures", way, key="erase").json() == erased
    assert erased["blobs"]


def test_a_token_is_in_no_stored_answer(api, store):
    calls = {
        "/v1/tokens": {"role": "editor"},
        f"{api.start()}/attempts": {},
        "/v1/tokens/renew": {},
    }
    for path, body in calls.items():
        token = keyed(api, path, body, key=path).json()["token"]

        assert token.encode() not in store.everything_stored()
        assert keyed(api, path, body, key=path).status_code == 409


def test_a_chat_request_is_in_no_stored_answer_and_a_retry_still_gets_it(api, store):
    chat = {"model": "m", "request": {"messages": [{"role": "user", "content": PRIVATE}]}}
    since = api.put("/conversations/talk")["position"]
    calls = {
        f"{api.start()}/inputs": chat,
        "/conversations/talk/inputs": chat | {"reply": "r", "since": since},
    }
    for path, body in calls.items():
        first = keyed(api, path, body, key=path).json()

        assert first["request"] == chat["request"]
        assert keyed(api, path, body, key=path).json() == first
        assert PRIVATE.encode() not in store.everything_stored()


def test_a_conversations_answers_go_to_no_other_token_and_are_deleted_with_it(api, store):
    own, twin = (api.acting_as("editor", subject="me") for _ in range(2))
    keyed(own, "/conversations/my-talk", method="PUT")
    card = keyed(api, "/cards/card", {"title": "One"}, "PUT").json()

    assert keyed(twin, "/conversations/my-talk", method="PUT").status_code == 422
    assert keyed(own, "/conversations/my-talk", method="DELETE", key="end").status_code == 200

    assert b"my-talk" not in store.everything_stored()
    assert keyed(own, "/conversations/my-talk", method="DELETE", key="end").status_code == 200
    assert keyed(api, "/cards/card", {"title": "One"}, "PUT").json() == card


def test_a_refusal_that_is_recorded_stays_on_record_under_a_key(api):
    api.start(id="run")

    assert keyed(api, "/search", {"query": "token", "run": "run"}).status_code == 403

    assert api.events()[-1]["data"]["verdict"] == "denied"


def test_a_call_that_only_reads_stores_nothing(api, store):
    assert keyed(api, "/search", {"query": "token"}).status_code == 200

    assert store.sql("SELECT key FROM satchel_keys") == []
