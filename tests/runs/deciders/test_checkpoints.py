import pytest
from msgspec.structs import replace

from domain.entities.card import Card, Handoff
from domain.entities.configuration import STATION, TOOL_POLICY, Grants, Station, ToolPolicy
from domain.errors import Conflict, Invalid
from domain.runs import verdict
from domain.runs.checkpoints import Check, cancel, check, finish, hand_off, publish
from domain.runs.events import Checkpointed, Offer, Published, RunEnded, WatchesAdded
from domain.runs.verdict import Standing
from domain.runs.watch import Change, Watch
from tests.runs.deciders.given import (
    COMPLETED,
    EDIT,
    NOW,
    POSITION,
    SUPERSEDED,
    facts,
    given,
    later,
    then,
)

CURRENT = Checkpointed(at="step", verdict="current")
STALE = Checkpointed(at="step", verdict="superseded")
GRANTED = (
    (STATION, "default", Station(grants=Grants(commits=True, tools=("sh", "rm"), routes=("qa",)))),
    (TOOL_POLICY, "default", ToolPolicy(denied=("rm",))),
)
COMMIT = Published("commit", "abc1234", None)


def test_a_run_under_which_nothing_changed_is_current():
    events = check(given(), Check(at="step"), facts())

    assert events == [CURRENT]
    assert verdict.after(given(), events) == Standing()


def test_a_change_ends_the_run_before_any_grant_is_looked_at():
    removed = (STATION, "default", None)

    events = check(given(), Check(at="step", tool="sh"), facts(removed, changes=[EDIT]))

    assert events == [replace(STALE, tool="sh"), SUPERSEDED]
    assert verdict.after(given(), events) == Standing((EDIT,))


def test_a_superseded_run_keeps_its_verdict_and_records_nothing_more():
    run = given(SUPERSEDED)

    assert check(run, Check(at="step"), facts()) == []
    assert verdict.after(run, []).verdict == "superseded"
    assert verdict.of_run(run, [], NOW) == Standing((EDIT,))


def test_a_run_that_ended_otherwise_takes_no_checkpoint_and_is_never_out_of_date():
    with pytest.raises(Conflict, match="has ended as completed"):
        check(given(COMPLETED), Check(at="step"), facts())
    assert verdict.of_run(given(COMPLETED), [EDIT], NOW) == Standing()


def test_a_verdict_names_500_changes_and_counts_the_rest_before_and_after_it_is_recorded():
    changes = [replace(EDIT, position=position) for position in range(503)]
    named = Standing(tuple(changes[:500]), omitted_changes=3)

    events = check(given(), Check(at="step"), facts(changes=changes))

    assert events == [STALE, replace(SUPERSEDED, changes=named.changes, omitted_changes=3)]
    assert verdict.of_run(given(), changes, NOW) == verdict.after(given(), events) == named


@pytest.mark.parametrize(
    ("asked", "denial"),
    [
        (Check(at="step", tool="sh"), None),
        (Check(at="step", tool="curl"), "tool_not_granted"),
        (Check(at="step", tool="rm"), "tool_denied_by_policy"),
        (Check(at="step", action="commit"), None),
        (Check(at="step", action="merge"), "action_not_granted"),
        (Check(at="step", tool="sh", action="merge"), "action_not_granted"),
        (Check(at="step", action="handoff", route="qa"), None),
        (Check(at="step", action="handoff", route="billing"), "route_not_declared"),
    ],
)
def test_what_is_not_granted_is_denied_and_the_run_goes_on(asked, denial):
    name = "denied" if denial else "current"

    events = check(given(), asked, facts(*GRANTED))

    assert events == [
        Checkpointed(at="step", verdict=name, tool=asked.tool, action=asked.action, reason=denial)
    ]
    assert verdict.after(given(), events) == Standing(denial=denial)


def test_new_watches_are_recorded_only_for_a_run_that_goes_on():
    watch = Watch("source/rule", 50)

    assert check(given(), Check(at="step"), facts(watches=[watch])) == [
        WatchesAdded((watch,)),
        CURRENT,
    ]
    assert check(given(), Check(at="step"), facts(watches=[watch], changes=[EDIT])) == [
        STALE,
        SUPERSEDED,
    ]


