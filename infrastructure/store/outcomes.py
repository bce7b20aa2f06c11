"""The side table of idempotency keys."""

from datetime import datetime

from application.ports import Outcome
from domain.identity import Hash
from projections.sql import Database

TABLE = """CREATE TABLE outcomes (
    key TEXT PRIMARY KEY, request TEXT NOT NULL,
    read_position BIGINT NOT NULL, write_position BIGINT NOT NULL, time TEXT NOT NULL)"""
INSERT = "INSERT INTO outcomes VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"


class SqlOutcomes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, key: Hash) -> Outcome | None:
        rows = self._database.query(
            "SELECT request, read_position, write_position, time FROM outcomes WHERE key = ?", key
        )
        for request, read_position, write_position, time in rows:
            return Outcome(request, read_position, write_position, datetime.fromisoformat(time))
        return None

    def save(self, key: Hash, outcome: Outcome) -> None:
        row = key, *outcome[:3], outcome.time.isoformat()
        self._database.defer(INSERT, row)
