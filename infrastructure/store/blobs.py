"""Blobs, compressed, in the same database as the log."""

import zlib
from collections.abc import Collection, Iterable, Iterator

from domain.blob import Blob
from domain.errors import Unavailable
from domain.identity import Hash
from domain.log import Scope
from projections.sql import Database, Row, places

TABLE = """CREATE TABLE blobs (
    organization TEXT NOT NULL, workspace TEXT NOT NULL, hash TEXT NOT NULL, parent TEXT,
    body BYTEA,  -- zlib; NULL once erased, and the row stays so that it cannot come back
    PRIMARY KEY (organization, workspace, hash))"""

_BATCH = 500
_LEVEL = 3


class SqlBlobs:
    def __init__(self, database: Database, scope: Scope) -> None:
        self._database = database
        self._scope = scope

    def read(self, hashes: Collection[Hash]) -> dict[Hash, bytes]:
        rows = self._select("hash, body", hashes)
        return {hash: _decompress(hash, body) for hash, body in rows if body is not None}

    def missing(self, hashes: Collection[Hash]) -> list[Hash]:
        present = {hash for (hash,) in self._select("hash", hashes)}
        return [hash for hash in hashes if hash not in present]

    def write(self, blobs: Iterable[Blob]) -> None:
        rows = [(*self._scope, b.hash, b.parent, zlib.compress(b.data, _LEVEL)) for b in blobs]
        # Under the writer lock, so that two writers of the same blobs cannot deadlock.
        self._database.execute_many(
            "INSERT INTO blobs VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", rows
        )

    def _select(self, columns: str, hashes: Collection[Hash]) -> Iterator[Row]:
        wanted = list(hashes)
        for start in range(0, len(wanted), _BATCH):
            batch = wanted[start : start + _BATCH]
            yield from self._database.query(
                f"""SELECT {columns} FROM blobs
                WHERE organization = ? AND workspace = ? AND hash IN ({places(batch)})""",
                *self._scope,
                *batch,
            )


def _decompress(hash: Hash, body: bytes) -> bytes:
    try:
        return zlib.decompress(body)
    except zlib.error as error:
        raise Unavailable(f"Blob {hash} is damaged: {error}.") from error
