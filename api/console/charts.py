"""A report's days as stacked columns, each of which leads to its runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from application.history.totals import ENDINGS, Figures

HEIGHT = 100


class Block(NamedTuple):
    series: str
    amount: int
    top: float
    height: float


class Chart(NamedTuple):
    title: str
    totals: dict[str, int]
    """Of each series."""
    most: int
    columns: dict[str, list[Block]]
    """By day."""


def _outcomes(day: Figures) -> dict[str, int]:
    return {ending: day.outcomes.get(ending, 0) for ending in sorted(ENDINGS, key=_is_not_success)}


def _is_not_success(ending: str) -> bool:
    return ending != "completed"


def _coverage(day: Figures) -> dict[str, int]:
    files = day.coverage.files_edited
    return {"held": files.held, "missed": files.of - files.held}


_CHARTS: dict[str, Callable[[Figures], dict[str, int]]] = {
    "Runs": lambda day: {"started": day.runs},
    "Outcomes": _outcomes,
    "Tokens": lambda day: {"input": day.input_tokens, "output": day.output_tokens},
    "Edited files that a pack had held": _coverage,
}


def charts(days: Sequence[str], rows: Sequence[Figures], total: Figures) -> Iterator[Chart]:
    for title, series_of in _CHARTS.items():
        amounts = {row.group["day"]: series_of(row) for row in rows}
        most = max((sum(one.values()) for one in amounts.values()), default=0)
        columns = {day: list(_stacked(amounts.get(day, {}), most)) for day in days}
        yield Chart(title, series_of(total), most, columns)


def _stacked(amounts: Mapping[str, int], most: int) -> Iterator[Block]:
    top = float(HEIGHT)
    for series, amount in amounts.items():
        if amount:
            top -= (height := HEIGHT * amount / most)
            yield Block(series, amount, top, height)
