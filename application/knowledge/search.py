"""Searching sources and repository content."""

from typing import Annotated

import numpy as np
from msgspec import UNSET, Meta, Struct

from application.core.context import Context
from application.core.session import reading, writing
from application.knowledge.scope import Consult, knowledge_of
from application.runs.checkpoints import make_checkpoint
from application.runs.participants import Participant, participant, run_of
from application.runs.readable import Readable
from application.runs.run_config import RunConfig
from domain.access.token import Role
from domain.entities import grants
from domain.errors import Forbidden, Invalid
from domain.identity import DEFAULT, Id
from domain.knowledge.page import Page
from domain.knowledge.search import highlights, spelling
from domain.knowledge.search.finding import find
from domain.knowledge.search.query import Parsed, asks_origin, parse
from domain.knowledge.threads import Neighbour, lineage
from domain.log.blob import Blobs, to_blob
from domain.maps.facts import Lines, MaybeCell, place_of
from domain.maps.passages import PAGE_BREAK
from domain.packs.block import Reader, excerpt
from domain.packs.candidate import Candidate
from domain.packs.corpus import Address, Floats
from domain.runs import run
from domain.runs.checkpoints import Check
from domain.runs.events import Searched
from domain.runs.run import WORKER_ROLE
from domain.runs.selection import Choice
from domain.text.secrets import mask
from projections.knowledge.pages import Knowledge
from projections.packs.corpus import IndexedCorpus
from projections.packs.scan import scan

SURROUNDING_LINES = 3
SURROUNDING_CHARACTERS = 400


class Search(Consult, frozen=True):
    query: str
    limit: Annotated[int, Meta(ge=1, le=100)] = 10
    run: Id | None = None
    """Search as a participant of this run, which needs the grant and is recorded."""
    agent: Id = DEFAULT
    role: Id = WORKER_ROLE


class Result(Struct, frozen=True):
    citation: str
    kind: str
    repository: str | None
    path: str | None
    source: str | None
    name: str
    lines: Lines | None
    page: int | None
    score: float
    text: str
    highlights: tuple[highlights.Span, ...]
    """Where the text has the query's words, in characters."""
    snippet: str
    before: str
    after: str
    lineage: tuple[Neighbour, ...]
    """Where its page came from, if the query asks that."""
    counterexamples: tuple[str, ...]
    """Where its page does not apply."""
    cell: MaybeCell = UNSET
    """Where the lines are in a notebook."""

    @property
    def label(self) -> str:
        """The name of a passage on a page has that page's number."""
        if self.cell is not UNSET:
            return f"{place_of(self.path or '', self.lines, self.cell)} {self.name}"
        lines = f":{self.lines[0]}-{self.lines[1]}" if self.lines and not self.page else ""
        return f"{self.path or self.source}{lines} {self.name}"


class Results(Struct, frozen=True):
    results: tuple[Result, ...]
    hint: str | None = None
    """The query as it may have been meant, if one of its words is found nowhere."""


def search(context: Context, request: Search) -> Results:
    """Find passages and symbols among what the caller, or a run's participant, may read."""
    context.services.limits.check("query_characters", "The query", len(request.query))
    attempt = context.caller.attempt
    if id := request.run or (attempt.run if attempt else None):
        return _as_participant(
            context, request, participant(context, id, request.agent, request.role)
        )
    session = reading(context, request)
    knowledge = knowledge_of(session, request)
    corpus = IndexedCorpus(knowledge.views, session.blobs, session.word_vectors)
    return _search(knowledge, corpus, session.blobs, request)[1]


