"""One workspace's part of the store, as a use case reads and writes it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from functools import cached_property
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from application.core import log_walk
from application.core.context import AsOf, Context, Query, Request
from application.core.ports import BlobStore
from application.core.successors import successor_events
from domain.entities import precondition, skills
from domain.entities.configuration import SKILL, WORKSPACE, Workspace
from domain.entities.defaults import DEFAULTS
from domain.entities.kind import Body, Kind, Saved
from domain.entities.source import Source
from domain.errors import Erased, Invalid, NotFound
from domain.history import conversation
from domain.identity import DEFAULT, Hash
from domain.knowledge.page import Page
from domain.log import erasure, timeline
from domain.log.blob import Blob, Salted, from_blob, to_blob
from domain.log.envelope import Decider, Event, Recorded, Scope
from domain.maps.version import File
from domain.runs import succession
from domain.runs.events import MapPin, Revision
from domain.runs.selection import Overtaken
from projections.core.arrays import ArrayCache
from projections.core.documents import decode_facts, read_facts
from projections.knowledge.pages import Knowledge
from projections.packs.fitted import Fitted
from projections.packs.index import Indexed
from projections.sql.catalog import Catalog, CatalogQueries, Entry, Filter
from projections.sql.ledger import Ledger
from projections.sql.model import FOREVER
from projections.sql.run_filters import RunQueries
from projections.sql.run_history import HistoryQueries, RunHistory
from projections.workspace_models import Models

S = TypeVar("S")
T = TypeVar("T", bound=Struct)

SALT_BYTES = 16
STREAMS_PER_QUERY = 500
ALL = Filter()


class Reading:
    """The workspace as it was at one position. It reads no entity twice."""

    def __init__(self, context: Context, workspace: str, as_of: AsOf = None) -> None:
        self._context, self._services, self._as_of = context, context.services, as_of
        self.scope = Scope(context.caller.organization, workspace)
        self.position = position_at(context, as_of)
        self.blobs = self._services.blobs(self.scope)
        self.limits = self._services.limits
        self._last: dict[tuple[str, int], Recorded[Any] | None] = {}
        self._bodies: dict[Hash, Body[Any]] = {}

    def at(self, position: int | None) -> "Reading":
        """The same workspace at another position or, given None, as it is now."""
        return Reading(self._context, self.scope.workspace, position)

    @cached_property
    def time(self) -> datetime:
        """The moment that is being looked at. The present is the clock's, whatever the log says."""
        if isinstance(self._as_of, datetime):
            return self._as_of
        then = None if self._as_of is None else self._services.log.time_at(self.position)
        return then or self._services.now()

    @property
    def private_blobs(self) -> BlobStore:
        """The blobs of conversations, which are kept in a scope of their own."""
        return self._services.blobs(conversation.private(self.scope))

    # The log

    def load(self, decider: Decider[S, Any], stream: str) -> S:
        return self._services.log.fold(decider, self.scope, stream, self.position)

    def last(self, stream: str) -> Recorded[Any] | None:
        if (key := (stream, self.position)) not in self._last:
            self._last[key] = self._services.log.last(self.scope, *key)
        return self._last[key]

    def stream(self, stream: str) -> Sequence[Recorded[Any]]:
        return self._services.log.stream(self.scope, stream, self.position)

    def events(
        self, streams: Collection[str], *, after: int, until: int | None = None
    ) -> list[Recorded[Any]]:
        """The streams' events in order. With very many streams, the log's end is less to read."""
        log, until = self._services.log, self.position if until is None else until
        if len(streams) > max(STREAMS_PER_QUERY, until - after):
            end = log.after(after, until - after)
            return [one for one in end if one.scope == self.scope and one.stream in streams]
        names, events = list(streams), list[Recorded[Any]]()
        for start in range(0, len(names), STREAMS_PER_QUERY):
            events += log.between(
                self.scope, names[start : start + STREAMS_PER_QUERY], after, until
            )
        return sorted(events, key=lambda one: one.position)

    def all_events(self, *, after: int, until: int) -> Iterator[Recorded[Any]]:
        return log_walk.events_in(self._services, self.scope, after, until)

    # The read models

    @property
    def catalog(self) -> CatalogQueries:
        return CatalogQueries(self._services.read_models[Catalog], self.scope, self.position)

    @property
    def history(self) -> HistoryQueries:
        return HistoryQueries(self._services.read_models[RunHistory], self.scope, self.position)

    @property
    def ledger(self) -> RunQueries:
        return RunQueries(self._services.read_models[Ledger], self.scope, self.position)

    @property
    def cache(self) -> ArrayCache:
        """The workspace's own, which an erasure empties."""
        return self._models.cache

    def indexed_map(self, pin: MapPin) -> Indexed:
        return self._models.index.map(self.scope, pin.repository, pin.version)

    def indexed_nodes(self, files: Sequence[File]) -> Indexed:
        return self._models.index.collection(self.scope, "nodes", files)

    def knowledge(
        self, maps: Iterable[MapPin], collections: Iterable[str], today: date
    ) -> Knowledge:
        return self._models.knowledge_model.at(self.scope, self.position, maps, collections, today)

    def read_page(self, path: str, text: str, kind: str, title: str) -> Page:
        return self._models.knowledge_model.read_page(path, text, kind, title)

    @property
    def fitted(self) -> Fitted:
        return self._models.index.fitted

    @cached_property
    def _models(self) -> Models:
        return self._services.workspace_models.of(self.scope)

    # Entities

    def saved(self, kind: Kind[Any], id: str) -> Recorded[Saved] | None:
        """An entity's latest revision, unless it has been removed."""
        last = self.last(kind.stream(id))
        return last if last and isinstance(last.event, Saved) else None

    def revision(self, kind: Kind[Any], id: str) -> Revision:
        last = self.last(kind.stream(id))
        return Revision(kind.name, id, last.version if last else 0)

    def find(self, kind: Kind[T], id: str | None) -> T | None:
        """The entity, or None if there is none or its revision has been erased."""
        body = None if id is None else self._body(kind, id)
        return body.value if body else None

    def _body(self, kind: Kind[T], id: str) -> Body[T] | None:
        saved = self.saved(kind, id)
        with suppress(Erased):
            return self._decoded(kind, saved.event.body) if saved else None
        return None

    def _decoded(self, kind: Kind[T], hash: Hash) -> Body[T]:
        if hash not in self._bodies:
            self._bodies[hash] = from_blob(self.blobs, hash, kind.body)
        return self._bodies[hash]

    def get(self, kind: Kind[T], id: str) -> T:
        if (saved := self.saved(kind, id)) is None:
            raise NotFound(kind.label, id)
        return self._decoded(kind, saved.event.body).value

    def entries(self, kind: Kind[Any], only: Filter = ALL, limit: int = FOREVER) -> list[Entry]:
        return self.catalog.entities(kind.name, only, limit)

    def bodies(self, kind: Kind[T], entries: Sequence[Entry]) -> list[tuple[Entry, T]]:
        """Each entry with its entity. One that has been erased is left out."""
        found = self.blobs.read([entry.body for entry in entries])
        return [
            (entry, msgspec.json.decode(found[entry.body], type=kind.body).value)
            for entry in entries
            if entry.body in found
        ]

    def all(self, kind: Kind[T], only: Filter = ALL) -> list[tuple[Entry, T]]:
        return self.bodies(kind, self.entries(kind, only))


