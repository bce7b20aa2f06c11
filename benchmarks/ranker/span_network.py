"""Examples of which spans of a changed file hold its changed lines."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from application.packs.evaluation import Case
from application.packs.tasks import split_task
from benchmarks.ranker.maps import Maps
from benchmarks.ranker.signal_weights import gold_files, wordings
from benchmarks.ranker.training import Group
from domain.packs import weights as w
from domain.packs.excerpts import likelihood
from domain.packs.excerpts.offer import prospects
from domain.packs.excerpts.sheet import sheet_of
from domain.packs.models import Models
from domain.packs.query import Query
from domain.packs.ranking import rank
from domain.packs.task import read_task


class Example(NamedTuple):
    names: list[str]
    group: Group


def examples(maps: Maps, case: Case, models: Models) -> Iterator[Example]:
    """One for each changed file that a pack could excerpt. It counts by its share of the fix."""
    if not (all_lines := sum(map(len, case.gold_lines.values()))):
        return
    corpus, today = maps.corpus(case, models), maps.today(case)
    gold = gold_files(corpus, case)
    for text, importance in wordings(case):
        task = read_task(*split_task(text))
        ranking = rank(corpus, Query(task, today), w.BUDGET_BYTES)
        if not (found := [one for one in prospects(corpus, ranking.matched) if gold.get(one.file)]):
            continue
        sheet = sheet_of(corpus, [one.file for one in found])
        chances = np.array([one.chance for one in found])[sheet.file]
        features = likelihood.features(corpus, task, ranking, sheet, chances)
        rows = np.array(list(features.values()), np.float16).T
        for at, (file, *_) in enumerate(found):
            lines = np.bincount(sheet.holding(file, gold[file]), minlength=len(rows))
            own = sheet.file == at
            yield Example(list(features), Group(rows[own], importance * lines[own] / all_lines))
