"""Opening, checking and answering a decision. Its events and state are in `decision.py`."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from domain.entities import grants
from domain.entities.card import TEMPLATE
from domain.entities.kind import Kind
from domain.errors import Conflict, Invalid
from domain.identity import Hash, short_id
from domain.runs import checkpoints, supersession, verdict
from domain.runs.checkpoints import Check, Facts
from domain.runs.config import Config
from domain.runs.decision import (
    Charge,
    DecisionChecked,
    DecisionKind,
    DecisionMade,
    DecisionOpened,
    DecisionStopped,
)
from domain.runs.events import RunEvent
from domain.runs.run import Run
from domain.runs.watch import Change

_AT = "before_decision"


class Open(Struct, frozen=True, kw_only=True):
    """What opening a decision asks for."""

    kind: DecisionKind
    charge: Charge
    id: str | None = None
    worker: str | None = None
    template: str | None = None
    frozen: bool = False
    evidence: Sequence[tuple[Kind[Any], str]] = ()


class Grounds(Struct, frozen=True):
    """What a check needs to know about one decision, besides the facts of its run."""

    decision: str
    charge: Charge
    changes: Sequence[Change] = ()
    """What has happened to anything that the decision itself watches."""
    restated: Mapping[str, object] = {}
    """The parts of the charge that the harness holds itself, as they are now."""


def open(
    run: Run, asked: Open, config: Config, now: datetime, hash_of: Callable[[Charge], Hash]
) -> list[DecisionOpened]:
    """`hash_of` names the blob that holds the charge, once its template's criteria are in it."""
    run.require_live(now)
    worker = asked.worker or config.roster[0]
    watches = list(supersession.of_decision(config, worker, asked.evidence))
    for kind, id in asked.evidence:
        if not config.session.saved(kind, id):
            raise Invalid(f"`evidence` names the {kind.label} {id!r}, and there is none.")
    is_the_cards = asked.kind == "evaluator" and asked.template in (None, config.card.template)
    template = config.card.template if is_the_cards else asked.template
    if not asked.frozen:
        watches += supersession.of_criteria(config, template, is_the_cards=is_the_cards)
    criteria = config.session.get(TEMPLATE, template).criteria if template else ()
    opened = DecisionOpened(
        decision=_new_id(run, asked.id, config.session.position),
        kind=asked.kind,
        worker=worker,
        charge=hash_of(replace(asked.charge, template_criteria=criteria)),
        watches=tuple(watches),
    )
    return [opened]


def check(run: Run, at: str, grounds: Grounds, facts: Facts) -> list[RunEvent]:
    events, holds = _review(run, grounds, facts)
    return [*events, DecisionChecked(grounds.decision, at)] if holds else events


def fall_back(run: Run, new_id: str | None, grounds: Grounds, facts: Facts) -> list[RunEvent]:
    """Open the same question under a new id, if the first decision still holds."""
    events, holds = _review(run, grounds, facts)
    if not holds:
        return events
    first = run.decision(grounds.decision).opened
    id = _new_id(run, new_id, facts.after(events).position)
    return [*events, replace(first, decision=id, fallback_of=first.decision)]


def make(run: Run, made: DecisionMade, grounds: Grounds, facts: Facts) -> list[RunEvent]:
    """Accept the reply, unless the decision is stopped or its route is denied.

    A repeat records nothing. A denial is recorded, and leaves the decision open.
    """
    if made.action not in grounds.charge.actions:
        raise Invalid(f"`action` must be one of {', '.join(grounds.charge.actions)}.")
    if run.decision(made.decision).made == made:
        return []
    events, holds = _review(run, grounds, facts)
    if holds and made.workflow:
        route = Check(at=_AT, action=grants.HANDOFF, route=made.workflow)
        events += checkpoints.check(run, route, facts.after(events))
        holds = verdict.after(run, events).is_current
    return [*events, made] if holds else events


def _review(run: Run, grounds: Grounds, facts: Facts) -> tuple[list[RunEvent], bool]:
    """Check the run and then the decision. Return the events, and whether the decision holds."""
    decision = run.decision(grounds.decision)
    if decision.status == "stopped":
        return [], False
    decision.require_open()
    events = checkpoints.check(run, Check(at=_AT), facts)
    changes = [*verdict.after(run, events).changes, *grounds.changes]
    if differing := grounds.charge.differences(grounds.restated):
        changes.append(facts.after(events).own_change(run, DecisionStopped.type(), differing))
    standing = verdict.of_decision(run, changes)
    if standing.is_out_of_date:
        events.append(DecisionStopped(grounds.decision, standing.changes))
    return events, standing.is_current


def _new_id(run: Run, wanted: str | None, position: int) -> str:
    if wanted in run.decisions:
        raise Conflict(f"Run {run.id!r} already has a decision {wanted!r}.")
    return wanted or f"dec-{short_id(run.id, position, length=10)}"
