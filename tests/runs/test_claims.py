"""A claim writes only when it has something to record."""

from dataclasses import replace

import pytest

from api.clients.local import LocalClient
from application.runs.starting import StartRun, claim_card
from domain.runs.run import RUN

pytestmark = pytest.mark.both_stores


class Spy:
    """Passes everything on to a real adapter, and notes the first argument of one method."""

    def __init__(self, real, method):
        self.real, self.method, self.calls = real, method, []

    def __getattr__(self, name):
        def noted(*arguments):
            self.calls.append(arguments[:1])
            return getattr(self.real, name)(*arguments)

        return noted if name == self.method else getattr(self.real, name)


def claim(store, **fields):
    """The run's id, how often the lock was taken, and how often a run was folded."""
    writer, log = Spy(store.services.writer, "writing"), Spy(store.services.log, "fold")
    call = LocalClient(replace(store.services, writer=writer, log=log))
    id = call(claim_card, StartRun("card", **fields)).id
    return id, len(writer.calls), log.calls.count((RUN,))


def test_joining_a_current_run_takes_no_lock_and_folds_it_once(api, store):
    api.start(id="first", tools=["shell"])

    assert claim(store) == ("first", 0, 1)
    assert claim(store, tools=("shell",)) == ("first", 0, 1)


def test_a_participants_first_tools_are_recorded_under_the_lock(api, store):
    api.start(id="first")
    reviewer = {"agent": "ann", "role": "reviewer", "tools": ("shell",)}

    assert claim(store, **reviewer)[:2] == ("first", 1)
    assert claim(store, **reviewer)[:2] == ("first", 0)


def test_a_run_that_is_out_of_date_is_ended_and_replaced_in_one_transaction(api, store):
    first = api.start(id="first")
    api.patch("/cards/card", title="Other")

    assert claim(store, id="second")[:2] == ("second", 1)
    assert api.get(first)["reason"] == "superseded"


def test_a_claim_that_makes_a_checkpoint_answers_with_the_renewed_lease(api, clock):
    run = api.start(lease_seconds=60)
    clock.advance(seconds=30)

    claimed = api.post("/cards/card/claim", agent="ann", role="reviewer", tools=["shell"])

    assert claimed["lease_expires_at"] == api.get(run)["lease_expires_at"] == "2026-03-10T12:01:30Z"


def test_a_retry_of_a_claim_that_only_joined_starts_no_run(api):
    first = api.start(id="first")
    key = {"Idempotency-Key": "claim-1"}
    joined = api.send("POST", "/cards/card/claim", {}, key).json()
    api.post(f"{first}/finish")

    assert api.send("POST", "/cards/card/claim", {}, key).json() == joined
    assert [run["id"] for run in api.get("/runs")["items"]] == ["first"]
