"""Searching sources and repository content."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import asdict

from application.checkpoints import judge
from application.context import Context, Query
from application.readable import Readable, corpus_of, current_maps
from application.setting import WORKER_ROLE, Participant, Setting, participant, run_of
from application.workspace import reading, writing
from domain import grants, run, words
from domain.blob import to_blob
from domain.configuration import REPOSITORY
from domain.errors import Forbidden, Invalid
from domain.facts import Lines
from domain.identity import DEFAULT, Id
from domain.knowledge import COLLECTION
from domain.pack.block import excerpt
from domain.pack.candidate import Candidate
from domain.pack.corpus import Field
from domain.pack.exact import best
from domain.run_events import Checkpointed, Searched
from domain.secrets import mask
from domain.selection import Choice
from domain.token import Role
from projections.corpus import IndexedCorpus

RESULT_LINES = 60


class Search(Query, frozen=True):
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
    score: float
    text: str


class Results(Struct, frozen=True):
    results: tuple[Result, ...]


def search(context: Context, request: Search) -> Results:
    """Find passages and symbols among what the caller, or a run's participant, may read."""
    context.services.limits.check("query_characters", "The query", len(request.query))
    attempt = context.caller.attempt
    if id := request.run or (attempt.run if attempt else None):
        return _as_participant(
            context, request, participant(context, id, request.agent, request.role)
        )
    workspace = reading(context, request)
    maps = current_maps(workspace, (entry.id for entry in workspace.entries(REPOSITORY)), {})
    corpus = corpus_of(workspace, maps, sorted(entry.id for entry in workspace.entries(COLLECTION)))
    return _results(corpus, _find(corpus, request))


def _as_participant(context: Context, request: Search, who: Participant) -> Results:
    if context.caller.role not in (Role.ADMIN, Role.HARNESS, Role.ATTEMPT):
        raise Forbidden("Only a harness or an attempt can search within a run.")
    if request.as_of is not None:
        raise Invalid("A search within a run is recorded as it happens, so it takes no `as_of`.")
    workspace = reading(context, request)
    found = run_of(context, workspace, who.run)
    found.require_live(workspace.time)
    setting = Setting.of(workspace, found)
    if denial := grants.tool_denial(setting.station.grants, setting.policy, grants.SEARCH_TOOL):
        with writing(context, request) as locked:
            asked = Checkpointed("before_tool_call", "current", grants.SEARCH_TOOL)
            judge(locked, run_of(context, locked, who.run), asked)
        raise Forbidden(f"Station {setting.station_id!r} may not search ({denial}).")

    current = current_maps(workspace, setting.workflow.repositories, dict(found.start.refs))
    pins = run.pins(found, current, workspace.time.date(), refresh=False)
    readable = Readable(setting, who.agent, pins.maps)
    corpus = readable.corpus()
    hits = _find(corpus, request)
    choice, watches = (
        to_blob(Choice(hits, sources=readable.sources(hits))),
        list(readable.watches(hits)),
    )
    with writing(context, request) as locked:
        found = run_of(context, locked, who.run)
        found.require_live(locked.time)
        locked.blobs.write([choice])
        searched = Searched(
            who.agent, who.role, locked.keep(mask(request.query)), choice.hash, len(hits)
        )
        pinned = [] if found.pinned else [pins]
        locked.append(run.stream(who.run), [*pinned, *run.watch(found, watches), searched])
    return _results(corpus, hits)


def _find(corpus: IndexedCorpus, request: Search) -> tuple[Candidate, ...]:
    terms = dict.fromkeys(words.terms(request.query), 1.0)
    scores = corpus.match(Field.PART_TEXT, terms) + corpus.match(Field.PART_NAME, terms)
    hits = []
    for node in best(scores, np.flatnonzero(scores), request.limit).tolist():
        subject = corpus.describe(node)
        is_long = subject.lines and subject.lines[1] - subject.lines[0] >= RESULT_LINES
        hits.append(
            Candidate(
                **asdict(subject),
                score=round(float(scores[node]), 3),
                reason="matches the query",
                signals={},
                form="signature" if is_long and subject.signature else "source",
            )
        )
    return tuple(hits)


def _results(corpus: IndexedCorpus, hits: tuple[Candidate, ...]) -> Results:
    return Results(
        tuple(
            Result(
                *(hit.citation, hit.kind, hit.repository, hit.path, hit.source, hit.name),
                *(hit.lines, hit.score),
                text=excerpt(corpus.lines, hit.blob, hit.shown) if hit.blob and hit.shown else "",
            )
            for hit in hits
        )
    )