def test_a_participant_is_held_to_the_first_tools_that_it_reports():
    first, other = Offer("critic", "reviewer", ("cat", "sh")), ("curl", "sh")
    change = Change(
        stream="run/run",
        type="run.checkpointed.v1",
        fields=("tools", "cat", "curl"),
        position=POSITION + 1,
        actor="harness",
        time=NOW,
    )

    events = check(given(), Check(at="step", offer=first), facts())
    run = then(given(), events)

    assert events == [replace(CURRENT, first_offer=first)]
    assert check(run, Check(at="step", offer=first), facts()) == [CURRENT]
    assert check(run, Check(at="step", offer=replace(first, tools=other)), facts()) == [
        STALE,
        replace(SUPERSEDED, changes=(change,)),
    ]


def test_the_starts_tools_are_any_workers_first_list_unless_there_is_a_crew():
    asked = Check(at="step", offer=Offer("ide", "worker", ("sh",)))

    assert check(given(tools=("sh",)), asked, facts()) == [CURRENT]
    assert check(given(tools=("sh",), crew=True), asked, facts()) == [
        replace(CURRENT, first_offer=asked.offer)
    ]


def test_a_checkpoint_renews_a_lease_that_has_not_run_out():
    run = given(lease_seconds=60)
    renewed = then(run, check(run, Check(at="step"), facts(time=later(59))), later(59))

    assert (renewed.status(later(118)), renewed.status(later(119))) == ("running", "expired")
    with pytest.raises(Conflict, match=r"has ended as expired \(lease_expired\)"):
        check(run, Check(at="step"), facts(time=later(60)))


def test_only_a_current_run_that_may_commit_publishes():
    asked = Checkpointed(at="before_publish", verdict="current", action="commit")

    assert publish(given(), COMMIT, facts(*GRANTED)) == [asked, COMMIT]
    assert publish(given(), COMMIT, facts()) == [
        replace(asked, verdict="denied", reason="action_not_granted")
    ]
    assert publish(given(), COMMIT, facts(*GRANTED, changes=[EDIT])) == [
        replace(asked, verdict="superseded"),
        SUPERSEDED,
    ]
    assert publish(given(SUPERSEDED), COMMIT, facts(*GRANTED)) == []


def test_a_run_finishes_as_asked_or_else_as_blocked():
    assert finish(given(), "completed", "completed", facts()) == [
        replace(CURRENT, at="before_end"),
        COMPLETED,
    ]
    assert finish(given(), "completed", "completed", facts(changes=[EDIT])) == [
        replace(STALE, at="before_end"),
        SUPERSEDED,
    ]


def test_the_same_end_again_records_nothing_and_another_is_refused():
    assert finish(given(COMPLETED), "completed", "completed", facts()) == []
    with pytest.raises(Conflict, match="has ended as completed"):
        finish(given(COMPLETED), "failed", "failed", facts())


def test_a_live_run_is_cancelled_once_and_with_no_checkpoint():
    cancelled = RunEnded(status="cancelled", reason="mistake")

    assert cancel(given(), "mistake", NOW) == [cancelled]
    assert cancel(given(cancelled), "other", NOW) == []
    with pytest.raises(Conflict, match="has ended as blocked"):
        cancel(given(SUPERSEDED), "mistake", NOW)


@pytest.mark.parametrize(
    "reason", ["superseded", "missing_knowledge", "lease_expired", "handed_off"]
)
def test_a_caller_cannot_give_one_of_satchels_own_reasons(reason):
    with pytest.raises(Invalid, match="only Satchel gives"):
        finish(given(), "failed", reason, facts())
    with pytest.raises(Invalid, match="only Satchel gives"):
        cancel(given(), reason, NOW)


def test_a_handoff_takes_the_card_off_its_station_and_completes_the_run():
    note = Handoff(from_workflow="default", goal="Test it")

    assert hand_off(Card(title="Fix it", station="build"), "qa", note) == (
        Card(title="Fix it", workflow="qa", handoff=note),
        RunEnded(status="completed", reason="handed_off"),
    )
