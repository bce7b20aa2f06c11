"""Creating a store, bringing an older one up to date, and refusing one that is too new."""

from domain.errors import Unavailable
from infrastructure.store import blobs, format_1, keys, log, relays
from projections.sql.database import Database, create_table, require_unused

FORMAT = 2
TABLE = "satchel_format"
_MARK = "satchel_store_format"
"""The one column of that table, by which it is known for Satchel's own."""


def prepare(database: Database, recorder: log.Recorder) -> None:
    """A store that is up to date is only read: that takes no lock, and no right to make tables."""
    if _format_of(database) == FORMAT:
        return
    with database.writing(patient=True):
        if _format_of(database) is not None:  # another process came first
            return
        create_table(database, TABLE, f"{_MARK} BIGINT NOT NULL")
        database.execute(f"INSERT INTO {TABLE} VALUES (?)", FORMAT)
        create_table(database, keys.TABLE, keys.COLUMNS)
        create_table(database, keys.ANSWERS, keys.ANSWER_COLUMNS)
        create_table(database, relays.TABLE, relays.COLUMNS)
        create_table(database, log.SETBACKS, log.SETBACK_COLUMNS)
        for statement in keys.INDEXES:
            database.execute(statement)
        require_unused(database, log.TABLE)
        if format_1.is_in(database):
            format_1.migrate(database)
        else:
            recorder.create_table()
            create_table(database, blobs.TABLE, blobs.COLUMNS)


def _format_of(database: Database) -> int | None:
    if database.columns(TABLE) != [_MARK]:
        return None
    [(format,)] = database.query(f"SELECT {_MARK} FROM {TABLE}")
    if format > FORMAT:
        raise Unavailable(
            f"The store has format {format}, and this Satchel reads up to {FORMAT}. "
            "Upgrade Satchel."
        )
    return int(format)
