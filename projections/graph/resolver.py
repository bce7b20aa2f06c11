"""What a language must tell the linker: which files an import means."""

from collections.abc import Callable, Collection, Sequence
from typing import Protocol


class Tree(Protocol):
    """The files of one map version."""

    @property
    def paths(self) -> Collection[str]: ...

    def text(self, path: str) -> str | None:
        """The text of a configuration file, if it is there."""


class Resolver(Protocol):
    def files(self, folder: str, module: str) -> Sequence[str]:
        """The files that an import of `module` means within `folder`. None, if it is external."""

    def submodule(self, module: str, name: str) -> str | None:
        """The module that `name` would be if it were one inside `module`."""


Resolvers = Callable[[str, Tree], Resolver | None]
"""Gives the resolver of the named language."""
