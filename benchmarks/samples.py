"""The signals of each case's candidates, kept so that a fit takes seconds."""

import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from application.packs.evaluation import Case
from application.packs.tasks import split_task
from domain.identity import short_id
from domain.packs.corpus import Address, Bools, Corpus, Floats, Ints, Shape
from domain.packs.query import Query
from domain.packs.signals.measure import measure
from domain.packs.task import read_task
from domain.text.paths import Purpose


class Sample(NamedTuple):
    """One row for each candidate in source code."""

    id: str
    repo: str
    language: str
    gold_files: int
    names: list[str]
    signals: Floats
    file_number: Ints
    """Numbered from zero."""
    in_gold_file: Bools
    is_gold: Bools


def take(corpus: Corpus, case: Case, today: datetime.date) -> Sample:
    nodes = corpus.nodes
    pool, signals, *_ = measure(corpus, Query(read_task(*split_task(case.text)), today))
    rows = np.flatnonzero(
        (nodes.purpose[pool] == Purpose.SOURCE) & (nodes.shape[pool] != Shape.TEST)
    )
    files, repository = nodes.file[pool[rows]], corpus.describe(0).repository
    gold_files = corpus.locate(Address(repository, path) for path in case.gold_files)
    gold = corpus.locate(Address(repository, one.replace(":", "::")) for one in case.gold_symbols)
    return Sample(
        id=case.id,
        repo=case.repo,
        language=case.language,
        gold_files=len(case.gold_files),
        names=[signal.name for signal in signals],
        signals=np.array([values[rows] for values in signals.values()]).T,
        file_number=np.unique(files, return_inverse=True)[1],
        in_gold_file=np.isin(files, gold_files),
        is_gold=np.isin(pool[rows], gold),
    )


def save(folder: Path, sample: Sample) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if len(sample.file_number):
        np.savez(folder / short_id(sample.id, length=16), allow_pickle=False, **sample._asdict())


def load(folder: Path) -> list[Sample]:
    def read(path: Path) -> Sample:
        with np.load(path) as arrays:
            described = (arrays[field].tolist() for field in Sample._fields[:5])
            return Sample(*described, *(arrays[field] for field in Sample._fields[5:]))

    return [read(path) for path in sorted(folder.glob("*.npz"))]