class Writing(Reading):
    """The workspace under the writer lock. Its position moves on with each append."""

    def __init__(self, context: Context, workspace: str) -> None:
        super().__init__(context, workspace)
        self.actor = context.caller.subject

    def append(self, stream: str, events: Sequence[Event]) -> None:
        if events:
            written = self._services.writer.append(
                self.scope, stream, events, self.actor, self.time
            )
            self.position = written[-1].position

    def expect(self, kind: Kind[Any], id: str, expected: precondition.Expected) -> None:
        if expected is not None:
            version = saved.version if (saved := self.saved(kind, id)) else 0
            precondition.require(expected, version, kind=kind.label, id=id)

    def require_no_erasure_since(self, position: int) -> None:
        """Refuse work that began before an erasure, since it may hold the erased text."""
        if (last := self.last(erasure.STREAM)) and last.position > position:
            raise Overtaken

    def remove(self, kind: Kind[Any], id: str) -> None:
        if self.saved(kind, id):
            for held in kind.holds:
                for inner in self.children(held, id):
                    self.remove(held, inner)
            self._remove_companions(kind, id)
            self.append(kind.stream(id), [kind.removed()])

    def _remove_companions(self, kind: Kind[Any], id: str) -> None:
        for companion in kind.companions:
            self.remove(companion, id)

    def children(self, kind: Kind[Any], parent: str) -> list[str]:
        """What is filed under a parent, counting what this transaction has saved and removed."""
        ids = {*self.catalog.children(kind.name, parent), *self._uncommitted(kind, parent)}
        saved = filter(None, (self.saved(kind, id) for id in sorted(ids)))
        return [one.subject for one in saved if one.event.filing.parent == parent]

    def every(self, kind: Kind[T]) -> list[tuple[str, T]]:
        """Each entity with its id, counting what this transaction has saved and removed."""
        found: dict[str, T | None] = {entry.id: entity for entry, entity in self.all(kind)}
        found |= {id: self.find(kind, id) for id in sorted(self._uncommitted(kind))}
        return [(id, entity) for id, entity in found.items() if entity]

    def _uncommitted(self, kind: Kind[Any], parent: str | None = None) -> Collection[str]:
        return self._services.writer.uncommitted(self.scope, kind.name, parent)

    def create(self, workspace: Workspace) -> None:
        """Make the workspace itself, with its defaults and a copy of each shipped skill."""
        self.save(WORKSPACE, self.scope.workspace, workspace)
        for name, skill in skills.SHIPPED.items():
            self.save(SKILL, name, skill)
        for kind in DEFAULTS:
            self.save(kind, DEFAULT, kind.shape())

    def keep(self, typed: object) -> Hash:
        """Store text that a person typed, with a salt, and return its hash."""
        self.blobs.write([blob := self.salted(typed)])
        return blob.hash

    def salted(self, typed: object) -> Blob:
        return to_blob(Salted(self._services.entropy(SALT_BYTES), typed))

    def erase_answers(self, scope: Scope) -> None:
        """Remove the stored answers of this workspace's commands, or of its conversations'."""
        self._services.keys.erase_answers(scope)

    def save(
        self,
        kind: Kind[T],
        id: str,
        entity: T,
        document: tuple[Blob, Blob] | None = None,
        by_run: str | None = None,
        fingerprints: Mapping[str, int] | None = None,
    ) -> None:
        """Save a revision, unless it changes nothing. A document is a text and its facts."""
        changed, kept = kind.revise(self._body(kind, id), entity, fingerprints or {})
        if changed or (document and self._is_cut_otherwise(kind, id, document[1])):
            if kind.companions and not self.saved(kind, id):  # an earlier one may have left some
                self._remove_companions(kind, id)
            file = None
            if document:
                if erased := self.blobs.erased([blob.hash for blob in document]):
                    raise Erased(erased[0])
                self.blobs.write(document)
                file = File(id, document[0].hash, document[1].hash)
            body = to_blob(Body(self._services.entropy(SALT_BYTES), entity, kept))
            self.blobs.write([body])
            saved = kind.saved(body.hash, changed, kind.filing(entity), file, by_run)
            self.append(kind.stream(id), [saved])
            if isinstance(entity, Source):
                self.append(succession.STREAM, successor_events(self, id, entity))

    def _is_cut_otherwise(self, kind: Kind[Any], id: str, facts: Blob) -> bool:
        """Whether an older release made other passages of the same text."""
        filed = saved.event.document if (saved := self.saved(kind, id)) else None
        if filed is None or filed.facts == facts.hash:
            return False
        return read_facts(self.blobs, filed.facts).parts != decode_facts(facts.data).parts


