"""The migration from format 1, whose tables had names that any program might use.

A table is taken for Satchel's only if it has exactly the columns that Satchel gave it.
"""

from infrastructure.store import blobs, keys, log, relays
from projections.sql.database import Database, require_unused

_READ_MODELS = {
    "maps": "repository ref version until",
    "roots": "kind id",
    "entities": "kind id version parent body category seconds text facts until author created",
    "runs": "id card station workflow factory ending until",
    "selections": "id run stream event time deleted",
    "deliveries": "citation run agent role selection choice",
    "readers": "kind id revision run agent role",
    "makers": "kind key run made",
}
_LEFT_OVER = {
    "outcomes": "key request read_position write_position time",
    "relays": "topic position holder until",
    "cursors": "model layout position hash",
    **{name: f"organization workspace position {own}" for name, own in _READ_MODELS.items()},
}


def is_in(database: Database) -> bool:
    events = "originator_id originator_version topic state organization hash"
    return (
        database.columns("store") == ["format"]
        and database.columns("events")[1:] == events.split()
        and database.query("SELECT format FROM store") == [(1,)]
    )


def migrate(database: Database) -> None:
    """No event or blob is touched. `store` stays, so that the older release refuses to start."""
    require_unused(database, blobs.TABLE)
    for statement in (
        f"ALTER TABLE events RENAME TO {log.TABLE}",
        f"ALTER TABLE blobs RENAME TO {blobs.TABLE}",
        f"INSERT INTO {keys.TABLE} SELECT key, request, write_position FROM outcomes",
        f"INSERT INTO {relays.TABLE} (topic, position) SELECT topic, position FROM relays",
        "UPDATE store SET format = 2",
    ):
        database.execute(statement)
    for table, columns in _LEFT_OVER.items():
        if database.columns(table) == columns.split():
            database.execute(f"DROP TABLE {table}")