def _as_participant(context: Context, request: Search, who: Participant) -> Results:
    if context.caller.role not in (Role.ADMIN, Role.HARNESS, Role.ATTEMPT):
        raise Forbidden("Only a harness or an attempt can search within a run.")
    if request.as_of is not None:
        raise Invalid("A search within a run is recorded as it happens, so it takes no `as_of`.")
    if request.repositories is not None or request.refs or request.today:
        raise Invalid("A run has its own `repositories`, `refs` and `today`. Leave them out.")
    session = reading(context, request)
    found = run_of(context, session, who.run)
    found.require_live(session.time)
    run_config = RunConfig.of(session, found)
    if denial := run_config.tool_denial(grants.SEARCH_TOOL):
        with writing(context, request) as locked:
            asked = Check("before_tool_call", tool=grants.SEARCH_TOOL)
            make_checkpoint(context, locked, run_of(context, locked, who.run), asked)
        raise Forbidden(f"Station {run_config.station_id!r} may not search ({denial}).")

    pins = found.pinned or run_config.current_pins(dict(found.refs))
    readable = Readable(run_config, who.agent, pins.maps, pins.date, not found.start.held_out)
    hits, results = _search(readable.knowledge, readable.corpus(), session.blobs, request)
    choice = to_blob(Choice(hits))
    watches, given = list(readable.watches(hits)), readable.given(hits)
    with writing(context, request) as locked:
        found = run_of(context, locked, who.run)
        found.require_live(locked.time)
        locked.require_no_erasure_since(session.position)
        locked.blobs.write([choice])
        searched = Searched(
            agent=who.agent,
            role=who.role,
            query=locked.keep(mask(request.query)),
            choice=choice.hash,
            given=given,
        )
        pinned = [] if found.pinned else [pins]
        locked.append(run.stream(who.run), [*pinned, *run.watch(found, watches), searched])
    return results


def _search(
    knowledge: Knowledge, corpus: IndexedCorpus, blobs: Blobs, request: Search
) -> tuple[tuple[Candidate, ...], Results]:
    size, query = len(corpus.nodes.shape), parse(request.query)
    if not size:
        return (), Results(())
    visible = ~np.isin(corpus.nodes.file, corpus.locate(knowledge.withdrawn))

    def scanned(text: str) -> Floats:
        counts = np.concatenate([np.zeros(0), *(scan(blobs, text, one) for one in knowledge.views)])
        return np.pad(counts, (0, size - len(counts)))  # added nodes come last, and are not read

    hits = tuple(find(corpus, query, request.limit, visible, corpus.lines, scanned))
    results = []
    for hit in hits:
        page = knowledge.page_set.by_address.get(
            Address(hit.repository, hit.source or hit.path or "")
        )
        origins = lineage(knowledge.page_set, page) if page and asks_origin(request.query) else ()
        results.append(_result(hit, query, page, origins, corpus.lines))
    return hits, Results(
        tuple(results), spelling.hint(corpus, request.query, visible, corpus.lines)
    )


def _result(
    hit: Candidate, query: Parsed, page: Page | None, origins: tuple[Neighbour, ...], read: Reader
) -> Result:
    assert hit.blob
    assert hit.shown
    lines, (first, last) = read(hit.blob), hit.shown
    text = highlights.abridged(excerpt(read, hit.blob, hit.shown), query)
    marks = highlights.spans(text, query)
    before = "\n".join(lines[max(first - 1 - SURROUNDING_LINES, 0) : first - 1])
    after = "\n".join(lines[last : last + SURROUNDING_LINES])
    return Result(
        citation=hit.citation,
        kind=hit.kind,
        repository=hit.repository,
        path=hit.path,
        source=hit.source,
        name=hit.name,
        lines=hit.lines,
        cell=hit.cell,
        page=(lines[:first].count(PAGE_BREAK) or None) if hit.source else None,
        score=hit.score,
        text=text,
        highlights=tuple(marks),
        snippet=highlights.snippet(text, marks),
        before=before.strip("\n\f")[-SURROUNDING_CHARACTERS:],
        after=after.strip("\n\f")[:SURROUNDING_CHARACTERS],
        lineage=origins,
        counterexamples=page.counterexamples if page else (),
    )
