"""What has happened since to anything that was read. The log alone is asked."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from application import earlier_runs, retirements
from application.setting import Setting
from application.workspace import Reading
from domain import succession
from domain.log import Recorded
from domain.run import Run
from domain.succession import PageWatch, SuccessionDeclared
from domain.watch import Change, Watch, judge

STREAMS_PER_QUERY = 500


class Review(NamedTuple):
    changes: list[Change]
    watches: list[Watch | PageWatch]
    """What the run must also watch if it goes on, since no later review reads these events."""


def review(workspace: Reading, run: Run) -> Review:
    """Reads only what has happened since the run's last checkpoint."""
    missed = earlier_runs.missed(workspace, run)
    watching = run.watches.adding(missed.watches)
    later = _events(workspace, watching.by_stream, watching.checked)
    changes = judge(watching.of({one.stream for one in later}), later, run.id)

    declared: list[Recorded[SuccessionDeclared]] = missed.successions
    if watching.by_name:
        # Each follows its save, so one more position is read in case `as_of` is that of a save.
        span = watching.checked, workspace.position + 1
        declared += workspace.services.log.between(workspace.scope, [succession.STREAM], *span)
    retired, watches = retirements.judge(Setting.of(workspace, run), watching, declared)
    # One save can be both an edit to a given page and the successor of another.
    by_position = {
        one.position: one for one in (*changes_in(workspace, watches), *retired, *changes)
    }
    return Review([by_position[at] for at in sorted(by_position)], [*missed.watches, *watches])


def changes_under(workspace: Reading, run: Run) -> list[Change]:
    return review(workspace, run).changes


def changes_in(workspace: Reading, watches: Sequence[Watch], run: str = "") -> list[Change]:
    since = min((watch.since for watch in watches), default=workspace.position)
    return judge(watches, _events(workspace, {watch.stream for watch in watches}, since), run)


def _events(workspace: Reading, streams: Collection[str], after: int) -> list[Recorded[Any]]:
    """The streams' later events. With very many streams, the log's end may be less to read."""
    log, (scope, until) = workspace.services.log, workspace.at
    if len(streams) > max(STREAMS_PER_QUERY, until - after):
        end = log.after(after, until - after)
        return [one for one in end if one.scope == scope and one.stream in streams]
    names, events = list(streams), list[Recorded[Any]]()
    for start in range(0, len(names), STREAMS_PER_QUERY):
        events += log.between(scope, names[start : start + STREAMS_PER_QUERY], after, until)
    return sorted(events, key=lambda one: one.position)
