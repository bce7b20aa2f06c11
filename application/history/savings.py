"""What the engine sends, and how its runs end beside those that were held out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from application.core.context import Context, Query
from application.core.session import Reading, reading
from application.runs.participants import run_of
from domain.entities.configuration import FACTORY, SWITCHES, Switches
from domain.errors import NotFound
from domain.history import estimates
from domain.history.estimates import Estimate, Tally
from domain.identity import Id
from domain.runs import holdout
from domain.runs.run import Run
from domain.runs.selection import SelectionRecorded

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
    """The engine's share less the holdout's, among runs of the same factory and holdout share."""
    finding: Finding
    crew_runs: int
    """These stay out of every group."""
    has_older_runs: bool
    not_compared: Group
    """The runs whose factory held out none of its cards, or all of them, when they started."""


class _Run(NamedTuple):
    factory: str
    holdout_percent: int
    """Its factory's, when it started."""
    held_out: bool
    status: str
    sent_bytes: int
    estimated_bytes: int
    tokens: int

    @property
    def is_comparable(self) -> bool:
        """Whether chance alone decided its group."""
        return 0 < self.holdout_percent < 100


_SETTLED = ("completed", "failed", "expired")


def get_savings(context: Context, request: GetSavings) -> Savings:
    """Compare the latest runs that could have fallen in either group, by their last packs."""
    session = reading(context, request)
    if request.factory and not session.last(FACTORY.stream(request.factory)):
        raise NotFound("factory", request.factory)
    starts, has_older_runs = _latest(session, request.factory)
    runs, crews = [], 0
    for id, position in starts.items():
        found = run_of(context, session, id)
        at_start = session.at(position)
        if found.start.crew:
            crews += 1
        elif measured := _measured(session, at_start, found):
            runs.append(measured)
    compared = [run for run in runs if run.is_comparable]
    strata = _strata(compared)
    gap = estimates.stratified_difference(strata)
    settled = min(sum(pair[side].total for pair in strata) for side in (0, 1))
    return Savings(
        engine=_group([run for run in compared if not run.held_out]),
        holdout=_group([run for run in compared if run.held_out]),
        completion_difference=gap,
        finding=_finding(gap, settled),
        crew_runs=crews,
        has_older_runs=has_older_runs,
        not_compared=_group([run for run in runs if not run.is_comparable]),
    )


def _latest(session: Reading, factory: str | None) -> tuple[dict[str, int], bool]:
    """The position at which each of the latest runs started, and whether any is left out.

    A factory with switches also gets a query of its own, so a busier one cannot crowd it out.
    """
    history, most = session.history, session.limits.page_rows
    rows = history.runs({"factory": factory}, most + 1)
    starts, has_older_runs = dict(rows[:most]), len(rows) > most
    if has_older_runs and not factory:
        for entry in session.entries(FACTORY):
            if session.last(SWITCHES.stream(entry.id)):
                starts.update(history.runs({"factory": entry.id}, most))
        has_older_runs = len(history.runs({}, len(starts) + 1)) > len(starts)
    return starts, has_older_runs


def _measured(session: Reading, at_start: Reading, run: Run) -> _Run | None:
    """The run's figures, or None if it was never given a pack."""
    rows = session.history.selections(run.id)
    events = (row.event for row in reversed(rows))
    packs = {(e.agent, e.role): e for e in events if isinstance(e, SelectionRecorded)}.values()
    if not packs:
        return None
    switches = at_start.find(SWITCHES, run.start.factory) or Switches()
    return _Run(
        factory=run.start.factory,
        holdout_percent=switches.holdout_percent,
        held_out=run.start.held_out,
        status=run.status(session.time),
        sent_bytes=sum(pack.size_bytes for pack in packs),
        estimated_bytes=sum(pack.whole_bytes for pack in packs),
        tokens=run.usage.input_tokens + run.usage.output_tokens,
    )


def _strata(runs: Sequence[_Run]) -> list[tuple[Tally, Tally]]:
    """The engine's completions and the holdout's, for each factory and share that has both."""
    completed: defaultdict[tuple[str, int], tuple[list[bool], list[bool]]]
    completed = defaultdict(lambda: ([], []))
    for run in runs:
        if run.status in _SETTLED:
            engine, held = completed[run.factory, run.holdout_percent]
            (held if run.held_out else engine).append(run.status == "completed")
    return [
        (Tally(sum(engine), len(engine)), Tally(sum(held), len(held)))
        for engine, held in completed.values()
        if engine and held
    ]


def _group(runs: Sequence[_Run]) -> Group:
    outcomes = Counter(run.status for run in runs)
    settled = [run for run in runs if run.status in _SETTLED]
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
