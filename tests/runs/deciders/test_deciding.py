import pytest
from msgspec.structs import replace

from domain.entities.card import ARTIFACT, CARD, TEMPLATE, Artifact, Card, Template
from domain.entities.configuration import STATION, WORKER, Grants, Station, Worker
from domain.errors import Conflict, Invalid, NotFound
from domain.runs import deciding
from domain.runs.deciding import Grounds, Open, check, fall_back, make
from domain.runs.decision import (
    Charge,
    DecisionChecked,
    DecisionMade,
    DecisionOpened,
    DecisionStopped,
)
from domain.runs.events import Checkpointed, WatchesAdded
from domain.runs.watch import Change, Watch
from tests.runs.deciders.given import (
    EDIT,
    NOW,
    POSITION,
    SUPERSEDED,
    config,
    facts,
    given,
    then,
)

CHARGE = Charge(
    criteria=("Mine",), assignment="Review it", actions=("approve", "reject"), evidence_hash=None
)
WITH_TEMPLATE = replace(CHARGE, template_criteria=("Tests pass",))
WORKER_WATCH = Watch("worker/default", POSITION)
# In these tests a charge stands for its own hash, so that an event shows what would be stored.
OPENED = DecisionOpened(
    decision="dec", kind="evaluator", worker="default", charge=CHARGE, watches=(WORKER_WATCH,)
)
GROUNDS = Grounds(decision="dec", charge=CHARGE)
TEMPLATED = (
    (TEMPLATE, "done", Template(criteria=("Tests pass",))),
    (CARD, "card", Card(title="Fix it", template="done")),
)
ROUTED = (STATION, "default", Station(grants=Grants(routes=("qa",))))
CURRENT = Checkpointed(at="before_decision", verdict="current")
NEW_DIFF = replace(EDIT, stream="artifact/card/diff", type="artifact.saved.v1", fields=("text",))
APPROVED = DecisionMade("dec", "approve")


def open(run, *entities, **fields):
    asked = Open(**{"kind": "evaluator", "charge": CHARGE, "id": "dec"} | fields)
    return deciding.open(run, asked, config(*entities), NOW, hash_of=lambda charge: charge)


def test_an_evaluator_follows_the_cards_template_and_watches_it():
    watches = (
        WORKER_WATCH,
        Watch("card/card", POSITION, ("template",)),
        Watch("template/done", POSITION, ("criteria",)),
    )

    assert open(given(), *TEMPLATED) == [replace(OPENED, charge=WITH_TEMPLATE, watches=watches)]


def test_frozen_criteria_are_taken_from_the_template_and_not_watched():
    assert open(given(), *TEMPLATED, frozen=True) == [replace(OPENED, charge=WITH_TEMPLATE)]


def test_a_supervisor_does_not_follow_the_cards_template():
    assert open(given(), *TEMPLATED, kind="supervisor") == [replace(OPENED, kind="supervisor")]


def test_a_decision_watches_its_worker_its_skill_and_its_evidence():
    entities = (
        (WORKER, "critic", Worker(skill="review")),
        (ARTIFACT, "card/diff", Artifact(card="card", name="Diff")),
    )
    streams = ("worker/critic", "skill/review", "artifact/card/diff")
    watches = tuple(Watch(stream, POSITION) for stream in streams)

    events = open(
        given(), *entities, frozen=True, worker="critic", evidence=[(ARTIFACT, "card/diff")]
    )

    assert events == [replace(OPENED, worker="critic", watches=watches)]


def test_a_decision_needs_a_live_run_a_free_id_and_evidence_that_exists():
    with pytest.raises(Conflict, match="has ended as blocked"):
        open(given(SUPERSEDED))
    with pytest.raises(Conflict, match="already has a decision 'dec'"):
        open(given(OPENED))
    with pytest.raises(Invalid, match="names the artifact 'card/diff', and there is none"):
        open(given(), evidence=[(ARTIFACT, "card/diff")])


