"""What a run records as it reads: selections, pins and watches, and then inputs and usage."""

import pytest
from msgspec.structs import asdict, replace

from domain.entities.configuration import WORKER, Worker
from domain.errors import Conflict, NotFound
from domain.runs import inputs
from domain.runs.decision import DecisionOpened
from domain.runs.events import (
    Briefed,
    Given,
    InputPrepared,
    MapPin,
    NewerMapNoted,
    Revision,
    RunPinned,
    Searched,
    UsageRecorded,
    WatchesAdded,
)
from domain.runs.run import pin, pins, watch
from domain.runs.selection import (
    HISTORY,
    Overtaken,
    SelectionDeleted,
    SelectionRecorded,
    delete,
    record,
)
from domain.runs.watch import Watch
from tests.runs.deciders.given import EDIT, NOW, STARTED, SUPERSEDED, config, given, recorded

OLD_MAP, NEW_MAP = MapPin("shop", "1" * 64), MapPin("shop", "2" * 64)
PINNED, NEWEST = RunPinned((OLD_MAP,), NOW.date()), RunPinned((NEW_MAP,), NOW.date())
RULE, GUIDE = Revision("source", "rule", 1), Revision("source", "guide", 3)
NOTE, SKILL = Revision("memory", "note", 2), Revision("skill", "build", 1)
FIRST = SelectionRecorded(
    id="first",
    run="run",
    agent="default",
    role="worker",
    pack_hash="c" * 64,
    size_bytes=900,
    budget_bytes=1000,
    included={},
    omitted={},
    withheld=0,
    choice="d" * 64,
    framing="e" * 64,
    rule=1,
    read_position=50,
    date=NOW.date(),
    maps=(OLD_MAP,),
    given=Given(sources=(RULE,)),
    whole_bytes=4000,
)
AGAIN = replace(FIRST, id="again", read_position=60)
OTHER = replace(AGAIN, pack_hash="f" * 64)
BRIEFED = Briefed(
    agent="default",
    role="worker",
    hash="1" * 64,
    selection="first",
    held=(Revision("card", "card", 1), NOTE, SKILL),
    station_fingerprint="2" * 64,
    requirements_hash="3" * 64,
    omitted_notes=4,
)
INPUT = inputs.Input(
    agent="default",
    role="worker",
    model="small",
    purpose="step",
    step=1,
    request_hash="4" * 64,
    size_bytes=400,
    estimated_tokens=100,
)
PREPARED = InputPrepared(
    **asdict(INPUT),
    station_fingerprint=BRIEFED.station_fingerprint,
    requirements_hash=BRIEFED.requirements_hash,
    revisions=(NOTE, SKILL),
    selection=None,
    omitted_notes=4,
)
OPENED = DecisionOpened(
    decision="dec", kind="evaluator", worker="critic", charge="5" * 64, watches=()
)


def history(*events):
    return HISTORY.fold(recorded(event, position=at) for at, event in enumerate(events, 1))


def searched(*sources):
    given = Given(sources=sources)
    return Searched(agent="default", role="worker", query="6" * 64, choice="7" * 64, given=given)


def prepare(run, asked=INPUT, selection=None, changes=(), may_see=lambda _: True):
    critic = config((WORKER, "critic", Worker(skill="review")))
    return inputs.prepare(
        run, asked, critic, NOW, selection=selection, changes=changes, may_see=may_see
    )


def test_another_block_is_a_revision_and_the_same_one_again_is_not():
    assert record(history(), FIRST) == [FIRST]
    assert record(history(FIRST), OTHER) == [OTHER]
    assert record(history(FIRST), AGAIN) == []


def test_the_same_block_is_recorded_again_if_its_revision_can_no_longer_be_shown():
    assert record(history(FIRST, SelectionDeleted("first")), AGAIN) == [AGAIN]
    assert record(history(FIRST), AGAIN, is_lost=True) == [AGAIN]


