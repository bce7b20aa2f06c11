"""What exists, and what existed at any earlier position."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from domain.entity import Removed, Saved
from domain.identity import Hash
from domain.log import Event, Recorded, Scope
from domain.system_map import File, MapRecorded
from domain.token import TokenIssued
from projections.sql_model import FOREVER, SqlModel


class Entry(NamedTuple):
    """One revision of an entity, without its body."""

    id: str
    version: int
    body: Hash
    category: str | None
    seconds: int
    """When it occurred or, if it does not say, when it was saved."""
    text: Hash | None
    facts: Hash | None
    author: str
    created: int
    position: int


class Filter(NamedTuple):
    parent: str | None = None
    category: str | None = None
    from_seconds: int | None = None
    until_seconds: int | None = None
    created_after: int | None = None


_CLAUSES = ("parent = ?", "category = ?", "seconds >= ?", "seconds <= ?", "created > ?")
_ONE = "organization = ? AND workspace = ? AND kind = ? AND id = ? AND until = ?"


class Catalog(SqlModel):
    name = "catalog"
    tables = MappingProxyType(
        {
            "maps": "repository TEXT, ref TEXT, version TEXT, since BIGINT, until BIGINT",
            "roots": "kind TEXT, id TEXT, since BIGINT",
            "entities": """kind TEXT, parent TEXT, id TEXT, version BIGINT, body TEXT,
                category TEXT, seconds BIGINT, text TEXT, facts TEXT, author TEXT,
                created BIGINT, since BIGINT, until BIGINT""",
        }
    )
    indexes = (
        ("maps", "repository, until"),
        ("maps", "version"),
        ("entities", "kind, id, until"),
        ("entities", "kind, parent, until"),
        ("entities", "kind, until"),
    )

    def apply(self, recorded: Recorded[Event]) -> None:
        kind, _, id = recorded.stream.partition("/")
        is_attempt = isinstance(recorded.event, TokenIssued) and recorded.event.caller.attempt
        if kind in ("workspace", "token") and recorded.version == 1 and not is_attempt:
            self._insert("roots", recorded, kind, id, recorded.position)
        match event := recorded.event:
            case Saved() | Removed():
                self._replace(recorded, event)
            case MapRecorded(repository, ref, version):
                self._database.execute(
                    """UPDATE maps SET until = ? WHERE organization = ? AND workspace = ?
                    AND repository = ? AND until = ? AND ref = ?""",
                    *(recorded.position, *recorded.scope, repository, FOREVER, ref),
                )
                self._insert("maps", recorded, repository, ref, version, recorded.position, FOREVER)

    def _replace(self, recorded: Recorded[Event], event: Saved | Removed) -> None:
        kind, _, id = recorded.stream.partition("/")
        key, position = (*recorded.scope, kind, id, FOREVER), recorded.position
        before = self._database.query(f"SELECT author, created FROM entities WHERE {_ONE}", *key)
        self._database.execute(f"UPDATE entities SET until = ? WHERE {_ONE}", position, *key)
        if isinstance(event, Saved):
            filing, document = event.filing, event.document or File(id)
            self._insert(
                *("entities", recorded, kind, filing.parent, id, recorded.version, event.body),
                *(filing.category, int((filing.time or recorded.time).timestamp())),
                *(document.text, document.facts, *(before or [(recorded.actor, position)])[0]),
                *(position, FOREVER),
            )

    def entities(
        self, scope: Scope, position: int, kind: str, only: Filter, limit: int = FOREVER
    ) -> list[Entry]:
        """The entities of a kind that existed then, in the order in which they were created."""
        given = {c: value for c, value in zip(_CLAUSES, only, strict=True) if value is not None}
        rows = self._select(
            position,
            f"""SELECT id, version, body, category, seconds, text, facts, author, created, since
            FROM entities WHERE organization = ? AND workspace = ? AND kind = ?
            AND {" AND ".join(["until > ?", "since <= ?", *given])} ORDER BY created LIMIT ?""",
            *(*scope, kind, position, position, *given.values(), limit),
        )
        return list(map(Entry._make, rows))

    def stamp(self, scope: Scope, position: int, kind: str, parent: str) -> tuple[int, int]:
        """Two positions have the same stamp only if the parent has the same revisions at both."""
        [(count, latest)] = self._select(
            position,
            """SELECT COUNT(*), COALESCE(MAX(since), 0) FROM entities
            WHERE organization = ? AND workspace = ? AND kind = ? AND parent = ?
            AND until > ? AND since <= ?""",
            *(*scope, kind, parent, position, position),
        )
        return count, latest

    def subjects(self, organization: str, position: int, kind: str) -> list[str]:
        """The ids of an organization's workspaces or tokens, in the order of their creation."""
        rows = self._select(
            position,
            """SELECT id FROM roots WHERE organization = ? AND kind = ? AND since <= ?
            ORDER BY since""",
            *(organization, kind, position),
        )
        return [id for (id,) in rows]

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
