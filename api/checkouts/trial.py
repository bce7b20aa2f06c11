"""Packing cases in a store of their own, so that nobody's history fills with trial runs."""

from pathlib import Path

from api.checkouts.client import CheckoutClient, open_checkout
from api.clients.local import LocalClient
from api.settings import Settings
from api.wiring import wire
from application.packs.evaluation import Case
from application.packs.stored import Pack
from domain.identity import DEFAULT
from domain.limits import Limits
from domain.log.envelope import Scope
from projections.packs.corpus import IndexedCorpus
from projections.packs.index import unobserved


class Trial:
    def __init__(self, home: Path, limits: Limits) -> None:
        self._settings = Settings(home.resolve(), limits=limits)
        self._services = wire(self._settings)
        self._checkout_client = CheckoutClient(
            LocalClient(self._services), self._settings, DEFAULT, unobserved
        )

    def pack(self, repository: Path, case: Case, budget_bytes: int | None = None) -> Pack:
        """What `satchel pack --rev` gives at the case's commit. No later commit is read."""
        checkout = open_checkout(self._settings, repository, case.base_commit)
        return self._checkout_client.pack(checkout, case.text, budget_bytes=budget_bytes)

    def corpus(self, pack: Pack) -> IndexedCorpus:
        """What a pack was chosen from."""
        scope = Scope(DEFAULT, DEFAULT)
        index = self._services.workspace_models.of(scope).index
        maps = [index.map(scope, pin.repository, pin.version) for pin in pack.maps]
        return IndexedCorpus(maps, self._services.blobs(scope), index.word_vectors)
