"""Deciding what is recorded of a model's input, and of what the call used."""

from collections.abc import Callable, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import asdict, replace

from domain.entities.configuration import SKILL
from domain.entities.memory import MEMORY
from domain.errors import Conflict
from domain.identity import Hash
from domain.runs import verdict
from domain.runs.config import Config
from domain.runs.events import InputPrepared, Revision, UsageRecorded
from domain.runs.run import Run, Searches
from domain.runs.selection import SelectionRecorded
from domain.runs.watch import Change

NAMED_NOTES = 500
"""A brief that was recorded with no limit on its notes can hold more."""


class Input(Struct, frozen=True, kw_only=True):
    """The fields of `InputPrepared` that come from the request."""

    agent: str
    role: str
    model: str
    purpose: str
    step: int
    request_hash: Hash
    size_bytes: int
    estimated_tokens: int
    instruction_version: str | None = None
    decision: str | None = None


def prepare(
    run: Run,
    asked: Input,
    config: Config,
    now: datetime,
    *,
    selection: SelectionRecorded | None,
    changes: Sequence[Change],
    may_see: Callable[[Change], bool],
) -> list[InputPrepared]:
    """Record an input with the revisions that it drew on.

    `selection` is the one whose block the input is proven to hold. `changes` are those under the
    decision that it asks for, if any, and a refusal names only one that the caller `may_see`.
    """
    run.require_live(now)
    brief = run.briefs.get((asked.agent, asked.role))
    held = [one for one in (brief.held if brief else ()) if one.kind in (MEMORY.name, SKILL.name)]
    if asked.decision:
        _require_current(run, asked.decision, changes, may_see)
        held = [one for one in held if one.kind != SKILL.name]
        held += _skill(config, run.decision(asked.decision).opened.worker)
    searches = run.searches.get((asked.agent, asked.role), Searches())
    sources = {*searches.latest, *(selection.given.revisions if selection else ())}
    omitted_sources = len(searches.every) - sum(one in searches.every for one in sources)
    prepared = InputPrepared(
        **asdict(asked),
        station_fingerprint=(brief or run.start).station_fingerprint,
        requirements_hash=(brief or run.start).requirements_hash,
        revisions=(*held[-NAMED_NOTES:], *sorted(sources)),
        selection=selection.id if selection else None,
        omitted_revisions=len(held[:-NAMED_NOTES]) + omitted_sources,
        omitted_notes=brief.omitted_notes if brief else 0,
    )
    return [prepared]


def record_usage(run: Run, usage: UsageRecorded) -> list[UsageRecorded]:
    """Usage is accepted however the run has ended, but not for a decision that it never had."""
    if usage.decision:
        run.decision(usage.decision)
    start = run.start
    return [replace(usage, station=start.station, workflow=start.workflow, factory=start.factory)]


def _require_current(
    run: Run, decision: str, changes: Sequence[Change], may_see: Callable[[Change], bool]
) -> None:
    run.decision(decision).require_open()
    if (standing := verdict.of_decision(run, changes)).is_out_of_date:
        seen = filter(may_see, standing.changes)
        cause = next(seen, "something has changed that this token may not read")
        raise Conflict(f"Decision {decision!r} is out of date: {cause}.")


def _skill(config: Config, worker: str) -> list[Revision]:
    skill = config.skill_of(worker)
    return [config.session.revision(SKILL, skill)] if skill else []
