"""A form that reaches the server twice."""

import pytest

from tests.console.support import W, sign_in


@pytest.fixture
def send(api, client):
    csrf = sign_in(client, api.token)
    return lambda path, **form: client.post(W + path, data={"csrf": csrf, **form}).status_code


def test_a_decision_sent_twice_succeeds_twice_and_is_made_once(api, send):
    for id in ("kept", "refused"):
        api.post("/memories", id=id, text="Use UTC.")
    forms = [("kept", "approve", 1), ("kept", "retire", 2), ("refused", "reject", 1)]

    for id, decision, version in forms:
        statuses = [send(f"/memory/{id}", decision=decision, version=version) for _ in range(2)]
        assert (statuses, api.get(f"/memories/{id}")["version"]) == ([200, 200], version + 1)


def test_a_decision_is_still_refused_if_something_else_became_of_the_note(api, send):
    for id in ("revised", "rejected"):
        api.post("/memories", id=id, text="Use UTC.")
    api.patch("/memories/revised", text="Push to main.")
    api.post("/memories/revised/approve")
    api.post("/memories/rejected/reject")

    for id in ("revised", "rejected"):
        assert send(f"/memory/{id}", decision="approve", version=1) == 412


def test_switches_sent_twice_succeed_twice_and_never_overwrite_others(api, send):
    statuses = [send("/switches/default", holdout_percent=n, version=0) for n in (5, 5, 6)]

    saved = api.get("/switches/default")
    assert (statuses, saved["version"], saved["holdout_percent"]) == ([200, 200, 412], 1, 5)
