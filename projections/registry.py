"""The one list of the read models that follow the log.

Catching up, rebuilding, auditing, lag and metrics all go by it.
"""

from collections.abc import Iterator
from typing import TypeVar, cast

from projections.core.pull import Feed, pull
from projections.sql.catalog import Catalog
from projections.sql.database import Database
from projections.sql.ledger import Ledger
from projections.sql.model import SqlModel
from projections.sql.run_history import RunHistory

M = TypeVar("M", bound=SqlModel)

READ_MODELS: tuple[type[SqlModel], ...] = (Catalog, RunHistory, Ledger)


class ReadModels:
    """One of each, in one database."""

    def __init__(self, feed: Feed, database: Database) -> None:
        self._feed = feed
        self._models = {kind: kind(feed, database) for kind in READ_MODELS}

    def __iter__(self) -> Iterator[SqlModel]:
        return iter(self._models.values())

    def __getitem__(self, kind: type[M]) -> M:
        return cast("M", self._models[kind])

    def catch_up(self, position: int) -> None:
        for model in self:
            pull(self._feed, model, position)
