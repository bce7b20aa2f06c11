"""What an attempt's token may do, and for how long."""

import pytest

pytestmark = pytest.mark.both_stores

KEY = {"Idempotency-Key": "once"}


@pytest.fixture
def run(api):
    api.patch("/stations/default", grants={"knowledge_search": True})
    api.put("/collections/vault", repository="elsewhere")
    api.put("/sources/note", title="Rotation", text="Rotate the refresh token.")
    return api.start(lease_seconds=60)


@pytest.fixture
def attempt(api, run):
    return api.post(f"{run}/attempts")


def test_it_cannot_choose_what_the_run_reads(api, run, attempt):
    asked = {"refresh": True, "refs": {"a": "b"}, "today": "2001-01-01", "budget_bytes": 10**8}

    for name, value in asked.items():
        api.holding(attempt["token"]).refusal(403, "POST", f"{run}/selections", **{name: value})


def test_it_dies_with_its_runs_lease(api, run, attempt, clock):
    clock.advance(seconds=61)

    api.holding(attempt["token"]).refusal(401, "GET", run)
    api.refusal(409, "POST", f"{run}/attempts/{attempt['id']}/renew")


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("PATCH", "/sources/note", {"collection": "vault"}),
        ("PATCH", "/sources/note", {"text": "Never mind."}),
        ("PUT", "/sources/new", {"title": "New", "text": "---\nsupersedes: note\n---\nNo."}),
        ("PUT", "/stations/default", {}),
        ("DELETE", "/cards/card", {}),
        ("POST", "/erasures", {"entity": "comment/card/c"}),
    ],
)
def test_a_retry_gives_nothing_that_has_been_withdrawn(api, run, attempt, method, path, body):
    api.put("/cards/card/comments/c", text="Mine")
    agent = api.holding(attempt["token"])
    calls = {"/search": {"query": "token"}, f"{run}/selections": {}, f"{run}/briefs": {}}

    def statuses():
        sent = (agent.send("POST", at, body, {"Idempotency-Key": at}) for at, body in calls.items())
        return [response.status_code for response in sent]

    assert statuses() == statuses() == [200] * 3
    api.call(method, path, **body)
    assert statuses() == [410] * 3


def test_a_retry_does_not_bring_a_deleted_selection_back(api, run):
    api.delete(f"/selections/{api.send('POST', f'{run}/selections', {}, KEY).json()['selection']}")

    assert api.send("POST", f"{run}/selections", {}, KEY).status_code == 410


def test_a_renewal_by_a_clock_far_ahead_keeps_nothing_alive(api, clock):
    clock.advance(days=365)
    run = api.start(lease_seconds=60)
    lasting = api.start("other")
    agent = api.holding(api.post(f"{lasting}/attempts")["token"])

    clock.advance(days=-365)

    assert api.get(run)["status"] == "expired"
    agent.refusal(401, "GET", lasting)