def test_a_pack_that_read_before_the_latest_one_did_cannot_follow_it():
    with pytest.raises(Overtaken):
        record(history(OTHER), FIRST)


def test_a_selection_is_deleted_once():
    assert delete(history(FIRST), "first") == [SelectionDeleted("first")]
    assert delete(history(FIRST, SelectionDeleted("first")), "first") == []


def test_a_run_reads_the_maps_that_it_first_used_until_it_is_refreshed():
    assert pins(given(), NEWEST, refresh=False) == NEWEST
    assert pins(given(PINNED), NEWEST, refresh=False) == PINNED
    assert pins(given(PINNED), NEWEST, refresh=True) == NEWEST


def test_maps_are_pinned_once_and_a_newer_one_is_noted_once():
    assert pin(given(), PINNED, (OLD_MAP,)) == [PINNED]
    assert pin(given(PINNED), PINNED, (OLD_MAP,)) == []
    assert pin(given(PINNED), PINNED, (NEW_MAP,)) == [NewerMapNoted(NEW_MAP)]
    assert pin(given(PINNED, NewerMapNoted(NEW_MAP)), PINNED, (NEW_MAP,)) == []


def test_a_watch_is_recorded_unless_the_same_fields_are_watched_from_as_early():
    run = given(watches=(Watch("source/rule", 50),))
    earlier, narrower = Watch("source/rule", 40), Watch("source/rule", 60, ("path",))

    assert watch(run, [Watch("source/rule", 50), Watch("source/rule", 60)]) == []
    assert watch(run, [earlier, narrower, earlier]) == [WatchesAdded((earlier, narrower))]


def test_an_input_names_the_briefs_notes_and_skill_and_the_sources_given():
    assert prepare(given(BRIEFED, searched(GUIDE)), selection=FIRST) == [
        replace(PREPARED, revisions=(NOTE, SKILL, GUIDE, RULE), selection="first")
    ]


def test_an_input_takes_nothing_from_another_participants_brief_or_searches():
    assert prepare(given(BRIEFED, searched(GUIDE)), replace(INPUT, agent="aide")) == [
        replace(
            PREPARED,
            agent="aide",
            station_fingerprint=STARTED.station_fingerprint,
            requirements_hash=STARTED.requirements_hash,
            revisions=(),
            omitted_notes=0,
        )
    ]


def test_an_input_names_the_latest_500_searched_sources_and_counts_the_rest():
    latest = [Revision("source", f"{number:03}", 1) for number in range(500)]

    assert prepare(given(BRIEFED, searched(GUIDE), searched(*latest))) == [
        replace(PREPARED, revisions=(NOTE, SKILL, *latest), omitted_revisions=1)
    ]


def test_an_input_for_a_decision_names_the_skill_of_the_decisions_worker():
    assert prepare(given(BRIEFED, OPENED), replace(INPUT, decision="dec")) == [
        replace(PREPARED, decision="dec", revisions=(NOTE, Revision("skill", "review", 1)))
    ]


def test_an_input_for_an_out_of_date_decision_is_refused_with_a_cause_that_the_caller_may_see():
    run, asked = given(OPENED), replace(INPUT, decision="dec")

    with pytest.raises(Conflict, match="out of date: ann changed card/card"):
        prepare(run, asked, changes=[EDIT])
    with pytest.raises(Conflict, match="out of date: something has changed that this token"):
        prepare(run, asked, changes=[EDIT], may_see=lambda _: False)


def test_a_superseded_run_takes_usage_and_no_input():
    usage = UsageRecorded(
        agent="default", role="worker", model=None, input_tokens=7, output_tokens=1, cost_usd=None
    )
    place = dict.fromkeys(("station", "workflow", "factory"), "default")

    assert inputs.record_usage(given(SUPERSEDED), usage) == [replace(usage, **place)]
    with pytest.raises(NotFound, match="no decision 'dec'"):
        inputs.record_usage(given(), replace(usage, decision="dec"))
    with pytest.raises(Conflict, match="has ended as blocked"):
        prepare(given(SUPERSEDED))
