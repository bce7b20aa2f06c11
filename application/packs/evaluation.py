"""Judging packs against tasks whose answers are known."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from domain.packs.candidate import Candidate
from domain.packs.corpus import Corpus, Field
from domain.packs.exact import best
from domain.packs.task import Task
from domain.text.paths import Purpose

DEPTHS = (1, 3, 5, 10)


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


def depth(paths: Iterable[str | None], case: Case) -> int | None:
    """How many distinct paths must be read to have seen every file of the answer."""
    distinct = list(dict.fromkeys(filter(None, paths)))
    if not set(case.gold_files) <= set(distinct):
        return None
    return 1 + max(map(distinct.index, case.gold_files))


def accuracy(depths: Sequence[int | None]) -> dict[int, float]:
    """For each number of files read, the percentage of cases that it was enough for."""
    return {k: percentage([one is not None and one <= k for one in depths]) for k in DEPTHS}


def percentage(hits: Sequence[bool]) -> float:
    return round(100 * sum(hits) / max(len(hits), 1), 1)


def is_shown(symbol: str, items: Iterable[Candidate]) -> bool:
    """Whether the symbol's source is in the block, by itself or within what holds it."""
    whole = (f"{item.path}:{item.name}." for item in items if item.form == "source")
    return f"{symbol}.".startswith(tuple(whole))


def is_named(symbol: str, items: Sequence[Candidate]) -> bool:
    return is_shown(symbol, items) or any(f"{item.path}:{item.name}" == symbol for item in items)


def keyword_search(corpus: Corpus, task: Task) -> list[str | None]:
    """The source files that plain BM25 would offer, best first."""
    scores = corpus.match(Field.FILE_TEXT, task.text)
    found = np.flatnonzero((scores > 0) & (corpus.nodes.purpose == Purpose.SOURCE))
    return [corpus.describe(file).path for file in best(scores, found, max(DEPTHS)).tolist()]
