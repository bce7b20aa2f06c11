"""Each topic's cursor, and the lease that says which relay may move it."""

from datetime import datetime, timedelta

from projections.sql import Database

TABLE = """CREATE TABLE relays (
    topic TEXT PRIMARY KEY, position BIGINT NOT NULL, holder TEXT NOT NULL, until TEXT NOT NULL)"""


class RelayCursors:
    def __init__(self, database: Database) -> None:
        self._database = database

    def positions(self) -> dict[str, int]:
        return dict(self._database.query("SELECT topic, position FROM relays"))

    def holder(self, topic: str, now: datetime) -> str | None:
        rows = self._database.query("SELECT holder, until FROM relays WHERE topic = ?", topic)
        return next((str(one) for one, until in rows if datetime.fromisoformat(until) > now), None)

    def hold(
        self, topic: str, relay: str, now: datetime, seconds: float, position: int | None = None
    ) -> int | None:
        """Take or renew the lease, and give the cursor. None if another relay has it."""
        if self.holder(topic, now) not in (None, relay):
            return None  # a standby's polling takes no lock
        with self._database.writing():
            if self.holder(topic, now) not in (None, relay):
                return None
            cursor = self.positions().get(topic, 0) if position is None else position
            self._database.execute("DELETE FROM relays WHERE topic = ?", topic)
            row = topic, cursor, relay, (now + timedelta(seconds=seconds)).isoformat()
            self._database.execute("INSERT INTO relays VALUES (?, ?, ?, ?)", *row)
        return cursor
