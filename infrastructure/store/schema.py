"""Creating a store, and refusing one that is too new to understand."""

from domain.errors import Unavailable
from infrastructure.store import blobs, outcomes, relays
from infrastructure.store.log import Recorder
from projections.sql import Database

FORMAT = 1


def prepare(database: Database, recorder: Recorder) -> None:
    """Safe for processes that start together: it all happens under the writer lock."""
    with database.writing():
        database.execute("CREATE TABLE IF NOT EXISTS store (format BIGINT NOT NULL)")
        if not (rows := database.query("SELECT format FROM store")):
            recorder.create_table()
            database.execute(blobs.TABLE)
            database.execute(outcomes.TABLE)
            database.execute(relays.TABLE)
            database.execute("INSERT INTO store VALUES (?)", FORMAT)
        elif rows[0][0] > FORMAT:
            raise Unavailable(
                f"The store has format {rows[0][0]}, and this Satchel reads up to {FORMAT}. "
                "Upgrade Satchel."
            )
