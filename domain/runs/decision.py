"""One question put to an evaluator or a supervisor, and whether its reply may still be used."""

from collections.abc import Mapping
from typing import Literal, assert_never

from msgspec import Struct
from msgspec.structs import replace
from rpds import HashTrieMap

from domain.errors import Conflict
from domain.identity import Hash
from domain.log.envelope import Event
from domain.runs.watch import Change, Watch

DecisionKind = Literal["evaluator", "supervisor"]
Status = Literal["open", "made", "stopped", "replaced"]


class Charge(Struct, frozen=True):
    """What the evaluator or supervisor is asked. People type it, so it is kept in a blob."""

    criteria: tuple[str, ...]
    assignment: str
    actions: tuple[str, ...]
    evidence_hash: Hash | None
    template_criteria: tuple[str, ...] = ()

    @property
    def all_criteria(self) -> tuple[str, ...]:
        return self.template_criteria + self.criteria

    def differences(self, restated: Mapping[str, object]) -> tuple[str, ...]:
        """The names of the parts that the harness now states differently.

        It may restate only its own criteria, or the template's as well.
        """
        return tuple(
            name
            for name, value in restated.items()
            if value not in (None, getattr(self, name))
            and (name, value) != ("criteria", self.all_criteria)
        )


class DecisionOpened(Event, frozen=True, tag="decision.opened.v1"):
    decision: str
    kind: DecisionKind
    worker: str
    charge: Hash
    watches: tuple[Watch, ...]
    fallback_of: str | None = None


class DecisionChecked(Event, frozen=True, tag="decision.checked.v1"):
    decision: str
    at: str


class DecisionStopped(Event, frozen=True, tag="decision.stopped.v1"):
    decision: str
    changes: tuple[Change, ...]


class DecisionMade(Event, frozen=True, tag="decision.made.v1"):
    decision: str
    action: str
    workflow: str | None = None


DecisionEvent = DecisionOpened | DecisionChecked | DecisionStopped | DecisionMade


class Decision(Struct, frozen=True):
    opened: DecisionOpened
    status: Status = "open"
    changes: tuple[Change, ...] = ()
    made: DecisionMade | None = None
    checked: int = 0
    """The position of the last check that it passed."""

    @property
    def watches(self) -> list[Watch]:
        return [replace(one, since=max(one.since, self.checked)) for one in self.opened.watches]

    def require_open(self) -> None:
        if self.status != "open":
            raise Conflict(f"Decision {self.opened.decision!r} is {self.status}, no longer open.")


def evolve(
    decisions: "HashTrieMap[str, Decision]", event: DecisionEvent, position: int
) -> "HashTrieMap[str, Decision]":
    match event:
        case DecisionOpened(id, fallback_of=first):
            if first is None:
                return decisions.insert(id, Decision(opened=event))
            replaced = decisions.insert(first, replace(decisions[first], status="replaced"))
            return replaced.insert(id, Decision(opened=event, checked=decisions[first].checked))
        case DecisionChecked(id):
            return decisions.insert(id, replace(decisions[id], checked=position))
        case DecisionStopped(id, changes):
            return decisions.insert(id, replace(decisions[id], status="stopped", changes=changes))
        case DecisionMade(id):
            return decisions.insert(id, replace(decisions[id], status="made", made=event))
        case _:
            assert_never(event)
