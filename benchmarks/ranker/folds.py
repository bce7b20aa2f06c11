"""Dividing the mapped cases by repository, and working through them on every core."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from application.packs.evaluation import Case
from benchmarks.cases import read_cases
from benchmarks.ranker.maps import Maps, is_mapped
from domain.packs.models import Models

T = TypeVar("T")

FOLDS = 4
NONE_HELD_OUT = FOLDS
"""The number of the models that are fitted to every fold."""
USUAL_CASES = 30


class Folds:
    """They are of about the same size, and no repository is in two."""

    def __init__(self, cases: Path, clones: Path, stores: Path) -> None:
        self._clones, self._stores = clones, stores
        self.cases = [case for case in read_cases(cases) if is_mapped(stores, case)]
        self._sizes = Counter(case.repo.lower() for case in self.cases)
        self._of_repository: dict[str, int] = {}
        totals = [0] * FOLDS
        for repo, count in self._sizes.most_common():
            self._of_repository[repo] = smallest = totals.index(min(totals))
            totals[smallest] += count

    def of(self, case: Case) -> int:
        return self._of_repository[case.repo.lower()]

    def importance(self, case: Case) -> float:
        """A repository with many cases must not decide for all."""
        return min(1, USUAL_CASES / self._sizes[case.repo.lower()]) ** 0.5

    def each(
        self, work: Callable[[Maps, Case, Models], Iterable[T]], models: Sequence[Models]
    ) -> list[tuple[Case, T]]:
        """Whatever `work` gives for each case, with the models that its fold was held out of."""
        groups = defaultdict(list)
        for case in self.cases:
            groups[case.repo.lower()].append(case)
        jobs = sorted(groups.values(), key=len, reverse=True)
        held_out = [models[self.of(cases[0])] for cases in jobs]
        with ProcessPoolExecutor(os.cpu_count()) as pool:
            done = pool.map(
                partial(_of_repository, work, self._clones, self._stores), jobs, held_out
            )
            return [pair for pairs in done for pair in pairs]

    def save(self, models: Sequence[Models]) -> None:
        (self._stores / "models.json").write_bytes(msgspec.json.encode(models))

    def load(self) -> list[Models]:
        return msgspec.json.decode((self._stores / "models.json").read_bytes(), type=list[Models])


def _of_repository(
    work: Callable[[Maps, Case, Models], Iterable[T]],
    clones: Path,
    stores: Path,
    cases: Sequence[Case],
    models: Models,
) -> list[tuple[Case, T]]:
    maps = Maps(clones, stores, cases[0].repo)
    return [(case, result) for case in cases for result in work(maps, case, models)]
