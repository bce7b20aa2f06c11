"""What a language must tell the linker: which files an import means, and how names are scoped."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import Protocol

from domain.maps.facts import Import, Part
from domain.text.paths import folder_of


class Tree(Protocol):
    """The files of one map version."""

    @property
    def paths(self) -> Collection[str]: ...

    def text(self, path: str) -> str | None:
        """The text of a configuration file, if it is there."""


class Resolver(ABC):
    has_packages = False
    """A module is a set of files, which offer what they define and nothing that they import."""
    platform = ""
    """Names are declared in namespaces, wherever their files lie. Languages that can use one
    another's declarations share a platform."""
    has_nested_namespaces = False
    """A name is also looked for in each namespace around the one where it is used."""
    has_includes = False
    """A file can use only what is declared in the files that it includes, directly or not."""
    imports_only_name = False
    """An import loads nothing, so one that is never used is no dependency."""
    has_implied_self = False
    """Within a class, a bare name can mean one of its members."""
    has_bare_modules = False
    """A name can start with a module that was never imported."""
    matches_by_name = False
    """A name that cannot be followed may mean any definition of that name."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    @abstractmethod
    def files(self, place: str, module: str) -> Sequence[str]:
        """The files that an import of `module` means at a place. Empty if it is external."""

    def place(self, path: str) -> str:
        """What a file's imports are relative to or, on a platform, the project that it is in."""
        return folder_of(path)

    def submodule(self, module: str, name: str) -> str | None:
        """The module that `name` would be if it were one inside `module`."""
        return None

    def implied(self, place: str, name: str) -> tuple[str, str] | None:
        """The module and the name in it that a framework imports where `name` is undeclared."""
        return None

    def project_imports(self, place: str) -> Sequence[Import]:
        """Those that a project's configuration makes for each of its files."""
        return ()

    def is_global(self, path: str, part: Part) -> bool:
        """Whether a member that cannot be followed may mean this part, though it is no method."""
        return False


class Unresolved(Resolver):
    """For a language in which no import names a file."""

    def files(self, place: str, module: str) -> Sequence[str]:
        return ()


Resolvers = Callable[[str, Tree], Resolver]
"""Gives the resolver of the named language."""
