"""Deciding a checkpoint, and the commands that make one before they take effect."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from domain.entities import grants
from domain.entities.card import Card, Handoff
from domain.errors import Invalid
from domain.identity import DEFAULT
from domain.runs import verdict
from domain.runs.config import Config
from domain.runs.events import Checkpointed, Ending, Offer, Published, RunEnded, RunEvent
from domain.runs.run import WORKER_ROLE, Run, stream, watch
from domain.runs.succession import PageWatch
from domain.runs.watch import Change, Watch

RESERVED_REASONS = ("superseded", "missing_knowledge", "lease_expired", "handed_off")
NAMED_TOOLS = 50
"""The most differing tools that a verdict names."""


class Check(Struct, frozen=True):
    """What a checkpoint is asked."""

    at: str
    tool: str | None = None
    action: str | None = None
    route: str | None = None
    """The workflow that a handoff is to."""
    offer: Offer | None = None


class Facts(Struct, frozen=True, kw_only=True):
    """What a command needs to know besides the run's own state."""

    config: Config
    changes: Sequence[Change] = ()
    """What has happened to anything that the run watches."""
    watches: Sequence[Watch | PageWatch] = ()
    """What the run must also watch if it goes on."""
    position: int
    """The end of the log."""
    actor: str
    time: datetime

    def own_change(self, run: Run, type: str, fields: tuple[str, ...]) -> Change:
        """A change that the request itself reports. It is placed at the log's next event."""
        return Change(
            stream=stream(run.id),
            type=type,
            fields=fields,
            position=self.position + 1,
            actor=self.actor,
            time=self.time,
        )

    def after(self, events: Sequence[RunEvent]) -> "Facts":
        """The facts once a checkpoint has recorded these events, and so dealt with the changes."""
        return replace(self, changes=(), watches=(), position=self.position + len(events))


def check(run: Run, asked: Check, facts: Facts) -> list[RunEvent]:
    """Any change ends the run, whatever is granted. A superseded run records nothing more."""
    if run.is_superseded:
        return []
    run.require_live(facts.time)
    changes, first_offer = list(facts.changes), None
    if offer := asked.offer:
        if (first := first_tools(run, offer)) is None:
            first_offer = offer
        elif differing := sorted(set(offer.tools) ^ set(first)):
            fields = ("tools", *differing[:NAMED_TOOLS])
            changes.append(facts.own_change(run, Checkpointed.type(), fields))

    standing = verdict.of_changes(changes)
    if standing.is_current:
        standing = replace(standing, denial=_denial(facts.config, asked))
    checked = Checkpointed(
        at=asked.at,
        verdict=standing.verdict,
        tool=asked.tool,
        action=asked.action,
        reason=standing.denial,
        first_offer=first_offer,
    )
    if standing.is_out_of_date:
        blocked = RunEnded(
            status="blocked",
            reason="superseded",
            changes=standing.changes,
            omitted_changes=standing.omitted_changes,
        )
        return [checked, blocked]
    return [*watch(run, facts.watches), checked]


def _denial(config: Config, asked: Check) -> str | None:
    granted = config.station.grants
    if asked.tool and (denial := config.tool_denial(asked.tool)):
        return denial
    if asked.action:
        return grants.action_denial(granted, asked.action, asked.at, asked.route)
    return None


def offer_of(agent: str, role: str, tools: Iterable[str] | None) -> Offer | None:
    return None if tools is None else Offer(agent, role, tuple(sorted(set(tools))))


def first_tools(run: Run, offer: Offer) -> tuple[str, ...] | None:
    """The tools that the participant started with, or None if this is its first report.

    The tools named at the start are the default participant's. With no crew, they are also those
    of any agent in the worker's role.
    """
    is_any_workers = bool(run.start.tools) and not run.start.crew
    if offer.role == WORKER_ROLE and (offer.agent == DEFAULT or is_any_workers):
        return run.start.tools
    return run.tools.get((offer.agent, offer.role))


def publish(run: Run, published: Published, facts: Facts) -> list[RunEvent]:
    return _if_current(
        run, Check(at=grants.BEFORE_PUBLISH, action=published.action), facts, published
    )


def finish(run: Run, status: Ending, reason: str, facts: Facts) -> list[RunEvent]:
    """End the run as asked, or as blocked if it is out of date. A repeat records nothing."""
    ended = _ended_by_caller(status, reason)
    return [] if run.end == ended else _if_current(run, Check(at="before_end"), facts, ended)


def cancel(run: Run, reason: str, now: datetime) -> list[RunEvent]:
    """End the run with no checkpoint, since no result of it will be used."""
    if run.end and run.end.status == "cancelled":
        return []
    run.require_live(now)
    return [_ended_by_caller("cancelled", reason)]


def hand_off(card: Card, workflow: str, note: Handoff) -> tuple[Card, RunEnded]:
    """The moved card and the end of its run, for a handoff whose checkpoint was current."""
    moved = replace(card, workflow=workflow, station=None, handoff=note)
    return moved, RunEnded(status="completed", reason="handed_off")


def _if_current(run: Run, asked: Check, facts: Facts, then: RunEvent) -> list[RunEvent]:
    events = check(run, asked, facts)
    return [*events, then] if verdict.after(run, events).is_current else events


def _ended_by_caller(status: Ending, reason: str) -> RunEnded:
    if reason in RESERVED_REASONS:
        raise Invalid(f"The reason {reason!r} is one that only Satchel gives.")
    return RunEnded(status=status, reason=reason)
