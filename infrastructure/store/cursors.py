"""How far each read model has come, in one of eventsourcing's tracking recorders."""

from eventsourcing.persistence import Tracking, TrackingRecorder

from projections.sql.database import Database, create_table

_COLUMNS = """application_name TEXT, notification_id BIGINT,
    PRIMARY KEY (application_name, notification_id)"""


class TrackedCursors:
    """The recorder keeps a row for each move, since its single-row form needs SQLite 3.35."""

    def __init__(self, database: Database, recorder: TrackingRecorder, table: str) -> None:
        self._database = database
        self._recorder = recorder
        self._table = table

    def create(self) -> None:
        create_table(self._database, self._table, _COLUMNS)

    def position(self, name: str) -> int | None:
        return self._recorder.max_tracking_id(name)

    def move(self, name: str, position: int) -> None:
        self._database.execute(f"DELETE FROM {self._table} WHERE application_name = ?", name)
        self._recorder.insert_tracking(Tracking(name, position))
