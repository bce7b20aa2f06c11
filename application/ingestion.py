"""Keeping a collection in step with files. The files are read where they lie, never here."""

from msgspec import Struct
from msgspec.structs import replace

from application.context import Context, Query, Request, Written
from application.masking import masked
from application.workspace import reading, writing
from domain.blob import to_blob
from domain.errors import Conflict, Invalid
from domain.facts import document_blobs
from domain.identity import Hash, Id
from domain.knowledge import COLLECTION, SOURCE, Collection, Source, source_document
from domain.token import Role
from projections.catalog import Filter


class ListIngested(Query, frozen=True):
    collection: Id | None = None


class IngestedFile(Struct, frozen=True):
    id: str
    collection: str
    origin: str
    path: str
    fingerprint: Hash


class Ingested(Struct, frozen=True):
    files: tuple[IngestedFile, ...]
    collections: tuple[str, ...] = ()
    """All that the workspace has."""


def list_ingested(context: Context, request: ListIngested) -> Ingested:
    """List the sources that came from files, so that only changes need be sent."""
    workspace = reading(context, request)
    return Ingested(
        files=tuple(
            IngestedFile(
                entry.id, source.collection, source.external_ref, source.path, fingerprint(source)
            )
            for entry, source in workspace.all(SOURCE, Filter(request.collection))
            if source.external_ref and source.path
        ),
        collections=tuple(entry.id for entry in workspace.entries(COLLECTION)),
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
    with writing(context, request) as workspace:
        if request.save and not workspace.saved(COLLECTION, request.collection):
            if context.caller.role != Role.ADMIN:
                raise Invalid(
                    f"There is no collection {request.collection!r}. Only an admin can add one."
                )
            workspace.save(
                COLLECTION, request.collection, Collection(repository=request.repository)
            )
        owners = [(id, blob.hash) for id, (_, document) in prepared.items() for blob in document]
        gone = set(workspace.blobs.erased({hash for _, hash in owners}))
        erased = tuple(dict.fromkeys(id for id, hash in owners if hash in gone))
        for id in (*request.remove, *prepared):
            saved = workspace.saved(SOURCE, id)
            if saved and saved.event.filing.parent != request.collection:
                raise Conflict(f"The source {id!r} is in collection {saved.event.filing.parent!r}.")
            if id in prepared and id not in erased:
                workspace.save(SOURCE, id, *prepared[id])
            else:
                workspace.remove(SOURCE, id)
    return Taken(workspace.position, erased)


def fingerprint(source: Source) -> Hash:
    return to_blob(source).hash
