"""The clock decides expiry. A wrong time in the log affects nothing that comes later."""

from contextlib import contextmanager
from datetime import datetime

import pytest

pytestmark = pytest.mark.both_stores


@contextmanager
def wrong_by(clock, days):
    clock.advance(days=days)
    yield
    clock.advance(days=-days)


def test_leases_and_attempts_expire_after_a_write_from_next_year(api, clock):
    with wrong_by(clock, 365):
        api.put("/cards/stray", title="Stray")
    run = api.start(lease_seconds=60)
    attempt = api.holding(api.post(f"{run}/attempts", lease_seconds=30)["token"])
    assert attempt.get(run)["status"] == "running"

    clock.advance(seconds=31)
    attempt.refusal(401, "GET", run)
    clock.advance(seconds=30)
    assert api.get(run)["status"] == "expired"


def test_a_write_from_next_year_ends_no_lease_and_dates_no_later_event(api, clock):
    run = api.start(lease_seconds=60)
    with wrong_by(clock, 365):
        api.put("/cards/stray", title="Stray")

    assert api.post(f"{run}/checkpoints")["verdict"] == "current"
    assert api.post(f"{run}/selections")["date"] == clock().date().isoformat()
    assert datetime.fromisoformat(api.events()[-1]["time"]) == clock()


def test_a_lease_from_next_year_does_not_hold_until_then(api, clock):
    with wrong_by(clock, 365):
        run = api.start(lease_seconds=60)
        attempt = api.holding(api.post(f"{run}/attempts")["token"])

    clock.advance(hours=1)

    assert api.get(run)["status"] == "expired"
    attempt.refusal(401, "GET", run)


@pytest.mark.parametrize(("days", "strays"), [(365, 1), (365, 40), (-365, 1), (-365, 5)])
def test_a_time_finds_its_position_on_either_side_of_a_wrong_clock(api, clock, days, strays):
    def save(titles):
        for title in titles:
            clock.advance(hours=1)
            api.put("/cards/card", title=title)
            yield clock.ago(minutes=-30), title

    moments = list(save("abc"))
    with wrong_by(clock, days):
        for number in range(strays):
            api.put(f"/cards/{number}", title="Stray")
    moments += save("def")

    for moment, title in moments:
        assert api.get("/cards/card", as_of=moment)["title"] == title


def test_a_relay_whose_clock_was_ahead_keeps_no_standby_out(store, clock):
    relays = store.services.relays
    with wrong_by(clock, 365):
        relays.hold("topic", "ahead", clock(), 15, position=3)

    assert relays.hold("topic", "standby", clock(), 15) == 3
