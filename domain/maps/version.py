"""A map version: an immutable snapshot of one repository.

A version is a small tree of blobs. Its files and its commits are each cut into chunks at
boundaries that the content picks, so that an edit changes one chunk and the root, versions share
everything else, and the root's hash is an id that covers it all. An erasure rewrites a chunk
under its old name, so that every version keeps its id and its other entries.
"""

from collections.abc import Iterable, Sequence, Set
from enum import StrEnum
from itertools import pairwise, starmap
from typing import Annotated, TypeVar
from zlib import crc32

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import astuple, replace

from domain.identity import Hash, digest, matching
from domain.log.blob import Blobs, to_blob
from domain.log.envelope import Event
from domain.text.secrets import MASK

T = TypeVar("T")

Ref = Annotated[
    str, matching(r"[^\x00-\x1f]+", "a ref on one line"), Meta(min_length=1, max_length=255)
]
"""A branch or worktree, whose current version moves."""

WORKTREE = "worktree:"
"""Starts the ref of one person's checkout on a server. No branch's name has a colon."""

FILES_PER_CHUNK = 64
COMMITS_PER_CHUNK = 128
COMMIT_DIGITS = 12


class Reason(StrEnum):
    """Why a file is left out, or read only as text."""

    IGNORED = "ignored by rule"
    BINARY = "binary"
    GENERATED = "generated or minified"
    TOO_LARGE = "too large"
    SECRET = "secret"
    LINK = "link"
    SUBMODULE = "submodule"
    UNREADABLE = "unreadable"
    PARSE_FAILURE = "parse failure"
    ERASED = "erased"
    NO_GRAMMAR = "no grammar"
    NOT_CHECKED_OUT = "not checked out"


class Entry(Struct, frozen=True, array_like=True, gc=False):
    path: str
    stamp: str | tuple[int, ...] | None = None
    """The same stamp means the same content. None if that cannot be known without reading."""
    reason: Reason | None = None


class File(Struct, frozen=True, array_like=True):
    path: str
    text: Hash | None = None
    facts: Hash | None = None
    reason: Reason | None = None

    def without(self, names: Set[str]) -> "File":
        return NAMELESS if self.path in names else self


NAMELESS = File(MASK, reason=Reason.ERASED)
"""Replaces a file whose name has been erased. It keeps that file's position in its chunk."""


class Commit(Struct, frozen=True, array_like=True):
    id: str
    time: Annotated[int, Meta(ge=0, lt=2**40)]
    """Seconds since 1970."""
    subject: str
    files: tuple[str, ...]
    is_revert: bool = False

    def without(self, names: Set[str]) -> "Commit":
        subject, *files = (MASK if name in names else name for name in (self.subject, *self.files))
        return replace(self, subject=subject, files=tuple(files))


class MapVersion(Struct, frozen=True):
    parsers: str
    """Differs whenever the same text would give other facts."""
    files: tuple[Hash, ...]
    history: tuple[Hash, ...] = ()
    commit: str | None = None


class MapRecorded(Event, frozen=True, tag="map.recorded.v1"):
    repository: str
    ref: str
    version: Hash


def stream(repository: str, ref: str) -> str:
    return f"map/{repository}/{ref}"


def record(current: Hash | None, repository: str, ref: str, version: Hash) -> list[MapRecorded]:
    """Move a ref to a version, unless it is there already."""
    return (
        [] if version == current else [MapRecorded(repository=repository, ref=ref, version=version)]
    )


def in_chunks(items: Sequence[T], keys: Iterable[str], average: int) -> list[Sequence[T]]:
    """Cut after each item whose key's checksum says so, and after the last."""
    ends = [at for at, key in enumerate(keys, 1) if not crc32(key.encode()) % average]
    return [items[start:end] for start, end in pairwise([0, *ends, len(items)]) if start < end]


class FileRow(Struct, array_like=True, gc=False):
    """A `File` whose hashes have been checked before, which takes most of the time of decoding."""

    path: str
    text: str | None = None
    facts: str | None = None
    reason: Reason | None = None


def as_files(rows: Iterable[FileRow]) -> list[File]:
    return list(starmap(File, map(astuple, rows)))


def files_in(blobs: Blobs, chunks: Sequence[Hash]) -> list[File]:
    """Those of a recorded version."""
    return as_files(_joined(blobs, chunks, list[FileRow]))


def checked_files_in(blobs: Blobs, chunks: Sequence[Hash]) -> list[File]:
    return _joined(blobs, chunks, list[File])


def commits_in(blobs: Blobs, chunks: Sequence[Hash]) -> list[Commit]:
    return _joined(blobs, chunks, list[Commit])


def _joined(blobs: Blobs, chunks: Sequence[Hash], shape: type[list[T]]) -> list[T]:
    bodies, decode = blobs.read(chunks), msgspec.json.Decoder(shape).decode
    return [item for chunk in chunks if chunk in bodies for item in decode(bodies[chunk])]


def names_in(entries: Iterable[File | Commit]) -> set[str]:
    """The paths and the commits' subjects."""
    named = ([one.path] if isinstance(one, File) else [one.subject, *one.files] for one in entries)
    return {name for names in named for name in names} - {MASK}


def without_names(names: Set[str], shape: type[File | Commit], chunk: bytes) -> bytes:
    entries = msgspec.json.decode(chunk, type=list[shape])  # type: ignore[valid-type]
    return to_blob([shape.without(entry, names) for entry in entries]).data


def mark_of(name: str) -> Hash:
    """The hash by which an erased path or commit subject is kept out of later versions."""
    return digest(f"\0name\0{name}".encode())
