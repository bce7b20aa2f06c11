"""What has happened since to anything that was read. The log alone is asked."""

from collections.abc import Sequence
from typing import NamedTuple

from application.core.session import Reading
from application.runs import earlier_runs, retirements
from application.runs.run_config import RunConfig
from domain.log.envelope import Recorded
from domain.runs import succession
from domain.runs.run import Run
from domain.runs.succession import PageWatch, SuccessionDeclared
from domain.runs.watch import Change, Watch, judge


class Review(NamedTuple):
    changes: list[Change]
    watches: list[Watch | PageWatch]
    """What the run must also watch if it goes on, since no later review reads these events."""


def review(session: Reading, run: Run) -> Review:
    """Reads only what has happened since the run's last checkpoint."""
    missed = earlier_runs.missed(session, run)
    watching = run.watches.adding(missed.watches)
    later = session.events(watching.by_stream, after=watching.checked)
    changes = judge(watching.of({one.stream for one in later}), later, run.id)

    declared: list[Recorded[SuccessionDeclared]] = missed.successions
    if watching.by_name:
        # Each follows its save, so one more position is read in case `as_of` is that of a save.
        until = session.position + 1
        declared += session.events([succession.STREAM], after=watching.checked, until=until)
    retired, watches = retirements.judge(RunConfig.of(session, run), watching, declared)
    # One save can be both an edit to a given page and the successor of another.
    by_position = {one.position: one for one in (*changes_in(session, watches), *retired, *changes)}
    return Review([by_position[at] for at in sorted(by_position)], [*missed.watches, *watches])


def changes_under(session: Reading, run: Run) -> list[Change]:
    return review(session, run).changes


def changes_in(session: Reading, watches: Sequence[Watch], run: str = "") -> list[Change]:
    since = min((watch.since for watch in watches), default=session.position)
    return judge(watches, session.events({watch.stream for watch in watches}, after=since), run)
