"""A version's components, and which files belong to each."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from domain.identity import Hash
from domain.maps.endpoints import RouteTable
from domain.maps.version import File
from domain.packs.corpus import Bools, Ints, Shape
from domain.text.paths import folder_of
from projections.graph.components.component import Component
from projections.graph.components.services import ServiceFolders

NOWHERE = -1


class Section(NamedTuple):
    """One section of the generated page of a service or a module."""

    number: int
    title: str
    text: str
    quotes: Hash | None = None
    """The text of the file that it quotes, if any."""


class Folders(NamedTuple):
    names: list[str]
    of_files: Ints
    """For each file in the listing, an index into the names."""

    @classmethod
    def of(cls, files: Sequence[File]) -> "Folders":
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        of_files = np.array([numbers[folder_of(file.path)] for file in files], int)
        return cls(list(numbers), of_files)


class ComponentTable(dict[int, Component]):
    """Each component by its node number. The numbers start after the last file's parts."""

    def __init__(self, components: Sequence[Component], first: int, folders: Folders) -> None:
        super().__init__(enumerate(components, first))
        self.first = first
        self._listed = folders

    def of_shape(self, shape: Shape) -> dict[int, Component]:
        return {node: one for node, one in self.items() if one.shape == shape}

    @cached_property
    def by_key(self) -> dict[str, int]:
        return {one.key: node for node, one in self.items()}

    @cached_property
    def routes(self) -> RouteTable[int]:
        names = (
            (node, one.name.partition(" ")) for node, one in self.of_shape(Shape.ENDPOINT).items()
        )
        return RouteTable((method, path, node) for node, (method, _, path) in names)

    @cached_property
    def modules(self) -> Ints:
        """For each file in the listing, its module's node or `NOWHERE`."""
        nodes = {one.folder: node for node, one in self.of_shape(Shape.MODULE).items()}
        return self._of_files(lambda folder: nodes.get(folder, NOWHERE))

    @cached_property
    def services(self) -> Ints:
        """For each file in the listing, its service's node or `NOWHERE`."""
        return self._of_files(self.service_at)

    @cached_property
    def holders_of_files(self) -> Ints:
        """A file is in its module or, if its folder has no code, directly in its service."""
        return np.where(self.modules == NOWHERE, self.services, self.modules)

    def holder_of(self, component: Component) -> int:
        """The service of a module or an endpoint."""
        return self.by_key.get(Component(Shape.SERVICE, component.service).key, NOWHERE)

    def service_at(self, folder: str) -> int:
        service = self._folders.service_at(folder)
        return self.by_key[service.key] if service else NOWHERE

    def holds(self, node: int) -> Bools:
        """Which files of the listing a module or a service holds. Two services may share them."""
        if self[node].shape == Shape.MODULE:
            return np.equal(self.modules, node)
        return np.equal(self.services, self.service_at(self[node].folder or ""))

    def _of_files(self, of_folder: Callable[[str], int]) -> Ints:
        return np.array(list(map(of_folder, self._listed.names)), int)[self._listed.of_files]

    @cached_property
    def _folders(self) -> ServiceFolders:
        return ServiceFolders(self.values())
