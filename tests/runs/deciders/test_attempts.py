import pytest
from msgspec.structs import replace

from domain.errors import Conflict, NotFound
from domain.runs import attempts
from domain.runs.events import AttemptEnded, AttemptRenewed, AttemptStarted
from tests.runs.deciders.given import COMPLETED, NOW, SUPERSEDED, given, later, then

DISPATCHED = AttemptStarted(attempt="att", agent="lead", role="leader", lease_seconds=60)


def start(run, position=100):
    return attempts.start(
        run, agent="lead", role="leader", lease_seconds=60, position=position, now=NOW
    )


def test_each_dispatch_of_a_participant_is_an_attempt_of_its_own():
    [first], [second] = start(given(), 100), start(given(), 101)

    assert first == replace(DISPATCHED, attempt=first.attempt)
    assert first.attempt != second.attempt


@pytest.mark.parametrize("end", [COMPLETED, SUPERSEDED])
def test_a_run_that_has_ended_starts_and_renews_no_attempt(end):
    with pytest.raises(Conflict, match="has ended"):
        start(given(end))
    with pytest.raises(Conflict, match="has ended"):
        attempts.renew(given(DISPATCHED, end), "att", NOW)


def test_a_renewal_starts_the_lease_afresh():
    events = attempts.renew(given(DISPATCHED), "att", later(59))
    run = then(given(DISPATCHED), events, later(59))

    assert events == [AttemptRenewed("att")]
    assert [run.has_attempt("att", later(seconds)) for seconds in (118, 119)] == [True, False]


def test_an_attempt_that_has_run_out_or_been_ended_is_not_renewed():
    with pytest.raises(NotFound, match="no live attempt 'att'"):
        attempts.renew(given(DISPATCHED), "att", later(60))
    with pytest.raises(NotFound, match="no live attempt 'att'"):
        attempts.renew(given(DISPATCHED, AttemptEnded("att")), "att", NOW)


def test_an_attempt_is_ended_once():
    assert attempts.end(given(DISPATCHED), "att") == [AttemptEnded("att")]
    assert attempts.end(given(DISPATCHED, AttemptEnded("att")), "att") == []


def test_an_attempt_outlasts_its_run_only_if_that_was_superseded():
    assert given(DISPATCHED, SUPERSEDED).has_attempt("att", later(59))
    assert not given(DISPATCHED, SUPERSEDED).has_attempt("att", later(60))
    assert not given(DISPATCHED, COMPLETED).has_attempt("att", NOW)
    assert not given(DISPATCHED, lease_seconds=10).has_attempt("att", later(10))
