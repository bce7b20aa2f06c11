"""Receiving map versions. No use case here opens a path."""

from collections.abc import Sequence
from itertools import pairwise

import msgspec
from msgspec import Struct

from application.core.context import Context, Query, Request, Written
from application.core.session import Reading, reading, writing
from application.maps.exclusions import holds_issued_key
from application.maps.refs import version_at
from domain.entities.configuration import REPOSITORY, Repository
from domain.errors import Conflict, Erased, Invalid
from domain.identity import Hash, Id
from domain.log import erasure
from domain.log.blob import Blob, from_blob
from domain.maps import version as versions
from domain.maps.version import (
    NAMELESS,
    File,
    MapVersion,
    Ref,
    checked_files_in,
    commits_in,
    files_in,
    mark_of,
    names_in,
)
from domain.text.secrets import MASK
from projections.core.documents import documents


class FindMissingBlobs(Request, frozen=True):
    hashes: tuple[Hash, ...]


class MissingBlobs(Struct, frozen=True):
    hashes: tuple[Hash, ...]


def find_missing_blobs(context: Context, request: FindMissingBlobs) -> MissingBlobs:
    """Say which of these blobs have yet to be sent."""
    return MissingBlobs(tuple(reading(context, request).blobs.missing(request.hashes)))


class PutBlobs(Request, frozen=True):
    blobs: tuple[Blob, ...]


def put_blobs(context: Context, request: PutBlobs) -> Written:
    """Store the blobs of a map version that is about to be recorded."""
    session = reading(context, request)
    for blob in filter(holds_issued_key, () if _has_checked(context) else request.blobs):
        raise Invalid(
            f"Blob {blob.hash} holds what looks like an API key, a token or a private key. "
            f"Put {MASK!r} in its place and send it again. None of these blobs was stored."
        )
    for parent in session.blobs.erased({blob.parent for blob in request.blobs if blob.parent}):
        raise Erased(parent)
    session.blobs.write(request.blobs)
    return Written(session.position)


class RecordMap(Request, frozen=True):
    repository: Id
    ref: Ref
    version: Hash


def record_map(context: Context, request: RecordMap) -> Written:
    """Make a version, whose blobs have been sent, the current one at a ref."""
    checked, stream = reading(context, request), versions.stream(request.repository, request.ref)
    if (last := checked.last(stream)) and last.event.version == request.version:
        return Written(checked.position)
    _validate(checked, request.repository, request.version, is_checked=_has_checked(context))
    with writing(context, request) as session:
        session.require_no_erasure_since(checked.position)
        if not session.last(REPOSITORY.stream(request.repository)):
            session.save(REPOSITORY, request.repository, Repository())
        last = session.last(stream)
        current = last.event.version if last else None
        events = versions.record(current, request.repository, request.ref, request.version)
        session.append(stream, events)
    return Written(session.position)


def _has_checked(context: Context) -> bool:
    """A local store's only client is Satchel's own, which has just masked and parsed each file."""
    return context.is_owner


def _validate(session: Reading, repository: str, version: Hash, *, is_checked: bool) -> None:
    """Refuse an incomplete or malformed version. It comes from a client, and is kept for good."""

    def require(hashes: Sequence[Hash]) -> None:
        if missing := session.blobs.missing(hashes):
            raise Invalid(
                f"The version names {len(missing)} blobs that were not sent, such as {missing[0]}."
            )

    require([version])
    is_known = session.catalog.has_version(repository, version)
    has_erasures = session.last(erasure.STREAM) is not None
    if is_known and not has_erasures:
        return
    earlier = _latest(session, repository)
    sound = from_blob(session.blobs, earlier, MapVersion) if earlier else MapVersion("", ())
    try:
        root = from_blob(session.blobs, version, MapVersion)
        require([*root.files, *root.history])
        for chunk in session.blobs.erased([*root.files, *root.history]):
            raise Erased(chunk)
        commits = commits_in(session.blobs, sorted(set(root.history) - set(sound.history)))
        listed = () if is_checked else files_in(session.blobs, root.files)
        paths = [file.path for file in listed if file != NAMELESS]
        if any(one >= next for one, next in pairwise(paths)):
            raise Invalid("The version's files are not in the order of their paths.")
        replaced = files_in(session.blobs, sorted(set(sound.files) - set(root.files)))
        added = checked_files_in(session.blobs, sorted(set(root.files) - set(sound.files)))
        new = sorted(set(added) - {*replaced, NAMELESS}, key=lambda file: file.path)
        if has_erasures and session.blobs.erased([*map(mark_of, names_in([*new, *commits]))]):
            raise Conflict("The version has a path or a subject that has been erased. Index again.")
        require([hash for file in new for hash in (file.text, file.facts) if hash])
        for file, _, facts in documents(session.blobs, () if is_checked else new):
            if not facts.is_sound():
                raise Invalid(f"The facts of {file.path!r} refer to parts that it does not have.")
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Invalid(f"A blob of the version is not what it should be: {error}.") from error


def _latest(session: Reading, repository: str) -> Hash | None:
    return next(reversed(list(session.catalog.refs(repository).values())), None)


class GetListing(Query, frozen=True):
    repository: Id
    nearest: tuple[str, ...] = ()
    """Versions or refs, the most wanted first. Failing those, the last version recorded serves."""
    with_files: bool = True
    chunks: tuple[Hash, ...] = ()
    """If any are named, only the files in these chunks of the version are listed."""


class Listing(Struct, frozen=True):
    version: Hash | None = None
    root: MapVersion | None = None
    files: tuple[File, ...] = ()
    erased: tuple[Hash, ...] = ()
    """The texts and names that a new version must leave out."""


def get_listing(context: Context, request: GetListing) -> Listing:
    """List an earlier version, so that only what differs from it need be parsed and sent."""
    session = reading(context, request)
    found = (version_at(session, request.repository, ref) for ref in request.nearest)
    kept = (one for one in found if one and not session.blobs.missing([one]))
    version = next(kept, None) or _latest(session, request.repository)
    erased = tuple(sorted(session.load(erasure.BANNED, erasure.STREAM)))
    if version is None:
        return Listing(erased=erased)
    root = from_blob(session.blobs, version, MapVersion)
    chunks = [one for one in root.files if one in request.chunks or not request.chunks]
    files = files_in(session.blobs, chunks) if request.with_files else ()
    return Listing(version=version, root=root, files=tuple(files), erased=erased)
