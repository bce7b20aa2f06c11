"""What exists, and what existed at any earlier position."""

from collections.abc import Mapping
from types import MappingProxyType

from domain.identity import Hash
from domain.log import Event, Recorded, Scope
from domain.system_map import MapRecorded
from projections.sql_model import FOREVER, SqlModel


class Catalog(SqlModel):
    name = "catalog"
    tables = MappingProxyType(
        {"maps": "repository TEXT, ref TEXT, version TEXT, since BIGINT, until BIGINT"}
    )
    indexes = (("maps", "repository, until"), ("maps", "version"))

    def apply(self, recorded: Recorded[Event]) -> None:
        match recorded.event:
            case MapRecorded(repository, ref, version):
                self._database.execute(
                    """UPDATE maps SET until = ? WHERE organization = ? AND workspace = ?
                    AND repository = ? AND until = ? AND ref = ?""",
                    *(recorded.position, *recorded.scope, repository, FOREVER, ref),
                )
                self._insert("maps", recorded, repository, ref, version, recorded.position, FOREVER)

    def refs(self, scope: Scope, position: int, repository: str) -> Mapping[str, Hash]:
        """The current version at each ref, the one that moved last coming last."""
        rows = self._select(
            position,
            """SELECT ref, version FROM maps WHERE organization = ? AND workspace = ?
            AND repository = ? AND until > ? AND since <= ? ORDER BY since""",
            *(*scope, repository, position, position),
        )
        return dict(rows)

    def has_version(self, scope: Scope, position: int, repository: str, version: str) -> bool:
        rows = self._select(
            position,
            """SELECT 1 FROM maps WHERE organization = ? AND workspace = ?
            AND version = ? AND repository = ? AND since <= ? LIMIT 1""",
            *(*scope, version, repository, position),
        )
        return bool(rows)
