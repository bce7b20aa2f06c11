"""Opening a place as it is now, where `citations` opens what a run was given."""

import re

from msgspec import Struct

from application.core.context import Context
from application.core.session import reading
from application.knowledge.scope import Consult, knowledge_of
from application.maps.opening import Named
from domain.errors import NotFound
from domain.identity import short_id
from domain.maps.facts import Lines
from domain.packs.block import excerpt
from domain.packs.candidate import Subject
from domain.packs.corpus import Address
from domain.places.place import subject_at
from projections.knowledge.pages import Knowledge
from projections.packs.corpus import IndexedCorpus
from projections.packs.subjects import describe_node

MOST_LINES = 400

_CITATION = re.compile(r"K([a-z2-7]{8}):L?\d+")


class OpenPlace(Consult, frozen=True):
    place: Named
    """`path`, `path:line`, `path:first-last`, a symbol's name, or a search result's citation."""


class Place(Struct, frozen=True):
    repository: str | None
    path: str | None
    source: str | None
    name: str
    lines: Lines
    text: str
    omitted_lines: int
    """Those that follow, in a place too long to give at once."""


def open_place(context: Context, request: OpenPlace) -> Place:
    """Give the text at a path and lines, or of a symbol. It is not recorded."""
    context.services.limits.check("query_characters", "The place", len(request.place))
    session, typed = reading(context, request), request.place.strip()
    knowledge = knowledge_of(session, request)
    corpus = IndexedCorpus(knowledge.map_views, session.blobs, session.fitted)
    if not knowledge.views:
        raise NotFound("map or source with", typed)
    subject = _cited(knowledge, typed) if _CITATION.fullmatch(typed) else subject_at(corpus, typed)
    if Address(subject.repository, subject.path or "") in knowledge.withdrawn:
        raise NotFound("current page at", typed, "It has been superseded or withdrawn.")
    first, last = subject.lines or (1, 1)
    lines = first, min(last, first + MOST_LINES - 1)
    return Place(
        repository=subject.repository,
        path=subject.path,
        source=subject.source,
        name=subject.name,
        lines=lines,
        text=excerpt(corpus.lines, subject.blob, lines) if subject.blob else "",
        omitted_lines=last - lines[1],
    )


def _cited(knowledge: Knowledge, citation: str) -> Subject:
    for indexed in knowledge.views:
        for file in indexed.view.files:
            if citation.startswith(f"K{short_id(indexed.repository, file.path)}:"):
                facts = indexed.facts(file.facts)
                for at in range(len(facts.parts)):
                    subject = describe_node(indexed.repository, file, facts, at, "passage")
                    if subject.citation == citation:
                        return subject
    raise NotFound("pack, search result or present text with the citation", citation)
