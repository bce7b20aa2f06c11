"""Judging packs against tasks whose answers are known."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from domain.maps.facts import Lines
from domain.packs.candidate import Candidate
from domain.packs.corpus import Corpus, Field
from domain.packs.exact import best
from domain.packs.task import Task
from domain.text.paths import Purpose

DEPTHS = (1, 3, 5, 10)

Answer = Sequence[tuple[str, Lines | None]]
"""What any tool offered, best first: a path, and the lines of it that were shown, if any."""


class Case(Struct, frozen=True):
    """A task, the commit that it was set at, and what its fix changed."""

    id: str
    base_commit: str
    text: str
    gold_files: tuple[str, ...]
    gold_symbols: tuple[str, ...] = ()
    """Each is `path:Class.method`."""
    repo: str = ""
    language: str = ""
    gold_lines: dict[str, tuple[int, ...]] = {}
    """For each file, the changed lines at the base commit. An insertion marks the line before."""
    set: str = ""
    """The data set that the case is from."""
    model_written: bool = False
    """Whether a model wrote the text, knowing the answer."""


class Score(Struct, frozen=True):
    """How well one answer met its case."""

    first: bool
    """Whether the first file is a gold file."""
    top_5: float
    """The share of the gold files that are among the first five."""
    lines: float | None
    """The share of the gold lines that were shown. None if the case has none."""
    depth: int | None


class Measures(Struct, frozen=True):
    """Means over cases, as percentages."""

    first: float
    top_5: float
    lines: float | None
    """Over the cases that have gold lines. None if there are none."""
    accuracy: dict[int, float]


def answer_of(items: Iterable[Candidate]) -> Answer:
    return [(item.path, item.shown) for item in items if item.path]


def score(answer: Answer, case: Case) -> Score:
    files, gold = list(dict.fromkeys(path for path, _ in answer)), set(case.gold_files)
    shown = [
        any(path == file and lines and lines[0] <= line <= lines[1] for path, lines in answer)
        for file, changed in case.gold_lines.items()
        for line in changed
    ]
    return Score(
        first=bool(gold.intersection(files[:1])),
        top_5=len(gold.intersection(files[:5])) / len(gold),
        lines=sum(shown) / len(shown) if shown else None,
        depth=depth(files, case),
    )


def measures(scores: Sequence[Score]) -> Measures:
    lines = [one.lines for one in scores if one.lines is not None]
    return Measures(
        first=percentage([one.first for one in scores]),
        top_5=percentage([one.top_5 for one in scores]),
        lines=percentage(lines) if lines else None,
        accuracy=accuracy([one.depth for one in scores]),
    )


def depth(paths: Iterable[str | None], case: Case) -> int | None:
    """How many distinct paths must be read to have seen every file of the answer."""
    distinct = list(dict.fromkeys(filter(None, paths)))
    if not set(case.gold_files) <= set(distinct):
        return None
    return 1 + max(map(distinct.index, case.gold_files))


def accuracy(depths: Sequence[int | None]) -> dict[int, float]:
    """For each number of files read, the percentage of cases that it was enough for."""
    return {k: percentage([one is not None and one <= k for one in depths]) for k in DEPTHS}


def percentage(shares: Sequence[float]) -> float:
    return round(100 * sum(shares) / max(len(shares), 1), 1)


def keyword_search(corpus: Corpus, task: Task) -> Answer:
    """The source files that plain BM25 would offer, best first. It shows no lines."""
    scores = corpus.match(Field.FILE_TEXT, task.text)
    found = np.flatnonzero((scores > 0) & (corpus.nodes.purpose == Purpose.SOURCE))
    files = map(corpus.describe, best(scores, found, max(DEPTHS)).tolist())
    return [(file.path, None) for file in files if file.path]
