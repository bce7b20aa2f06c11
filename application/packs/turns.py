"""Reading the text that a session's turn refers to."""

from typing import NamedTuple

from application.core.session import Reading
from application.packs.tasks import split_task
from domain.log.blob import Salted, from_blob
from domain.runs.selection import Turn
from domain.sessions.events import Paths
from domain.sessions.prompts import sought_by
from domain.text.paths import Purpose


class Wording(NamedTuple):
    title: str = ""
    description: str = ""
    sought: Purpose | None = None


def wording_of(session: Reading, turn: Turn) -> Wording:
    """A follow-up adds its words to the task that it follows, unless they only say what sort."""
    if not turn.prompts:
        return Wording()
    task, *follow_ups = (from_blob(session.blobs, one, Salted[str]).value for one in turn.prompts)
    title, description = split_task(task)
    sought = sought_by(follow_ups[-1]) if follow_ups else None
    of_subject = [one for one in follow_ups[:-1] if not sought_by(one)]
    latest = [] if sought else follow_ups[-1:]
    return Wording(" ".join([title, *latest]), "\n".join([description, *of_subject]), sought)


def edited_paths(session: Reading, turn: Turn) -> set[str]:
    edits = (from_blob(session.blobs, one, Salted[Paths]).value for one in turn.edits)
    return {path for one in edits for path in one.edited}
