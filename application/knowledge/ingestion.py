"""Keeping a collection in step with files. The files are read where they lie, never here."""

from msgspec import Struct
from msgspec.structs import replace

from application.core.context import Context, Query, Request, Written
from application.core.masking import masked
from application.core.session import reading, writing
from domain.access.token import Role
from domain.entities.source import COLLECTION, SOURCE, Collection, Source, source_document
from domain.errors import Conflict, Invalid
from domain.identity import Hash, Id
from domain.log.blob import to_blob
from domain.maps.facts import document_blobs
from projections.core.documents import decode_facts
from projections.sql.catalog import Filter


class ListIngested(Query, frozen=True):
    collection: Id | None = None


class IngestedFile(Struct, frozen=True):
    id: str
    collection: str
    origin: str
    path: str
    fingerprint: Hash
    passages: Hash | None = None
    """Of how its text was cut, which depends on the release that saved it."""


class Ingested(Struct, frozen=True):
    files: tuple[IngestedFile, ...]
    collections: tuple[str, ...] = ()
    """All that the workspace has."""


def list_ingested(context: Context, request: ListIngested) -> Ingested:
    """List the sources that came from files, so that only changes need be sent."""
    session = reading(context, request)
    sources = list(session.all(SOURCE, Filter(request.collection)))
    facts = session.blobs.read([entry.facts for entry, _ in sources if entry.facts])
    cuts = {hash: to_blob(decode_facts(body).parts).hash for hash, body in facts.items()}
    return Ingested(
        files=tuple(
            IngestedFile(
                id=entry.id,
                collection=source.collection,
                origin=source.external_ref,
                path=source.path,
                fingerprint=fingerprint(source),
                passages=cuts.get(entry.facts or ""),
            )
            for entry, source in sources
            if source.external_ref and source.path
        ),
        collections=tuple(entry.id for entry in session.entries(COLLECTION)),
    )


class Ingest(Request, frozen=True):
    collection: Id
    repository: Id | None = None
    """If an administrator names a new collection, the one repository that it is to serve."""
    save: dict[Id, Source] = {}
    remove: tuple[Id, ...] = ()


class Taken(Written, frozen=True):
    erased: tuple[str, ...]
    """The sources that were not saved, because their text or their name has been erased."""


def ingest(context: Context, request: Ingest) -> Taken:
    """Save and remove sources of a collection, all at once. What is unchanged records nothing."""
    limits = context.services.limits
    limits.check("batch_commands", "The batch", len(request.save) + len(request.remove))
    prepared = {}
    for id, source in request.save.items():
        limits.check("document_bytes", f"The document {id!r}", len(source.text.encode()))
        source = replace(masked(source), collection=request.collection)
        prepared[id] = source, document_blobs(*source_document(source))
    with writing(context, request) as session:
        if request.save and not session.saved(COLLECTION, request.collection):
            if context.caller.role != Role.ADMIN:
                raise Invalid(
                    f"There is no collection {request.collection!r}. Only an admin can add one."
                )
            session.save(COLLECTION, request.collection, Collection(repository=request.repository))
        owners = [(id, blob.hash) for id, (_, document) in prepared.items() for blob in document]
        gone = set(session.blobs.erased({hash for _, hash in owners}))
        erased = tuple(dict.fromkeys(id for id, hash in owners if hash in gone))
        for id in (*request.remove, *prepared):
            saved = session.saved(SOURCE, id)
            if saved and saved.event.filing.parent != request.collection:
                raise Conflict(f"The source {id!r} is in collection {saved.event.filing.parent!r}.")
            if id in prepared and id not in erased:
                session.save(SOURCE, id, *prepared[id])
            else:
                session.remove(SOURCE, id)
    return Taken(session.position, erased)


def fingerprint(source: Source) -> Hash:
    return to_blob(source).hash


def passages_hash(source: Source) -> Hash:
    return to_blob(source_document(source)[1].parts).hash
