"""Reading a map's files back from their blobs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from domain.identity import Hash
from domain.log.blob import Blobs
from domain.maps.facts import Facts
from domain.maps.version import File

_BATCH_FILES = 200
decode_facts = msgspec.json.Decoder(Facts).decode


class Document(NamedTuple):
    file: File
    text: str
    facts: Facts


def documents(blobs: Blobs, files: Sequence[File]) -> Iterator[Document]:
    """Each file with its text and facts. An erased file is an empty one."""
    for start in range(0, len(files), _BATCH_FILES):
        batch = files[start : start + _BATCH_FILES]
        bodies = blobs.read([hash for file in batch for hash in (file.text, file.facts) if hash])
        for file in batch:
            text, facts = bodies.get(file.text or ""), bodies.get(file.facts or "")
            if text is None or facts is None:
                yield Document(file, "", Facts())
            else:
                yield Document(file, text.decode(), decode_facts(facts))


def read_facts(blobs: Blobs, hash: Hash | None) -> Facts:
    body = blobs.read([hash]).get(hash) if hash else None
    return decode_facts(body) if body else Facts()
