"""Searching sources and repository content."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import UNSET, Meta, Struct
from msgspec.structs import replace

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
from domain.knowledge.search import spelling
from domain.knowledge.search.finding import Hit, find
from domain.knowledge.search.highlights import Span
from domain.knowledge.search.query import asks_origin, parse
from domain.knowledge.search.showing import Shown
from domain.knowledge.threads import Neighbour, lineage
from domain.log.blob import Blobs, to_blob
from domain.maps.facts import Lines, MaybeCell, place_of
from domain.maps.passages import PAGE_BREAK
from domain.packs.block import Reader
from domain.packs.candidate import Candidate
from domain.packs.corpus import Address, Floats
from domain.runs import run
from domain.runs.checkpoints import Check
from domain.runs.events import Searched
from domain.runs.run import WORKER_ROLE
from domain.runs.selection import Choice
from domain.text import turns
from domain.text.secrets import mask
from projections.knowledge.pages import Knowledge
from projections.packs.corpus import IndexedCorpus
from projections.packs.scan import scan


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
    """Of a PDF, or the slide of a deck."""
    score: float
    text: str
    highlights: tuple[Span, ...]
    """Where the text has the query's words, in characters."""
    snippet: str
    before: str
    after: str
    lineage: tuple[Neighbour, ...]
    """Where its page came from, if the query asks that."""
    counterexamples: tuple[str, ...]
    """Where its page does not apply."""
    line: int | None = None
    """The line that matched best, counted as `lines` are. None if only its name matched."""
    time: str | None = None
    """In a transcript, when that line was said."""
    cell: MaybeCell = UNSET
    """Where the lines are in a notebook."""

    @property
    def label(self) -> str:
        """The name of a passage has its page, slide or time, if it has one."""
        if self.cell is not UNSET:
            return f"{place_of(self.path or '', self.lines, self.cell)} {self.name}"
        has_lines = not (self.page or self.time)
        lines = f":{self.lines[0]}-{self.lines[1]}" if self.lines and has_lines else ""
        return f"{self.path or self.source}{lines} {self.name}"

    @property
    def labelled_line(self) -> int | None:
        """The line that matched, counted as the label counts. A page or a time stands for it."""
        if self.page or self.time or not (self.line and self.lines):
            return None
        return self.line + (0 if self.cell is UNSET else self.cell.lines[0] - self.lines[0])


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
    corpus = IndexedCorpus(knowledge.views, session.blobs, session.fitted)
    return _search(knowledge, corpus, session.blobs, request)[1]


def _as_participant(context: Context, request: Search, who: Participant) -> Results:
    if context.caller.role not in (Role.ADMIN, Role.HARNESS, Role.ATTEMPT):
        raise Forbidden("Only a harness or an attempt can search within a run.")
    if request.as_of is not None:
        raise Invalid("A search within a run is recorded as it happens, so it takes no `as_of`.")
    session = reading(context, request)
    found = run_of(context, session, who.run)
    # An editor's user may search outside any run, and its working tree is ahead of the run's map.
    is_editors = bool(found.start.session and not context.caller.attempt)
    if request.repositories is not None or request.today or (request.refs and not is_editors):
        raise Invalid("A run has its own `repositories`, `refs` and `today`. Leave them out.")
    found.require_live(session.time)
    run_config = RunConfig.of(session, found)
    if not is_editors and (denial := run_config.tool_denial(grants.SEARCH_TOOL)):
        with writing(context, request) as locked:
            asked = Check("before_tool_call", tool=grants.SEARCH_TOOL)
            make_checkpoint(context, locked, run_of(context, locked, who.run), asked)
        raise Forbidden(f"Station {run_config.station_id!r} may not search ({denial}).")

    pins = found.pinned or run_config.current_pins(dict(found.refs))
    if request.refs:
        run_config.require_attached(request.refs)
        pins = replace(run_config.current_pins(request.refs), refs=())
    readable = Readable(run_config, who.agent, pins.maps, pins.date, not found.start.held_out)
    found_hits, results = _search(readable.knowledge, readable.corpus(), session.blobs, request)
    hits = tuple(hit.candidate for hit in found_hits)
    matched = {one.citation: one.line for one in results.results if one.line}
    choice = to_blob(Choice(hits, matched=matched))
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
        pinned = [] if found.pinned == pins or (found.pinned and not request.refs) else [pins]
        locked.append(run.stream(who.run), [*pinned, *run.watch(found, watches), searched])
    return results


def _search(
    knowledge: Knowledge, corpus: IndexedCorpus, blobs: Blobs, request: Search
) -> tuple[Sequence[Hit], Results]:
    size, query = len(corpus.nodes.shape), parse(request.query)
    if not size:
        return (), Results(())
    visible = ~np.isin(corpus.nodes.file, corpus.locate(knowledge.withdrawn))

    def scanned(texts: Sequence[str]) -> Floats:
        counts = np.concatenate([np.zeros(0), *(scan(blobs, texts, it) for it in knowledge.views)])
        return np.pad(counts, (0, size - len(counts)))  # added nodes come last, and are not read

    hits = find(corpus, query, request.limit, visible, corpus.lines, scanned)
    results = []
    for hit, shown in hits:
        page = knowledge.page_set.by_address.get(
            Address(hit.repository, hit.source or hit.path or "")
        )
        origins = lineage(knowledge.page_set, page) if page and asks_origin(request.query) else ()
        results.append(_result(hit, shown, page, origins, corpus.lines))
    return hits, Results(
        tuple(results), spelling.hint(corpus, request.query, visible, corpus.lines)
    )


def _result(
    hit: Candidate, shown: Shown, page: Page | None, origins: tuple[Neighbour, ...], read: Reader
) -> Result:
    assert hit.blob
    lines, first = read(hit.blob), shown.ranges[0][0]
    is_timed = hit.source and turns.is_transcript(hit.path)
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
        text=shown.text,
        highlights=tuple(shown.highlights),
        snippet=shown.snippet,
        before=shown.before,
        after=shown.after,
        line=shown.line,
        time=turns.time_of(lines[(shown.line or first) - 1]) if is_timed else None,
        lineage=origins,
        counterexamples=page.counterexamples if page else (),
    )
