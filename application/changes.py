"""What has happened since to anything that was read. The log alone is asked."""

from collections.abc import Sequence

from application.context import Context
from application.participants import run_of
from application.workspace import Reading
from domain import erasure
from domain.card import CARD
from domain.errors import Gone
from domain.run import Run
from domain.watch import Change, Watch, judge


def changes_under(workspace: Reading, run: Run) -> list[Change]:
    return changes_in(workspace, run.watches, run.id)


def changes_in(workspace: Reading, watches: Sequence[Watch], run: str = "") -> list[Change]:
    streams, since = {w.stream for w in watches}, min(w.since for w in watches)
    later = workspace.services.log.between(workspace.scope, streams, since, workspace.position)
    return judge(watches, later, run)


def refuse_stale_retry(context: Context, then: Reading, run: str) -> None:
    """A retry is answered from the past, and must not hand out text that has been withdrawn."""
    if context.is_retry:
        now = Reading(context.aside(), then.scope.workspace)
        found = run_of(context, now, run)
        card = CARD.stream(found.start.card)  # an edit to it takes nothing back
        watches = [Watch(w.stream, w.since, ()) if w.stream == card else w for w in found.watches]
        changes = changes_in(now, [*watches, Watch(erasure.STREAM, then.position)], run)
        if later := [one for one in changes if one.position > then.position]:
            raise Gone(f"This request took effect, and its answer no longer holds: {later[0]}.")
