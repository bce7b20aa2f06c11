"""Whether a run or a decision may go on. Every verdict and every `out_of_date` comes from here."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from domain.runs.events import Checkpointed, RunEnded, RunEvent, Verdict
from domain.runs.run import Run, portions
from domain.runs.watch import Change

NAMED_CHANGES = 500
"""A verdict names at most this many changes, the earliest ones."""


class Standing(Struct, frozen=True):
    """A verdict, with the reasons for it."""

    changes: tuple[Change, ...] = ()
    omitted_changes: int = 0
    denial: str | None = None

    @property
    def verdict(self) -> Verdict:
        return "superseded" if self.changes else "denied" if self.denial else "current"

    @property
    def is_current(self) -> bool:
        return self.verdict == "current"

    @property
    def is_out_of_date(self) -> bool:
        return self.verdict == "superseded"


def of_changes(changes: Sequence[Change]) -> Standing:
    """Name as many of the changes as fit in one event, and count the rest."""
    named = next(portions(changes[:NAMED_CHANGES]), ())
    return Standing(named, len(changes) - len(named))


def of_run(run: Run, changes: Sequence[Change], now: datetime) -> Standing:
    """What a checkpoint would find now or, if the run has ended, what the last one found."""
    end = run.ending(now)
    return _of_end(end) if end else of_changes(changes)


def of_decision(run: Run, changes: Sequence[Change]) -> Standing:
    """The changes that ended a decision's run, and then those found since, each named once."""
    ended_by = run.end.changes if run.end else ()
    return of_changes(tuple(dict.fromkeys((*ended_by, *changes))))


def after(run: Run, events: Sequence[RunEvent]) -> Standing:
    """The verdict that a checkpoint's events record. A superseded run keeps its own for good."""
    match events[-1] if events else run.end:
        case RunEnded() as end:
            return _of_end(end)
        case Checkpointed(reason=denial):
            return Standing(denial=denial)
        case _:
            return Standing()


def _of_end(end: RunEnded) -> Standing:
    return Standing(end.changes, end.omitted_changes)
