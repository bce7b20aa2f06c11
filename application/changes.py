"""What has happened since to anything that was read. The log alone is asked."""

from collections.abc import Sequence

from application.workspace import Reading
from domain.run import Run
from domain.watch import Change, Watch, judge


def changes_under(workspace: Reading, run: Run) -> list[Change]:
    return changes_in(workspace, run.watches, run.id)


def changes_in(workspace: Reading, watches: Sequence[Watch], run: str = "") -> list[Change]:
    streams, since = {w.stream for w in watches}, min(w.since for w in watches)
    later = workspace.services.log.between(workspace.scope, streams, since, workspace.position)
    return judge(watches, later, run)
