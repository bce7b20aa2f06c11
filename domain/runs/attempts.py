"""Deciding the start, renewal and end of an attempt: one dispatch of a participant."""

from datetime import datetime

from domain.errors import NotFound
from domain.identity import short_id
from domain.runs.events import AttemptEnded, AttemptRenewed, AttemptStarted
from domain.runs.run import Run


def start(
    run: Run, *, agent: str, role: str, lease_seconds: int, position: int, now: datetime
) -> list[AttemptStarted]:
    run.require_live(now)
    id = f"att-{short_id(run.id, position, length=10)}"
    return [AttemptStarted(attempt=id, agent=agent, role=role, lease_seconds=lease_seconds)]


def renew(run: Run, id: str, now: datetime) -> list[AttemptRenewed]:
    """A lease that has run out cannot be renewed."""
    run.require_live(now)
    if not run.has_attempt(id, now):
        raise NotFound("live attempt", id)
    return [AttemptRenewed(id)]


def end(run: Run, id: str) -> list[AttemptEnded]:
    return [AttemptEnded(id)] if id in run.attempts else []
