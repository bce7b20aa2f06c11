"""The files within a folder, found without going through all of a repository's."""

from bisect import bisect_left
from functools import cached_property

from projections.graph.linking.resolver import Tree


class Listing:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def files_in(self, folder: str) -> list[str]:
        """Their paths from that folder, in order."""
        if not folder:
            return self._paths
        start, end = (bisect_left(self._paths, f"{folder}{after}") for after in "/0")
        return [path[len(folder) + 1 :] for path in self._paths[start:end]]

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self._tree.paths)
