"""Files in batches that another process can index with no store at hand."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from domain.identity import Hash
from domain.log.blob import Blobs
from domain.maps.version import File
from projections.core.arrays import Arrays
from projections.core.documents import documents
from projections.search import segment

BATCH_BYTES = 4_000_000
"""The text in one batch. It bounds the memory that building one segment takes."""
_READ_FILES = 50


@dataclass
class Batch:
    files: list[File] = field(default_factory=list)
    bodies: dict[Hash, bytes] = field(default_factory=dict)

    def read(self, hashes: Collection[Hash]) -> Mapping[Hash, bytes]:
        return self.bodies


def batches(blobs: Blobs, files: Sequence[File]) -> Iterator[Batch]:
    batch, size = Batch(), 0
    for start in range(0, len(files), _READ_FILES):
        some = files[start : start + _READ_FILES]
        batch.files += some
        batch.bodies |= blobs.read([hash for one in some for hash in (one.text, one.facts) if hash])
        size += sum(len(batch.bodies.get(one.text or "", b"")) for one in some)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = Batch(), 0
    if batch.files:
        yield batch


def index(batch: Batch) -> Arrays:
    return segment.index(documents(batch, batch.files))
