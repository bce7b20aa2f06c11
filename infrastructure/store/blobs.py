"""Blobs, compressed, in the same database as the log."""

import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from application.core.ports import Kept
from domain.errors import Unavailable
from domain.identity import Hash
from domain.log.blob import Blob
from domain.log.envelope import Scope
from infrastructure.store.database import SqlDatabase
from projections.sql.database import Row

TABLE = "satchel_blobs"
COLUMNS = """
    organization TEXT NOT NULL, workspace TEXT NOT NULL, hash TEXT NOT NULL, parent TEXT,
    body BYTEA,  -- zlib; NULL once erased, and the row stays so that it cannot come back
    PRIMARY KEY (organization, workspace, hash)"""
INSERT = f"INSERT INTO {TABLE} VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"

_SCOPE = "organization = ? AND workspace = ?"
_BATCH = 500
_PAGE = 64
_LEVEL = 3
_SMALL_BYTES = 1024


class SqlBlobs:
    def __init__(self, database: SqlDatabase[Any], scope: Scope) -> None:
        self._database = database
        self._scope = scope

    def read(self, hashes: Collection[Hash]) -> dict[Hash, bytes]:
        bodies = self._look_up("body", hashes)
        return {hash: _decompress(hash, body) for hash, body in bodies if body is not None}

    def missing(self, hashes: Collection[Hash]) -> list[Hash]:
        return [hash for hash, is_present in self._look_up("1", hashes) if not is_present]

    def erased(self, hashes: Collection[Hash]) -> list[Hash]:
        return [hash for hash, is_erased in self._look_up("body IS NULL", hashes) if is_erased]

    def children(self, hashes: Collection[Hash]) -> dict[Hash, Hash]:
        statement = f"SELECT hash, parent FROM {TABLE} WHERE {_SCOPE} AND parent IS NOT NULL"
        rows = self._database.query(statement, *self._scope) if hashes else []
        parents = set(hashes)
        return {hash: parent for hash, parent in rows if parent in parents}

    def write(self, blobs: Iterable[Blob]) -> None:
        rows = [(*self._scope, b.hash, b.parent, _compress(b.data)) for b in blobs]
        # Under the writer lock, so that two writers of the same blobs cannot deadlock.
        self._database.defer(INSERT, *rows)

    def scan(self) -> Iterator[Kept]:
        statement = f"""SELECT hash, parent, body FROM {TABLE} WHERE {_SCOPE} AND hash > ?
            ORDER BY hash LIMIT {_PAGE}"""
        hash = ""
        while rows := self._database.query(statement, *self._scope, hash):
            for hash, parent, body in rows:
                try:
                    data = body and zlib.decompress(body)
                except (zlib.error, TypeError):
                    data = b"\0"  # whatever it was, it is not what the hash says
                yield Kept(hash, parent, data)

    def erase(self, hashes: Collection[Hash]) -> None:
        statement = f"""INSERT INTO {TABLE} VALUES (?, ?, ?, NULL, NULL)
            ON CONFLICT (organization, workspace, hash) DO UPDATE SET body = NULL"""
        self._each(statement, hashes)

    def free(self, hashes: Collection[Hash]) -> None:
        self._each(f"DELETE FROM {TABLE} WHERE {_SCOPE} AND hash = ? AND body IS NOT NULL", hashes)

    def rewrite(self, bodies: Mapping[Hash, bytes]) -> None:
        statement = f"UPDATE {TABLE} SET body = ? WHERE {_SCOPE} AND hash = ?"
        rows = ((_compress(data), *self._scope, hash) for hash, data in bodies.items())
        self._database.defer(statement, *rows)

    def scrub(self, *, wait: bool = True) -> None:
        self._database.scrub(wait=wait)

    def _each(self, statement: str, hashes: Collection[Hash]) -> None:
        self._database.defer(statement, *((*self._scope, hash) for hash in hashes))

    def _look_up(self, expression: str, hashes: Collection[Hash]) -> Iterator[Row]:
        """Each hash with the expression's value for its blob, or with None if there is no blob."""
        # A subquery for each hash always uses the whole key. Given an IN list, PostgreSQL reads
        # all the blobs of a workspace for which it has no statistics yet.
        wanted = list(dict.fromkeys(hashes))
        for start in range(0, len(wanted), _BATCH):
            batch = wanted[start : start + _BATCH]
            yield from self._database.query(
                f"""SELECT column1,
                (SELECT {expression} FROM {TABLE} WHERE {_SCOPE} AND hash = column1)
                FROM (VALUES {", ".join(["(?)"] * len(batch))}) AS wanted""",
                *self._scope,
                *batch,
            )


def _compress(data: bytes) -> bytes:
    """Setting up zlib's usual tables takes longer than compressing a small body does."""
    if len(data) > _SMALL_BYTES:
        return zlib.compress(data, _LEVEL)
    compressor = zlib.compressobj(_LEVEL, wbits=10, memLevel=2)
    return compressor.compress(data) + compressor.flush()


def _decompress(hash: Hash, body: bytes) -> bytes:
    try:
        return zlib.decompress(body)
    except zlib.error as error:
        raise Unavailable(f"Blob {hash} is damaged: {error}.") from error
