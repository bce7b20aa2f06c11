"""Each topic's cursor, and the lease that says which relay may move it."""

from datetime import datetime

from domain.log.lease import Lease
from projections.sql.database import Database

TABLE = "satchel_relays"
COLUMNS = """topic TEXT PRIMARY KEY, position BIGINT NOT NULL,
    holder TEXT, seconds BIGINT, renewed_at TEXT"""


class RelayCursors:
    def __init__(self, database: Database) -> None:
        self._database = database

    def positions(self) -> dict[str, int]:
        return dict(self._database.query(f"SELECT topic, position FROM {TABLE}"))

    def holder(self, topic: str, now: datetime) -> str | None:
        rows = self._database.query(
            f"SELECT holder, seconds, renewed_at FROM {TABLE} WHERE topic = ? AND seconds > 0",
            topic,
        )
        for holder, seconds, renewed_at in rows:
            if Lease(seconds, datetime.fromisoformat(renewed_at)).holds(now):
                return str(holder)
        return None

    def hold(
        self, topic: str, relay: str, now: datetime, seconds: int, position: int | None = None
    ) -> int | None:
        """Take or renew the lease, and give the cursor. None if another relay has it."""
        if self.holder(topic, now) not in (None, relay):
            return None  # a standby's polling takes no lock
        with self._database.writing():
            if self.holder(topic, now) not in (None, relay):
                return None
            cursor = self.positions().get(topic, 0) if position is None else position
            self._database.execute(f"DELETE FROM {TABLE} WHERE topic = ?", topic)
            row = topic, cursor, relay, seconds, now.isoformat()
            self._database.execute(f"INSERT INTO {TABLE} VALUES (?, ?, ?, ?, ?)", *row)
        return cursor
