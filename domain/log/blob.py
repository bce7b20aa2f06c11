"""Text, kept apart from the events that name it so that it can be erased."""

import json
import re
from collections.abc import Collection, Mapping
from typing import Generic, Protocol, TypeVar

import msgspec
from msgspec import Struct

from domain.errors import Erased
from domain.identity import Hash, digest

T = TypeVar("T")

_JSON_START = re.compile(rb"\s*[\[{]")
_ESCAPE = r'\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])'
_JSON_ESCAPES = re.compile(f"{_ESCAPE}(?:{_ESCAPE})*")  # a plain first character is found quickly


class Blob(Struct, frozen=True, forbid_unknown_fields=True):
    data: bytes
    parent: Hash | None = None
    """The blob that this one was derived from, and must be erased with."""

    @property
    def hash(self) -> Hash:
        return digest(self.data)


class Salted(Struct, Generic[T], frozen=True):
    """What a person typed. The salt keeps its hash from confirming a guess after erasure."""

    salt: bytes
    value: T


class Blobs(Protocol):
    """The blobs of one workspace."""

    def read(self, hashes: Collection[Hash]) -> Mapping[Hash, bytes]:
        """The bodies of those blobs that are there. An erased one is left out."""


def to_blob(value: object, parent: Hash | None = None) -> Blob:
    return Blob(msgspec.json.encode(value, order="deterministic"), parent)


def body_of(blobs: Blobs, hash: Hash) -> bytes:
    try:
        return blobs.read([hash])[hash]
    except KeyError:
        raise Erased(hash) from None


def from_blob(blobs: Blobs, hash: Hash, shape: type[T]) -> T:
    return msgspec.json.decode(body_of(blobs, hash), type=shape)


def lines_of(blobs: Blobs, hash: Hash) -> list[str]:
    return body_of(blobs, hash).decode().split("\n")


def has_escapes(data: bytes) -> bool:
    """Whether a body may be JSON that says more than it shows."""
    return bool(_JSON_START.match(data)) and b"\\" in data


def readings(data: bytes) -> list[str]:
    """What a body says: as it is written and, if it has any, with its escapes read."""
    text = data.decode(errors="replace")
    if not has_escapes(data):
        return [text]
    return [text, _JSON_ESCAPES.sub(lambda run: json.loads(f'"{run[0]}"'), text)]
