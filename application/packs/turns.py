"""Reading the text that a session's turn refers to."""

from application.core.session import Reading
from application.packs.tasks import split_task
from domain.log.blob import Salted, from_blob
from domain.runs.selection import Turn
from domain.sessions.events import Paths


def words_of(session: Reading, turn: Turn) -> tuple[str, str]:
    """A follow-up adds its words to the title of the task that it follows."""
    texts = [from_blob(session.blobs, one, Salted[str]).value for one in turn.prompts]
    if not texts:
        return "", ""
    title, description = split_task(texts[0])
    return " ".join([title, *texts[1:][-1:]]), "\n".join([description, *texts[1:-1]])


def edited_paths(session: Reading, turn: Turn) -> set[str]:
    edits = (from_blob(session.blobs, one, Salted[Paths]).value for one in turn.edits)
    return {path for one in edits for path in one.edited}
