"""Starting runs, and reading their history."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

from application.context import Context, Request
from application.workspace import Reading, reading, writing
from domain import run
from domain.card import CARD
from domain.errors import NotFound
from domain.identity import DEFAULT, Id, short_id
from domain.run import RUN, CardClaimed, RunStarted
from projections.run_history import SelectionRow

USAGE_SELECTIONS = 50


class StartRun(Request, frozen=True):
    card: Id


class Started(Struct, frozen=True):
    id: str
    position: int


def start_run(context: Context, request: StartRun) -> Started:
    """Start work on a card, unless it is under way already."""
    claims = run.claims(request.card, DEFAULT)
    with writing(context, request) as workspace:
        workspace.get(CARD, request.card)
        if claim := workspace.last(claims):
            return Started(claim.event.run, workspace.position)
        id = f"run-{short_id(claims, workspace.position, length=10)}"
        workspace.append(run.stream(id), [RunStarted(request.card, DEFAULT)])
        workspace.append(claims, [CardClaimed(id)])
    return Started(id, workspace.position)


class ListRuns(Request, frozen=True):
    limit: Annotated[int, Meta(ge=1)] = 20


class RunSummary(Struct, frozen=True):
    id: str
    card: str
    title: str
    workflow: str
    started_at: datetime
    selections: int


class Runs(Struct, frozen=True):
    runs: tuple[RunSummary, ...]
    more: bool


def list_runs(context: Context, request: ListRuns) -> Runs:
    """List runs, newest first."""
    workspace, history = reading(context, request), context.services.history
    rows = history.runs(*workspace.at, request.limit + 1)
    summaries = []
    for row in rows[: request.limit]:
        card, count = workspace.get(CARD, row.card), history.count_selections(*workspace.at, row.id)
        summaries.append(
            RunSummary(row.id, row.card, card.title, card.workflow, row.started_at, count)
        )
    return Runs(tuple(summaries), more=len(rows) > request.limit)


class GetContextUsage(Request, frozen=True):
    run: Id


class SelectionSummary(Struct, frozen=True):
    id: str
    agent: str
    role: str
    revision: int
    previous: str | None
    hash: str
    size_bytes: int
    included: dict[str, int]
    omitted: dict[str, int]
    position: int
    time: datetime


class ContextUsage(Struct, frozen=True):
    selections: tuple[SelectionSummary, ...]
    older: int


def get_context_usage(context: Context, request: GetContextUsage) -> ContextUsage:
    """List a run's latest selections, and count the older ones."""
    workspace, history = reading(context, request), context.services.history
    start_of(workspace, request.run)
    rows = history.selections(*workspace.at, request.run, USAGE_SELECTIONS)
    older = history.count_selections(*workspace.at, request.run) - len(rows)
    return ContextUsage(tuple(map(_summary, rows)), older)


def _summary(row: SelectionRow) -> SelectionSummary:
    event = row.event
    return SelectionSummary(
        *(event.id, event.agent, event.role, row.revision, row.previous, event.pack_hash),
        *(event.size_bytes, event.included, event.omitted, row.position, row.time),
    )


def start_of(workspace: Reading, id: str) -> RunStarted:
    if (start := workspace.load(RUN, run.stream(id)).start) is None:
        raise NotFound("run", id)
    return start