def position_at(context: Context, as_of: AsOf) -> int:
    log, head = context.services.log, context.services.writer.head()
    if isinstance(as_of, datetime):
        return timeline.position_at(
            as_of,
            now=context.services.now(),
            head=head,
            setbacks=log.setbacks(),
            time_at=lambda position: log.time_at(position) or as_of,
        )
    if as_of is not None and as_of > head:
        raise Invalid(f"`as_of` is {as_of}, and the log has not come that far.")
    return head if as_of is None else as_of


def reading(context: Context, request: Request) -> Reading:
    as_of = request.as_of if isinstance(request, Query) else None
    return _entered(context, Reading(context, request.workspace, as_of))


@contextmanager
def writing(context: Context, request: Request) -> Iterator[Writing]:
    """Lock first, then read, decide and append: all of it takes effect, or none."""
    with context.services.writer.writing():
        yield _entered(context, Writing(context, request.workspace))


W = TypeVar("W", bound=Reading)


def _entered(context: Context, session: W) -> W:
    """Return the session if its workspace exists and the caller may enter it. Else refuse."""
    name = session.scope.workspace
    if context.caller.may_enter(name) and session.saved(WORKSPACE, name):
        return session
    if not (context.is_owner and name == DEFAULT):
        raise NotFound("workspace", name, _instead(context, session))
    if isinstance(session, Writing):  # to a reader it is merely empty
        session.create(Workspace())
    return session


def _instead(context: Context, session: Reading) -> str:
    services, organization = context.services, context.caller.organization
    every = services.read_models[Catalog].subjects(
        organization, services.log.head(), WORKSPACE.name
    )
    names = list(filter(context.caller.may_enter, every))
    if session.scope.workspace in names:
        return f"It was made after position {session.position}."
    if names:
        return f"Name one of: {', '.join(names[:10])}{', …' * (len(names) > 10)}."
    return f"An administrator of organization {organization!r} makes one with `satchel apply`."