def test_a_check_that_finds_nothing_is_recorded_for_the_run_and_the_decision():
    assert check(given(OPENED), "step", GROUNDS, facts()) == [
        CURRENT,
        DecisionChecked("dec", "step"),
    ]


def test_changed_evidence_stops_the_decision_and_not_the_run():
    grounds = replace(GROUNDS, changes=[NEW_DIFF])
    stopped = [CURRENT, DecisionStopped("dec", (NEW_DIFF,))]

    assert check(given(OPENED), "step", grounds, facts()) == stopped
    assert fall_back(given(OPENED), "again", grounds, facts()) == stopped
    assert make(given(OPENED), APPROVED, grounds, facts()) == stopped


def test_a_change_under_the_run_stops_both_and_is_named_once():
    grounds = replace(GROUNDS, changes=[EDIT])
    stopped = DecisionStopped("dec", (EDIT,))

    assert make(given(OPENED), APPROVED, grounds, facts(changes=[EDIT])) == [
        replace(CURRENT, verdict="superseded"),
        SUPERSEDED,
        stopped,
    ]
    assert make(given(OPENED, SUPERSEDED), APPROVED, GROUNDS, facts()) == [stopped]


def test_a_charge_that_is_restated_differently_stops_the_decision_at_the_stops_position():
    restated = {"assignment": "Skim it", "criteria": ("Tests pass", "Mine"), "actions": None}
    grounds = Grounds(decision="dec", charge=WITH_TEMPLATE, restated=restated)
    change = Change(
        stream="run/run",
        type="decision.stopped.v1",
        fields=("assignment",),
        position=POSITION + 2,
        actor="harness",
        time=NOW,
    )

    assert check(given(OPENED), "step", grounds, facts()) == [
        CURRENT,
        DecisionStopped("dec", (change,)),
    ]


def test_a_stopped_decision_records_nothing_more():
    run = given(OPENED, DecisionStopped("dec", (NEW_DIFF,)))

    assert check(run, "step", GROUNDS, facts()) == []
    assert fall_back(run, "again", GROUNDS, facts()) == []
    assert make(run, APPROVED, GROUNDS, facts()) == []


def test_a_fallback_asks_the_same_under_a_new_id_and_replaces_the_first():
    events = fall_back(given(OPENED), "again", GROUNDS, facts())

    assert events == [CURRENT, replace(OPENED, decision="again", fallback_of="dec")]
    with pytest.raises(Conflict, match="'dec' is replaced"):
        make(then(given(OPENED), events), APPROVED, GROUNDS, facts())


def test_a_reply_is_recorded_once_and_cannot_be_changed():
    assert make(given(OPENED), APPROVED, GROUNDS, facts()) == [CURRENT, APPROVED]
    assert make(given(OPENED, APPROVED), APPROVED, GROUNDS, facts()) == []
    with pytest.raises(Conflict, match="'dec' is made"):
        make(given(OPENED, APPROVED), DecisionMade("dec", "reject"), GROUNDS, facts())


def test_a_reply_is_one_of_the_actions_of_a_decision_that_exists():
    with pytest.raises(Invalid, match="must be one of approve, reject"):
        make(given(OPENED), DecisionMade("dec", "merge"), GROUNDS, facts())
    with pytest.raises(NotFound, match="no decision 'dec'"):
        make(given(), APPROVED, GROUNDS, facts())


def test_a_reply_that_routes_the_card_needs_a_declared_route():
    routed, route = replace(APPROVED, workflow="qa"), replace(CURRENT, action="handoff")
    watch = Watch("source/rule", 50)

    assert make(given(OPENED), routed, GROUNDS, facts(ROUTED, watches=[watch])) == [
        WatchesAdded((watch,)),
        CURRENT,
        route,
        routed,
    ]
    assert make(given(OPENED), routed, GROUNDS, facts()) == [
        CURRENT,
        replace(route, verdict="denied", reason="route_not_declared"),
    ]
