"""Idempotency keys, which are kept for good, and their answers, which are not."""

import zlib
from datetime import datetime

from application.core.ports import UsedKey
from domain.identity import Hash
from domain.log.envelope import Scope
from projections.sql.database import Database

TABLE, ANSWERS = "satchel_keys", "satchel_answers"
COLUMNS = "key TEXT PRIMARY KEY, request TEXT NOT NULL, position BIGINT NOT NULL"
ANSWER_COLUMNS = """key TEXT PRIMARY KEY, organization TEXT NOT NULL, workspace TEXT NOT NULL,
    seconds BIGINT NOT NULL, body BYTEA NOT NULL"""
INDEXES = (
    f"CREATE INDEX {ANSWERS}_age ON {ANSWERS} (seconds)",
    f"CREATE INDEX {ANSWERS}_scope ON {ANSWERS} (organization, workspace)",
)
INSERT = f"INSERT INTO {TABLE} VALUES (?, ?, ?) ON CONFLICT DO NOTHING"

KEPT_SECONDS = 7 * 24 * 3600
_OUT_OF_DATE = "seconds < ? OR seconds > ?"
"""An answer from a clock that was far ahead must not be kept until that time comes."""
_REMOVED_AT_ONCE = 1000


class SqlKeys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, key: Hash, now: datetime) -> UsedKey | None:
        rows = self._database.query(
            f"""SELECT request, position,
            (SELECT body FROM {ANSWERS} WHERE key = ? AND NOT ({_OUT_OF_DATE}))
            FROM {TABLE} WHERE key = ?""",
            key,
            *_around(now),
            key,
        )
        for request, position, body in rows:
            return UsedKey(request, position, body and zlib.decompress(body))
        return None

    def save(self, key: Hash, used: UsedKey, scope: Scope, now: datetime) -> None:
        self._database.defer(INSERT, (key, used.request, used.position))
        if used.answer is not None:
            row = key, *scope, int(now.timestamp()), zlib.compress(used.answer, 1)
            self._database.defer(f"INSERT INTO {ANSWERS} VALUES (?, ?, ?, ?, ?)", row)

    def erase_answers(self, scope: Scope) -> None:
        self._remove_answers("organization = ? AND workspace = ?", *scope)

    def remove_old_answers(self, now: datetime) -> None:
        self._remove_answers(_OUT_OF_DATE, *_around(now))

    def _remove_answers(self, condition: str, *parameters: object) -> None:
        """Outside a transaction, the lock is taken for a few at a time."""
        some = f"SELECT key FROM {ANSWERS} WHERE {condition} LIMIT {_REMOVED_AT_ONCE}"
        while rows := self._database.query(some, *parameters):
            self._database.defer(f"DELETE FROM {ANSWERS} WHERE key = ?", *rows)


def _around(now: datetime) -> tuple[int, int]:
    seconds = int(now.timestamp())
    return seconds - KEPT_SECONDS, seconds + KEPT_SECONDS
