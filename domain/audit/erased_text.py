"""A text that is to be erased, and where it counts as present."""

from collections.abc import Iterator
from enum import Enum
from unicodedata import normalize

from msgspec import Struct
from msgspec.structs import astuple

from domain.log.blob import readings
from domain.maps.facts import Facts, Reference
from domain.packs.block import Framing
from domain.packs.candidate import Candidate


class ErasedText:
    """Matches the text with either line ending, and with accents composed or decomposed."""

    def __init__(self, text: str) -> None:
        lines = text.replace("\r\n", "\n").split("\n")
        self._forms = {text} | {
            normalize(form, ending.join(lines))
            for form in ("NFC", "NFD")
            for ending in ("\n", "\r\n")
        }

    def is_in_bytes(self, data: bytes) -> bool:
        return any(map(self.is_in, readings(data)))

    def is_in(self, value: object) -> bool:
        return any(form in text for text in _written(value) for form in self._forms)


def _written(value: object) -> Iterator[str]:
    """What people wrote in a value, without Satchel's own names of fields, kinds and blobs."""
    match value:
        case Enum():
            return
        case str():
            yield value
        case Facts():
            parts = value.namespaces, value.parts, value.imports, value.references, value.clues
            yield from _written((value.title, value.path, *parts))
        case Reference():
            yield value.name
        case Candidate():
            yield from _written((value.path, value.source, value.name))
            if value.kind == "page":  # any other's reason is one of Satchel's own phrases
                yield value.reason
        case Framing():
            yield from value.headings
        case Struct():
            yield from _written(astuple(value))
        case dict():
            yield from _written([*value, *value.values()])
            yield from (str(one) for one in value.values() if type(one) in (int, float))
        case list() | tuple():
            for item in value:
                yield from _written(item)
