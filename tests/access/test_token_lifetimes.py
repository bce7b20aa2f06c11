"""No token outlives the one that issued it, and a renewal changes only the secret."""

from datetime import timedelta

import pytest

from tests.calls import admin_token
from tests.tokens import renewed

pytestmark = pytest.mark.both_stores

RENEW = "/v1/tokens/renew"


def later(clock, **span):
    return (clock() + timedelta(**span)).isoformat().replace("+00:00", "Z")


def works(caller, path="/v1/position"):
    status = caller.send("GET", path).status_code
    assert status in (200, 401)
    return status == 200


def listed(api, subject):
    return [one for one in api.get("/v1/tokens")["items"] if one["subject"] == subject]


def test_a_token_issued_with_no_expiry_expires_with_its_issuer_however_far_down(api, clock):
    end = later(clock, days=1)
    child = api.acting_as("admin", expires_at=end).acting_as("admin")
    grandchild = child.acting_as("editor", subject="last")
    assert works(grandchild)

    clock.advance(days=1)

    assert not works(child)
    assert not works(grandchild)
    assert listed(api, "last")[0]["expires_at"] == end


def test_a_later_expiry_than_the_issuers_is_refused_and_an_earlier_one_kept(api, clock):
    admin = api.acting_as("admin", expires_at=later(clock, days=2))

    too_late = later(clock, days=2, seconds=1)
    assert "2026-03-12" in admin.refusal(
        403, "POST", "/v1/tokens", role="admin", expires_at=too_late
    )
    for end in (later(clock, days=1), later(clock, days=2)):
        assert admin.post("/v1/tokens", role="admin", expires_at=end)["expires_at"] == end
    assert api.post("/v1/tokens", role="admin")["expires_at"] is None


def test_an_attempts_token_expires_with_the_token_that_started_it(api, clock):
    run, harness = api.start(), api.acting_as("harness", expires_at=later(clock, hours=1))
    started = harness.post(f"{run}/attempts", lease_seconds=86_400)
    attempt = api.holding(started["token"])
    assert works(attempt, run)

    clock.advance(hours=1)

    assert not works(attempt, run)
    assert started["expires_at"] == later(clock)


@pytest.mark.parametrize("ending", ["revoked", "renewed"])
def test_an_attempts_token_ends_with_the_secret_that_started_it(api, ending):
    run, issued = api.start(), api.post("/v1/tokens", role="harness")
    harness = api.holding(issued["token"])
    attempt = api.holding(harness.post(f"{run}/attempts")["token"])
    other = api.holding(api.post(f"{run}/attempts", agent="other")["token"])

    if ending == "revoked":
        api.delete(f"/v1/tokens/{issued['id']}")
    else:
        renewed(harness)

    assert (works(attempt, run), works(other, run)) == (False, True)


@pytest.mark.parametrize("role", ["admin", "editor", "harness", "auditor"])
def test_any_role_renews_its_secret_and_nothing_else_about_its_token(api, clock, role):
    terms = {"subject": "me", "workspaces": ["default"], "expires_at": later(clock, days=2)}
    old = api.acting_as(role, **terms)
    before = listed(api, "me")
    clock.advance(days=1)

    new = renewed(old)

    assert (works(old), works(new)) == (False, True)
    assert listed(api, "me") == before
    clock.advance(days=1)
    assert not works(new)
    new.refusal(401, "POST", RENEW)


def test_a_renewal_whose_answer_is_lost_locks_nobody_out_and_the_next_one_voids_it(api, store):
    old = api.acting_as("editor")
    lost = old.holding(old.post(RENEW)["token"])
    assert works(old)

    new = renewed(old)

    assert (works(old), works(lost), works(new)) == (False, False, True)
    assert new.token.encode() not in store.everything_stored()


def test_a_retried_renewal_never_gives_a_secret_that_does_not_work_and_stores_none(api, store):
    old = api.acting_as("editor")

    first, again = (old.send("POST", RENEW, {}, {"Idempotency-Key": "k"}) for _ in range(2))

    assert again.status_code == 409
    assert first.json()["token"].encode() not in store.everything_stored()
    assert works(old.holding(first.json()["token"]))


def test_an_idempotency_key_stays_used_when_its_token_is_renewed(api):
    old, key = api.acting_as("editor"), {"Idempotency-Key": "k"}
    api.put("/cards/card", title="Card")
    first = old.send("POST", "/cards/card/comments", {"text": "Once"}, key)

    again = renewed(old).send("POST", "/cards/card/comments", {"text": "Once"}, key)

    assert again.json() == first.json()
    assert len(api.get("/cards/card/comments")["items"]) == 1


def test_revoking_a_token_ends_every_secret_that_renewals_gave_it(api):
    issued = api.post("/v1/tokens", role="admin")
    current = renewed(renewed(api.holding(issued["token"])))
    unused = api.holding(current.post(RENEW)["token"])

    end = api.delete(f"/v1/tokens/{issued['id']}")["position"]

    assert (works(unused), works(current)) == (False, False)
    assert api.events(end) == []


def test_a_token_that_replaces_another_keeps_its_own_terms_and_revokes_the_other(api, clock):
    old = api.acting_as("admin", subject="me")
    issued = api.acting_as("auditor", subject="me", expires_at=later(clock, days=1))

    new = renewed(issued, replaces=old.token)

    assert (works(old), works(issued), works(new)) == (False, False, True)
    new.refusal(403, "GET", "/v1/tokens")
    clock.advance(days=1)
    assert not works(new)


def test_only_the_present_secret_of_another_token_in_ones_subject_can_be_replaced(api, store):
    subject = "agent:default"
    caller, stale = (api.acting_as("editor", subject=subject) for _ in range(2))
    unused = renewed(stale).post(RENEW)["token"]
    revoked = api.post("/v1/tokens", role="editor", subject=subject)
    api.delete(f"/v1/tokens/{revoked['id']}")
    stranger = api.holding(admin_token(store.services, "rival")).acting_as("admin", subject=subject)
    causes = {
        "unknown": ["", "nonsense", stale.token, unused, revoked["token"], stranger.token],
        "is calling": [caller.token],
        "your subject": [api.token, api.post(f"{api.start()}/attempts")["token"]],
    }

    for cause, secrets in causes.items():
        for secret in secrets:
            assert cause in caller.refusal(422, "POST", RENEW, replaces=secret)
