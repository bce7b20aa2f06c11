"""The new text of the sources and notes that have changed under a session."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial

from msgspec.structs import replace

from application.core.session import Reading
from domain.entities.kind import Saved
from domain.entities.memory import MEMORY
from domain.entities.source import SOURCE
from domain.errors import Erased
from domain.log.blob import lines_of
from domain.packs.block import excerpt
from domain.packs.candidate import Subject, cite_passage
from domain.packs.query import Governing
from domain.runs.watch import Change
from projections.knowledge.pages import Knowledge
from projections.packs.subjects import describe_node

REASON = "changed since it was given"


def source_of(change: Change) -> str | None:
    kind, _, id = change.stream.partition("/")
    return id if kind == SOURCE.name else None


def note_of(change: Change) -> str | None:
    kind, _, id = "".join(change.fields[:1]).partition(":")
    return id if kind == MEMORY.name else None


def changed_pages(
    session: Reading, knowledge: Knowledge, changes: Sequence[Change], budget_bytes: int
) -> Iterator[Governing]:
    """Each source that may be read and still holds: whole or, if it is long, its new passages."""
    firsts = {id: one for one in reversed(changes) if (id := source_of(one))}
    for id, change in sorted(firsts.items()):
        for indexed in knowledge.views:
            if indexed.repository or (node := indexed.view.file_at(id)) is None:
                continue
            file = indexed.view.place_of(node)[0]
            facts = indexed.facts(file.facts)
            passages = [
                describe_node(None, file, facts, at, "page") for at in range(len(facts.parts))
            ]
            if not (passages and file.text):
                continue
            lines = facts.parts[0].lines[0], facts.parts[-1].lines[1]
            if len(excerpt(indexed.lines, file.text, lines).encode()) < budget_bytes / 2 / len(
                firsts
            ):
                name = facts.title or passages[0].name
                whole = replace(
                    passages[0], citation=cite_passage(None, id, 0), lines=lines, name=name
                )
                yield Governing((whole,), REASON)
            else:
                yield from _new_passages(session, change, passages)


def _new_passages(
    session: Reading, change: Change, passages: Iterable[Subject]
) -> Iterator[Governing]:
    earlier, before = session.at(change.position - 1).last(change.stream), ""
    if earlier and isinstance(earlier.event, Saved) and earlier.event.document:
        with suppress(Erased):
            before = "\n".join([*lines_of(session.blobs, earlier.event.document.text or ""), ""])
    read = cache(partial(lines_of, session.blobs))
    for one in passages:
        if one.blob and one.lines and excerpt(read, one.blob, one.lines) not in before:
            yield Governing((one,), REASON)
