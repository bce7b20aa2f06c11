import pytest
from msgspec.structs import replace

from domain.entities.card import CARD, TEMPLATE, Card, Template
from domain.entities.configuration import (
    CREW,
    FACTORY,
    STATION,
    SWITCHES,
    TOOL_POLICY,
    WORKER,
    WORKSPACE,
    Crew,
    Factory,
    Station,
    Switches,
    Worker,
    Workspace,
)
from domain.errors import Conflict
from domain.identity import digest
from domain.runs import supersession
from domain.runs.events import Checkpointed, Offer, RunEnded, RunStarted, Seat, WatchesAdded
from domain.runs.starting import (
    Start,
    expire,
    join,
    require_in_workflow,
    require_same_work,
    start,
)
from domain.runs.watch import Watch
from tests.runs.deciders.given import EDIT, SUPERSEDED, config, facts, given, later, then

EXPIRED = RunEnded(status="expired", reason="lease_expired")
PAIR = (
    (STATION, "default", Station(crew="pair")),
    (CREW, "pair", Crew("lead", reviewers=("critic",))),
    (WORKER, "lead", Worker()),
    (WORKER, "critic", Worker()),
)
HOLD_OUT_ALL = (SWITCHES, "default", Switches(holdout_percent=100))


def started(config, **fields):
    usual = RunStarted(
        card="card",
        station="default",
        workflow="default",
        factory="default",
        station_fingerprint=supersession.station_fingerprint(config),
        requirements_hash=digest(b'["Fix it","",{},[]]'),
        watches=tuple(supersession.at_start(config)),
        participants=(Seat("default", "worker"),),
    )
    return replace(usual, **fields)


def test_a_start_records_what_was_asked_and_what_the_run_has_read():
    asked = Start({"web": "next", "api": "main"}, Offer("default", "worker", ("shell",)), 60)
    refs = (("api", "main"), ("web", "next"))

    assert start(None, asked, config()) == [
        started(config(), refs=refs, tools=("shell",), lease_seconds=60)
    ]


def test_only_the_default_participants_tools_are_part_of_the_start():
    asked = Start(offer=Offer("critic", "reviewer", ("shell",)))

    assert start(None, asked, config()) == [started(config())]


def test_a_run_that_lacks_required_knowledge_is_started_and_blocked():
    assert start(None, Start(), config(), missing=("policy",)) == [
        started(config()),
        RunEnded(status="blocked", reason="missing_knowledge", missing=("policy",)),
    ]


def test_a_factory_holds_out_a_single_workers_run_and_never_a_crews():
    alone, crew = config(HOLD_OUT_ALL), config(HOLD_OUT_ALL, *PAIR)
    participants = (Seat("lead", "leader"), Seat("critic", "reviewer"))

    assert start(None, Start(), alone) == [started(alone, held_out=True)]
    assert start(None, Start(), crew) == [started(crew, crew=True, participants=participants)]


def test_a_card_has_one_live_run_at_a_station():
    with pytest.raises(Conflict, match="already has a live run at station 'default': 'run'"):
        start(given(), Start(), config())


def test_a_refused_start_names_every_obstacle():
    stuck = config(
        (WORKSPACE, "default", Workspace(paused=True)),
        (FACTORY, "default", Factory(paused=True)),
        (STATION, "default", Station(paused=True)),
        (TOOL_POLICY, "default", None),
        (WORKER, "default", Worker(skill="review")),
        (TEMPLATE, "bug", Template(fields={"steps": "text"})),
        (CARD, "card", Card(title="Fix it", holds=("legal",), template="bug")),
    )

    with pytest.raises(Conflict) as refusal:
        start(None, Start(), stuck)

    assert str(refusal.value).split("; ") == [
        "Card 'card' cannot start: the workspace is paused",
        "factory 'default' is paused",
        "station 'default' is paused",
        "it is on hold (legal)",
        "the tool policy 'default' has been removed",
        "the skill 'review' of worker 'default' has been removed",
        "it lacks the text field 'steps'.",
    ]


def test_only_the_default_station_serves_another_workflow_and_only_one_with_none():
    entities = (CARD, "card", Card(title="Fix it", workflow="qa")), (STATION, "build", Station())

    require_in_workflow(config(*entities), has_own_stations=False)
    with pytest.raises(Conflict, match="'default' belongs to workflow 'default'"):
        require_in_workflow(config(*entities), has_own_stations=True)
    with pytest.raises(Conflict, match="'build' belongs to workflow 'default'"):
        require_in_workflow(config(*entities, station="build"), has_own_stations=False)


@pytest.mark.parametrize("other", [{"card": "other"}, {"station": "other"}])
def test_a_runs_id_can_be_used_again_only_for_the_same_work(other):
    require_same_work(given(), config())
    with pytest.raises(Conflict, match="already a run 'run', of other work"):
        require_same_work(given(**other), config())


def test_an_expiry_is_recorded_once_and_only_when_the_lease_has_run_out():
    run = given(lease_seconds=60)

    assert expire(run, later(59)) == []
    assert (
        expire(run, later(60))
        == expire(run, later(900))
        == [replace(EXPIRED, expired_at=later(60))]
    )
    assert expire(then(run, [EXPIRED]), later(61)) == []
    assert expire(given(), later(10**8)) == []


def test_joining_a_current_run_records_nothing():
    same_tools = Start(offer=Offer("default", "worker", ("shell",)))

    assert join(given(), Start(), facts()) == []
    assert join(given(tools=("shell",)), same_tools, facts()) == []


def test_joining_records_new_watches_and_a_participants_first_tools():
    offer, watch = Offer("critic", "reviewer", ("shell",)), Watch("source/rule", 50)
    current = Checkpointed(at="before_claim", verdict="current")

    assert join(given(), Start(offer=offer), facts()) == [replace(current, first_offer=offer)]
    assert join(given(), Start(), facts(watches=[watch])) == [WatchesAdded((watch,)), current]


def test_other_refs_are_refused_unless_the_run_is_out_of_date_anyway():
    run, asked = given(refs=(("api", "main"),)), Start({"api": "next"})

    assert join(run, Start({"api": "main"}), facts()) == []
    with pytest.raises(Conflict, match="reads other `refs`"):
        join(run, asked, facts())
    assert join(run, asked, facts(changes=[EDIT])) == [
        Checkpointed(at="before_claim", verdict="superseded"),
        SUPERSEDED,
    ]
