"""One station working on one card."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from domain import decision
from domain import run_events as events
from domain.errors import Conflict, Invalid
from domain.log import Decider, Recorded
from domain.run_events import MapPin, RunEnded, RunEvent, RunPinned, RunStarted
from domain.watch import Change, Watch

RERANK = "rerank"
"""The purpose of the one input that Satchel prepares for itself."""
OWN_REASONS = ("superseded", "missing_knowledge", "lease_expired", "handed_off")
NAMED_CHANGES = 500
"""A verdict names at most this many changes, the earliest ones."""


class Lease(Struct, frozen=True):
    seconds: int
    renewed_at: datetime

    @property
    def expires_at(self) -> datetime:
        return self.renewed_at + timedelta(seconds=self.seconds)


class Attempt(Struct, frozen=True):
    agent: str
    role: str
    lease: Lease


class Usage(Struct, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0


class Run(Struct, frozen=True):
    id: str
    start: RunStarted
    started_at: datetime
    watches: tuple[Watch, ...]
    lease: Lease | None
    pinned: RunPinned | None = None
    newer_maps: tuple[MapPin, ...] = ()
    briefs: Mapping[tuple[str, str], events.Briefed] = {}
    """Each participant's latest."""
    searched: Mapping[tuple[str, str], frozenset[events.Revision]] = {}
    """The sources that each participant's searches gave."""
    attempts: Mapping[str, Attempt] = {}
    """Those that have not been ended."""
    decisions: Mapping[str, decision.Decision] = {}
    rerank_asked_at: datetime | None = None
    reranked: events.Reranked | None = None
    usage: Usage = Usage()
    end: RunEnded | None = None

    def ending(self, now: datetime) -> RunEnded | None:
        """How it has ended by now. A lease runs out whether or not anybody records that."""
        if self.end is None and self.lease and self.lease.expires_at <= now:
            return RunEnded("expired", "lease_expired")
        return self.end

    @property
    def refs(self) -> events.Refs:
        return self.pinned.refs if self.pinned else self.start.refs

    def has_attempt(self, id: str, now: datetime) -> bool:
        """An attempt ends with its run, though a superseded one has its usage still to report."""
        attempt, end = self.attempts.get(id), self.ending(now)
        return bool(attempt and now < attempt.lease.expires_at and (end is None or end.changes))

    def require_live(self, now: datetime) -> None:
        if end := self.ending(now):
            raise Conflict(
                f"Run {self.id!r} has ended as {end.status} ({end.reason}). "
                "Start the card again for a new run."
            )


def evolve(run: Run | None, recorded: Recorded[RunEvent]) -> Run | None:
    event, time = recorded.event, recorded.time
    if isinstance(event, RunStarted):
        lease = Lease(event.lease_seconds, time) if event.lease_seconds else None
        return Run(recorded.subject, event, time, event.watches, lease)
    assert run
    if isinstance(event, decision.DecisionEvent):
        return replace(run, decisions=decision.evolve(run.decisions, event))
    match event:
        case RunPinned():
            return replace(run, pinned=event, newer_maps=())
        case events.NewerMapNoted():
            return replace(run, newer_maps=(*run.newer_maps, event.map))
        case events.WatchesAdded():
            return replace(run, watches=run.watches + event.watches)
        case events.Briefed():
            return replace(run, briefs={**run.briefs, (event.agent, event.role): event})
        case events.Checkpointed():
            return replace(run, lease=run.lease and Lease(run.lease.seconds, time))
        case events.UsageRecorded():
            return replace(run, usage=_added(run.usage, event))
        case events.AttemptStarted() | events.AttemptRenewed() | events.AttemptEnded():
            return replace(run, attempts=_attempts(run.attempts, event, time))
        case RunEnded():
            return replace(run, end=event)
        case events.InputPrepared() if event.purpose == RERANK:
            return replace(run, rerank_asked_at=time)
        case events.Reranked():
            return replace(run, reranked=event)
        case events.Searched(agent, role):
            sources = run.searched.get((agent, role), frozenset()).union(event.given.sources)
            return replace(run, searched={**run.searched, (agent, role): sources})
        case events.InputPrepared() | events.Published():
            return run
        case _:
            assert_never(event)


def _added(usage: Usage, more: events.UsageRecorded) -> Usage:
    return Usage(
        usage.input_tokens + more.input_tokens,
        usage.output_tokens + more.output_tokens,
        usage.cost_usd + (more.cost_usd or 0),
    )


def _attempts(
    attempts: Mapping[str, Attempt], event: events.AttemptEvent, time: datetime
) -> Mapping[str, Attempt]:
    match event:
        case events.AttemptStarted(id, agent, role, seconds):
            return {**attempts, id: Attempt(agent, role, Lease(seconds, time))}
        case events.AttemptRenewed(id):
            return {
                **attempts,
                id: replace(attempts[id], lease=Lease(attempts[id].lease.seconds, time)),
            }
        case events.AttemptEnded(id):
            return {other: attempt for other, attempt in attempts.items() if other != id}


RUN: Decider[Run | None, RunEvent] = Decider(None, evolve)


def stream(run: str) -> str:
    return f"run/{run}"


def claims(card: str, station: str) -> str:
    return f"claim/{card}/{station}"


def pins(run: Run, current: RunPinned, *, refresh: bool) -> RunPinned:
    """What the run reads now: what it first used, unless a refresh finds other maps."""
    if run.pinned is None or (refresh and run.pinned.maps != current.maps):
        return current
    return replace(run.pinned, refs=current.refs) if refresh else run.pinned


def pin(run: Run, used: RunPinned, current: tuple[MapPin, ...]) -> list[RunEvent]:
    """Keep what was used, and note each newer map once."""
    if used != run.pinned:
        return [used]
    known = (*used.maps, *run.newer_maps)
    return [events.NewerMapNoted(map) for map in current if map not in known]


def watch(run: Run, read: Iterable[Watch]) -> list[RunEvent]:
    """Watch what has been read, unless it is watched from as early already."""
    new = tuple(
        one
        for one in dict.fromkeys(read)
        if not any(
            (old.stream, old.fields) == (one.stream, one.fields) and old.since <= one.since
            for old in run.watches
        )
    )
    return [events.WatchesAdded(new)] if new else []


def named(changes: Sequence[Change]) -> tuple[tuple[Change, ...], int]:
    """Those that a verdict names, and how many more there are."""
    return tuple(changes[:NAMED_CHANGES]), len(changes[NAMED_CHANGES:])


def ended_by_caller(status: events.Ending, reason: str) -> RunEnded:
    if reason in OWN_REASONS:
        raise Invalid(f"The reason {reason!r} is one that only Satchel gives.")
    return RunEnded(status, reason)


def check(
    asked: events.Checkpointed, changes: Sequence[Change], denial: str | None
) -> list[RunEvent]:
    """The verdict of a checkpoint. Any change ends the run, and comes before any grant."""
    if changes:
        first, omitted = named(changes)
        ended = RunEnded("blocked", "superseded", first, omitted_changes=omitted)
        return [replace(asked, verdict="superseded"), ended]
    return [replace(asked, verdict="denied", reason=denial) if denial else asked]
