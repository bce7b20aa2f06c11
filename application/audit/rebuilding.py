"""Building the read models again from the log and the blobs, beside the live ones."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from application.audit.verification import Verify, verify
from application.core import log_walk
from application.core.context import Context, Services
from application.core.session import Reading
from application.history.finding import FOUND_KINDS
from domain.entities.configuration import REPOSITORY, WORKSPACE
from domain.entities.source import COLLECTION
from domain.errors import Conflict, Erased
from domain.events import decode
from domain.runs.events import MapPin
from domain.values import Value
from projections.audit import Table, differing, fingerprints
from projections.core.pull import pull
from projections.sql.catalog import Catalog
from projections.sql.model import SqlModel
from projections.workspace_models import Models

LISTED_DIFFERENCES = 100


class Rebuild(Value, frozen=True):
    pass


class Difference(Struct, frozen=True):
    model: str
    workspace: str
    what: str


class Rebuilt(Struct, frozen=True):
    organization: str
    position: int
    identical: bool
    differences: tuple[Difference, ...]
    """At most the first hundred."""


def audit_read_models(context: Context, request: Rebuild) -> Rebuilt:
    """Build every read model afresh, and name any way in which the live one differs."""
    return _rebuild(context, mend=False)


def rebuild_read_models(context: Context, request: Rebuild) -> Rebuilt:
    """Build every read model afresh, and replace whatever differs in the live one."""
    return _rebuild(context, mend=True)


def _rebuild(context: Context, *, mend: bool) -> Rebuilt:
    _require_intact(context)
    services, organization = context.services, context.caller.organization
    head, found = services.log.head(), []
    with services.scratch() as database:
        for live in services.read_models:
            found += _compare(
                services, organization, live, type(live)(services.log, database), mend
            )
    for name in services.read_models[Catalog].subjects(organization, head, WORKSPACE.name):
        session = Reading(context, name)
        if differences := list(_compare_arrays(services, session)):
            found += differences
            if mend:
                services.workspace_models.discard(session.scope)
    return Rebuilt(organization, head, not found, tuple(found[:LISTED_DIFFERENCES]))


def _require_intact(context: Context) -> None:
    """Refuse a log that does not verify: rebuilding from it would overwrite the true rows."""
    for fault in verify(context, Verify()).faults:
        places = [f"position {fault.position}"] * (fault.position is not None)
        places += [f"blob {fault.blob}"] * (fault.blob is not None)
        raise Conflict(
            f"The record of organization {context.caller.organization!r} is not intact at "
            f"{', '.join(places)}: {fault.problem}. No read model was compared or changed. "
            "`satchel verify` lists the faults. Restore the store from a backup."
        )


def _compare(
    services: Services, organization: str, live: SqlModel, fresh: SqlModel, mend: bool
) -> list[Difference]:
    """The live model is held up only while its wrong rows are replaced."""

    def build(until: int) -> None:
        for page in log_walk.pages(services, organization, fresh.cursor(), until):
            with fresh.turn():
                fresh.consume([decode(row.state, row.position) for row in page])

    pairs = [
        (Table(live.database, name, organization), Table(fresh.database, name, organization))
        for name in live.tables
    ]
    pull(services.log, live, services.log.head())
    found: list[Difference] = []
    wrong = []
    with live.database.snapshot():
        sums = [table.sums() for table, _ in pairs]
        position = live.cursor()
    build(position)
    for (table, model), seen in zip(pairs, sums, strict=True):
        if stretches := differing(seen, model.sums()):
            wrong.append((table, model, stretches))
    if wrong:
        build(live.cursor())
        with live.turn():
            build(live.cursor())
            for table, model, stretches in wrong:
                found += _named(live.name, table, model, stretches[:1])
                if mend:
                    table.copy(model, stretches)
    return found


def _named(model: str, live: Table, fresh: Table, stretches: Sequence[int]) -> Iterator[Difference]:
    had, due = (Counter(table.rows(stretches)) for table in (live, fresh))
    for verb, rows in (("wrongly has", had - due), ("lacks", due - had)):
        for _, workspace, position, *values in rows:
            what = f"{live.name} {verb} the row of position {position}: {values!r:.300}"
            yield Difference(model, workspace, what)


def _compare_arrays(services: Services, session: Reading) -> Iterator[Difference]:
    """Compare the index of every ref's current map, of every collection, and of the records."""
    from projections.records import RecordIndex  # Whoosh's index is slow to import

    today, live = session.time.date(), services.workspace_models.of(session.scope)
    pins = {
        MapPin(entry.id, version)
        for entry in session.entries(REPOSITORY)
        for version in session.catalog.refs(entry.id).values()
    }
    parts: list[tuple[str, list[MapPin], list[str]]] = [
        (f"map {pin.repository}@{pin.version[:12]}", [pin], []) for pin in sorted(pins)
    ]
    parts += [(f"collection {one.id}", [], [one.id]) for one in session.entries(COLLECTION)]

    def prints(models: Models, maps: list[MapPin], collections: list[str]) -> dict[str, object]:
        knowledge = models.knowledge_model.at(
            session.scope, session.position, maps, collections, today
        )
        hashes = {
            name: hash for view in knowledge.views for name, hash in fingerprints(view).items()
        }
        return {"pages": knowledge.page_set.pages, **hashes}

    with services.workspace_models.afresh(session.scope) as fresh:
        revisions = session.catalog.revisions(FOUND_KINDS)
        indexes = (RecordIndex(models.cache, session.blobs) for models in (live, fresh))
        if len({index.fingerprint(revisions) for index in indexes}) > 1:
            yield Difference("records", session.scope.workspace, "the postings")
    for name, maps, collections in parts:
        with services.workspace_models.afresh(session.scope) as fresh, suppress(Erased):
            had, due = (prints(models, maps, collections) for models in (live, fresh))
            for part in (part for part in due if had.get(part) != due[part]):
                yield Difference("search_and_graph", session.scope.workspace, f"{part} of {name}")
