"""Packing cases in a store of their own, so that nobody's history fills with trial runs."""

from pathlib import Path

from api.desk import Desk, open_checkout
from api.local import LocalClient
from api.settings import Settings
from api.wiring import wire
from application.evaluation import Case
from application.records import Pack
from domain.identity import DEFAULT
from domain.limits import Limits
from domain.log import Scope
from projections.corpus import IndexedCorpus
from projections.index import unobserved


class Trial:
    def __init__(self, home: Path, limits: Limits) -> None:
        self._settings = Settings(home.resolve(), limits=limits)
        self._services = wire(self._settings)
        self._desk = Desk(LocalClient(self._services), self._settings, DEFAULT, unobserved)

    def pack(self, repository: Path, case: Case, budget_bytes: int | None = None) -> Pack:
        """What `satchel pack --rev` gives at the case's commit. No later commit is read."""
        checkout = open_checkout(self._settings, repository, case.base_commit)
        return self._desk.pack(checkout, case.text, budget_bytes=budget_bytes)

    def corpus(self, pack: Pack) -> IndexedCorpus:
        """What a pack was chosen from."""
        scope = Scope(DEFAULT, DEFAULT)
        index = self._services.derived.of(scope).index
        maps = [index.map(scope, pin.repository, pin.version) for pin in pack.maps]
        return IndexedCorpus(maps, self._services.blobs(scope), index.word_vectors)
