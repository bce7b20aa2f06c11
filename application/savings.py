"""What the engine sends, and how its runs end beside those that were held out."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from application.context import Context, Query
from application.participants import run_of
from application.workspace import reading
from domain import estimates, holdout
from domain.configuration import FACTORY
from domain.errors import NotFound
from domain.estimates import Estimate
from domain.identity import Id
from domain.selection import SelectionRecorded

Finding = Literal["too_few_runs", "no_clear_difference", "engine_better", "holdout_better"]

FINDINGS: dict[Finding, str] = {
    "too_few_runs": f"Too few runs to tell: each group needs {holdout.ENOUGH_RUNS} ended ones.",
    "no_clear_difference": "Neither group clearly completes more often.",
    "engine_better": "Runs served by the engine complete more often.",
    "holdout_better": "Runs held out from the engine complete more often.",
}


class GetSavings(Query, frozen=True):
    factory: Id | None = None


class Group(Struct, frozen=True):
    runs: int
    outcomes: dict[str, int]
    sent_bytes: int
    estimated_bytes: int
    """The whole of each file and source that a pack drew on, as an agent would have read them."""
    completion: Estimate | None
    """The share that completed, of those that completed, failed or expired."""
    tokens: Estimate | None
    """The mean of those same runs, among the ones that reported any."""


class Savings(Struct, frozen=True):
    engine: Group
    holdout: Group
    completion_difference: Estimate | None
    finding: Finding
    crew_runs: int
    """These stay out of both groups."""
    has_older_runs: bool


class _Run(NamedTuple):
    status: str
    sent_bytes: int
    estimated_bytes: int
    tokens: int


_SETTLED = ("completed", "failed", "expired")


def get_savings(context: Context, request: GetSavings) -> Savings:
    """Compare the latest runs that were given a pack, by the last pack of each participant."""
    workspace, history = reading(context, request), context.services.history
    if request.factory and not workspace.last(FACTORY.stream(request.factory)):
        raise NotFound("factory", request.factory)
    most = context.services.limits.page_rows
    rows = history.runs(*workspace.at, {"factory": request.factory}, most + 1)
    groups: dict[bool, list[_Run]] = {False: [], True: []}
    crews = 0
    for id, _ in rows[:most]:
        found = run_of(context, workspace, id)
        events = (row.event for row in reversed(history.selections(*workspace.at, id)))
        packs = {(e.agent, e.role): e for e in events if isinstance(e, SelectionRecorded)}.values()
        crews += found.start.crew
        if packs and not found.start.crew:
            end = found.ending(workspace.time)
            sizes = sum(one.size_bytes for one in packs), sum(one.whole_bytes for one in packs)
            tokens = found.usage.input_tokens + found.usage.output_tokens
            groups[found.start.held_out].append(
                _Run(end.status if end else "running", *sizes, tokens)
            )
    engine, held = map(_group, groups.values())
    gap = (
        engine.completion
        and held.completion
        and estimates.difference(engine.completion, held.completion)
    )
    settled = min(sum(one.outcomes.get(status, 0) for status in _SETTLED) for one in (engine, held))
    return Savings(engine, held, gap, _finding(gap, settled), crews, len(rows) > most)


def _group(runs: Sequence[_Run]) -> Group:
    outcomes, settled = (
        Counter(run.status for run in runs),
        [r for r in runs if r.status in _SETTLED],
    )
    return Group(
        runs=len(runs),
        outcomes=dict(sorted(outcomes.items())),
        sent_bytes=sum(run.sent_bytes for run in runs),
        estimated_bytes=sum(run.estimated_bytes for run in runs),
        completion=estimates.share(outcomes["completed"], len(settled)),
        tokens=estimates.mean([run.tokens for run in settled if run.tokens]),
    )


def _finding(gap: Estimate | None, settled: int) -> Finding:
    if gap is None or settled < holdout.ENOUGH_RUNS:
        return "too_few_runs"
    if gap.low <= 0 <= gap.high:
        return "no_clear_difference"
    return "engine_better" if gap.value > 0 else "holdout_better"
