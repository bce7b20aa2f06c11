"""What the engine sends, and how its runs end beside those that were held out."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Literal, NamedTuple

from msgspec import Struct

from application.core.context import Context, Query
from application.core.session import Reading, reading
from application.runs.expiry import lapsed
from domain.entities.configuration import FACTORY, SWITCHES, Switches
from domain.errors import NotFound
from domain.history import estimates
from domain.history.estimates import Estimate, Tally
from domain.identity import Id
from domain.runs import holdout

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
    """Always false: every run is counted."""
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
    """Compare the runs that could have fallen in either group, by their last packs."""
    session = reading(context, request)
    if request.factory and not session.last(FACTORY.stream(request.factory)):
        raise NotFound("factory", request.factory)
    rows, expired = session.ledger.trials(request.factory), lapsed(session)
    percent_at = cache(partial(_holdout_percents, session))
    runs = [
        _Run(
            factory=factory,
            holdout_percent=percent_at(factory)(position),
            held_out=sort == "held_out",
            status="expired" if id in expired else status,
            sent_bytes=sent_bytes,
            estimated_bytes=whole_bytes,
            tokens=tokens,
        )
        for id, position, factory, sort, status, packs, sent_bytes, whole_bytes, tokens in rows
        if packs and sort != "crew"
    ]
    compared = [run for run in runs if run.is_comparable]
    strata = _strata(compared)
    gap = estimates.stratified_difference(strata)
    settled = min(sum(pair[side].total for pair in strata) for side in (0, 1))
    return Savings(
        engine=_group([run for run in compared if not run.held_out]),
        holdout=_group([run for run in compared if run.held_out]),
        completion_difference=gap,
        finding=_finding(gap, settled),
        crew_runs=sum(row[3] == "crew" for row in rows),
        has_older_runs=False,
        not_compared=_group([run for run in runs if not run.is_comparable]),
    )


def _holdout_percents(session: Reading, factory: str) -> Callable[[int], int]:
    """Gives the share that a factory held out at any position."""
    positions = [one.position for one in session.stream(SWITCHES.stream(factory))]
    switches = [None, *(session.at(one).find(SWITCHES, factory) for one in positions)]
    return lambda at: (switches[bisect_right(positions, at)] or Switches()).holdout_percent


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
