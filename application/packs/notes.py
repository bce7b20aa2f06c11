"""The approved memory that is in a run's scope, and how a pack shows a note."""

from collections.abc import Callable

from application.runs.run_config import RunConfig
from domain.entities import memory
from domain.entities.memory import MEMORY, Memory
from domain.identity import Hash
from domain.packs.candidate import Subject, cite_node
from domain.packs.query import Governing
from projections.sql.catalog import Entry, Filter


def in_scope(config: RunConfig) -> list[tuple[Entry, Memory]]:
    """The widest scope first, and within it in the order of their approval."""
    session = config.session
    approved = {entry.id: entry for entry in session.entries(MEMORY, Filter(category="approved"))}
    if not approved:
        return []
    streams = (memory.stream(*scope) for scope in config.memory_scopes)
    ids = [id for stream in streams for id in session.load(memory.IN_FORCE, stream)]
    return session.bodies(MEMORY, [approved[id] for id in ids if id in approved])


def as_governing(id: str, note: Memory, generate: Callable[[str], Hash]) -> Governing:
    text = f"Approved for this {note.scope}: {note.text.strip()}"
    subject = Subject(
        citation=cite_node(None, MEMORY.stream(id)),
        kind=MEMORY.name,
        repository=None,
        path=None,
        name=id,
        lines=(1, text.count("\n") + 1),
        blob=generate(text),
    )
    return Governing((subject,), f"approved memory of the {note.scope}")
