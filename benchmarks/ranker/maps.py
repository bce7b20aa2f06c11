"""Mapping the cases' commits once, into a store for each repository, so that a fit is quick."""

import time
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from api.checkouts.client import open_checkout
from api.checkouts.trial import wire_trial
from api.cli.output import remark
from api.settings import Settings
from application.packs import selections, tasks
from application.packs.evaluation import Case
from application.packs.stored import Pack
from benchmarks.cases import clone_of, oldest_first, read_cases
from domain.identity import DEFAULT
from domain.limits import MIB, Limits
from domain.log.envelope import Scope
from domain.packs.models import Models
from domain.runs.events import MapPin
from projections.packs.corpus import IndexedCorpus

_SCOPE = Scope(DEFAULT, DEFAULT)
_LIMITS = Limits(cache_bytes=20_000 * MIB, warm_bytes=200 * MIB)


def main(
    cases: Annotated[Path, typer.Argument(exists=True, help="One case a line, as JSON.")],
    clones: Annotated[Path, typer.Argument(help="Holds a clone `owner__name` of each repository.")],
    stores: Annotated[Path, typer.Argument(help="Where to keep the maps. A run resumes from it.")],
    seconds: Annotated[float, typer.Option(help="The most to spend on one repository.")] = 3600,
) -> None:
    for repo, group in groupby(oldest_first(read_cases(cases), clones), lambda case: case.repo):
        maps, deadline = Maps(clones, stores, repo), time.monotonic() + seconds
        for case in group:
            if not is_mapped(stores, case) and time.monotonic() < deadline:
                maps.add(case)
                remark(f"{case.id}: mapped")


def is_mapped(stores: Path, case: Case) -> bool:
    return _pin_file(stores, case).exists()


class Maps:
    """Of one repository."""

    def __init__(self, clones: Path, stores: Path, repo: str) -> None:
        self._clones, self._stores = clones, stores
        self._settings = Settings(_home(stores, repo), limits=_LIMITS)
        self._trial = wire_trial(self._settings)
        self._index = self._trial.services.workspace_models.of(_SCOPE).index

    def add(self, case: Case) -> None:
        clone = clone_of(self._clones, case)
        pin = self._trial.client.map(open_checkout(self._settings, clone.folder, case.base_commit))
        (file := _pin_file(self._stores, case)).parent.mkdir(exist_ok=True)
        file.write_bytes(msgspec.json.encode([pin.repository, pin.version]))

    def corpus(self, case: Case, models: Models) -> IndexedCorpus:
        pin = self._pin(case)
        indexed = self._index.map(_SCOPE, pin.repository, pin.version)
        fitted = self._index.fitted._replace(models=models)
        return IndexedCorpus([indexed], self._trial.services.blobs(_SCOPE), fitted)

    def today(self, case: Case) -> date:
        folder = clone_of(self._clones, case).folder
        return open_checkout(self._settings, folder, case.base_commit).commit_date()

    def pack(self, case: Case, task: str, models: Models, budget_bytes: int) -> Pack:
        """What `satchel pack --rev` would give, if it came with these models."""
        self._index.fitted = self._index.fitted._replace(models=models)
        pin, call = self._pin(case), self._trial.client.call
        opening = tasks.OpenTask(repository=pin.repository, worktree="cases", task=task)
        request = selections.Select(
            run=call(tasks.open_task, opening).id,
            refresh=True,
            refs={pin.repository: pin.version},
            budget_bytes=budget_bytes,
            today=self.today(case),
        )
        return call(selections.select, request)

    def _pin(self, case: Case) -> MapPin:
        return MapPin(*msgspec.json.decode(_pin_file(self._stores, case).read_bytes()))


def _home(stores: Path, repo: str) -> Path:
    return stores.resolve() / repo.lower().replace("/", "__")


def _pin_file(stores: Path, case: Case) -> Path:
    return _home(stores, case.repo) / "pins" / case.base_commit


if __name__ == "__main__":
    typer.run(main)
