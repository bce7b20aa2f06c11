"""Taking text out of a store whose events never change."""

from collections.abc import Collection, Iterator
from typing import get_args

from domain.identity import Hash
from domain.log.envelope import Decider, Event, Recorded

STREAM = "erasure"
"""Whatever a workspace's caches hold from before this stream's last event is thrown away."""
BLOBS_PER_EVENT = 1000


class BlobsErased(Event, frozen=True, tag="blobs.erased.v1"):
    """These can never be stored again."""

    blobs: tuple[Hash, ...]


class BlobsFreed(Event, frozen=True, tag="blobs.freed.v1"):
    """These were derived from what was erased, or only took up room.

    The same content may be stored again.
    """

    blobs: tuple[Hash, ...]


class BlobsRewritten(Event, frozen=True, tag="blobs.rewritten.v1"):
    """These lists have lost the entries that were erased, and keep their names and all else."""

    digests: dict[Hash, Hash]
    """For each blob's name, the hash of what it holds from now on."""


ErasureEvent = BlobsErased | BlobsFreed | BlobsRewritten
TYPES = tuple(event.type() for event in get_args(ErasureEvent))


def evolve(banned: frozenset[Hash], recorded: Recorded[ErasureEvent]) -> frozenset[Hash]:
    return banned.union(recorded.event.blobs) if isinstance(recorded.event, BlobsErased) else banned


BANNED: Decider[frozenset[Hash], ErasureEvent] = Decider(frozenset(), evolve)


def portions(blobs: Collection[Hash]) -> Iterator[tuple[Hash, ...]]:
    ordered = tuple(sorted(blobs))
    for start in range(0, len(ordered), BLOBS_PER_EVENT):
        yield ordered[start : start + BLOBS_PER_EVENT]
