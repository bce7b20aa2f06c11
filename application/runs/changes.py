"""Reading what has happened to anything that is watched, from the log and no read model."""

from collections.abc import Sequence
from typing import NamedTuple

from application.core.context import Context
from application.core.session import Reading
from application.runs import earlier_runs
from application.runs.run_config import RunConfig
from domain.log.envelope import Recorded
from domain.runs import succession, supersession
from domain.runs.checkpoints import Facts
from domain.runs.decision import Decision
from domain.runs.run import Run
from domain.runs.succession import PageWatch, SuccessionDeclared
from domain.runs.watch import Change, Watch, changes_in


class _Review(NamedTuple):
    changes: list[Change]
    watches: list[Watch | PageWatch]
    """What the run must also watch if it goes on, since no later review reads these events."""


def facts_of(context: Context, session: Reading, run: Run) -> Facts:
    """Everything that a checkpoint decides from. For a run that has ended, nothing is read."""
    changes, watches = _Review([], []) if run.ending(session.time) else _review(session, run)
    return Facts(
        config=RunConfig.of(session, run),
        changes=changes,
        watches=watches,
        position=session.position,
        actor=context.caller.subject,
        time=session.time,
    )


def changes_under(session: Reading, run: Run) -> list[Change]:
    return _review(session, run).changes


def changes_under_decision(session: Reading, run: Run, decision: Decision) -> list[Change]:
    return [*changes_under(session, run), *changes_to(session, decision.watches)]


def changes_to(session: Reading, watches: Sequence[Watch]) -> list[Change]:
    since = min((watch.since for watch in watches), default=session.position)
    return changes_in(session.events({watch.stream for watch in watches}, after=since), watches)


def _review(session: Reading, run: Run) -> _Review:
    """Reads only what has happened since the run's last checkpoint."""
    missed = earlier_runs.missed(session, run)
    watching = run.watches.adding(missed.watches)
    later = session.events(watching.by_stream, after=watching.checked)
    changes = changes_in(later, watching.of({one.stream for one in later}), run.id)

    declared: list[Recorded[SuccessionDeclared]] = missed.successions
    if watching.by_name:
        # Each follows its save, so one more position is read in case `as_of` is that of a save.
        until = session.position + 1
        declared += session.events([succession.STREAM], after=watching.checked, until=until)
    retired, watches = supersession.retirements(RunConfig.of(session, run), watching, declared)
    # One save can be both an edit to a given page and the successor of another.
    by_position = {one.position: one for one in (*changes_to(session, watches), *retired, *changes)}
    return _Review([by_position[at] for at in sorted(by_position)], [*missed.watches, *watches])
