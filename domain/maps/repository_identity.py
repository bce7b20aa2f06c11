"""What each repository is, so that a checkout is known by more than its folder's name."""

from collections.abc import Mapping
from typing import Annotated

from msgspec import Meta, Struct

from domain.identity import Hash
from domain.log.envelope import Decider, Event, Recorded
from domain.values import Value

STREAM = "repository-identities"


class Identity(Value, frozen=True, omit_defaults=True):
    """What a checkout says of itself. Each part is a hash, so no address or path is given away."""

    remotes: Annotated[tuple[Hash, ...], Meta(max_length=8)] = ()
    """Its remote, in each of the ways in which it can be recognised."""
    root: Hash | None = None
    """Its first commit. A shallow clone and a plain folder have none."""
    folder: Hash | None = None
    """Its path."""
    place: Hash | None = None
    """Its path together with its machine."""


class RepositoryIdentified(Event, frozen=True, tag="repository.identified.v1"):
    repository: str
    identity: Identity


class Known(Struct, frozen=True):
    """The union of the identities of one repository's checkouts."""

    remotes: frozenset[Hash] = frozenset()
    roots: frozenset[Hash] = frozenset()
    folders: frozenset[Hash] = frozenset()
    places: frozenset[Hash] = frozenset()

    def plus(self, identity: Identity) -> "Known":
        return Known(
            remotes=self.remotes.union(identity.remotes),
            roots=self.roots.union(filter(None, [identity.root])),
            folders=self.folders.union(filter(None, [identity.folder])),
            places=self.places.union(filter(None, [identity.place])),
        )


Repositories = Mapping[str, Known]
"""By name, in the order in which they were first identified."""


def evolve(known: Repositories, recorded: Recorded[RepositoryIdentified]) -> Repositories:
    name, identity = recorded.event.repository, recorded.event.identity
    return {**known, name: known.get(name, Known()).plus(identity)}


IDENTITIES: Decider[Repositories, RepositoryIdentified] = Decider({}, evolve)


def identify(known: Repositories, name: str, identity: Identity) -> list[RepositoryIdentified]:
    """Record what a checkout says of its repository, unless all of it is known."""
    if name in known and known[name].plus(identity) == known[name]:
        return []
    return [RepositoryIdentified(repository=name, identity=identity)]


def is_same(known: Known, identity: Identity) -> bool | None:
    """Whether a checkout is of this repository. None if only its commits or files can tell.

    Remotes come first, since a fork and a copy of a template have the first commit of another.
    """
    is_here, has_root = identity.place in known.places, identity.root in known.roots
    if not known.remotes.isdisjoint(identity.remotes) or (is_here and has_root):
        return True
    if known.remotes and identity.remotes:
        return False
    if is_here:
        return None if known.roots or known.remotes else True
    if has_root:
        return None if known.remotes or identity.remotes else True
    return False if known.roots and identity.root else None
