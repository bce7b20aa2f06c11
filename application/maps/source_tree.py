"""What building a map needs of the machine that holds the files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from domain.maps.facts import Facts
from domain.maps.version import Commit, Entry, Reason


class SourceTree(Protocol):
    """A working tree, a revision or a plain folder."""

    @property
    def commit(self) -> str | None: ...

    @property
    def history_stamp(self) -> str:
        """With the same commit, the same stamp means the same history."""

    def entries(self) -> Sequence[Entry]: ...

    def contents(self, paths: Sequence[str]) -> Iterator[bytes | Reason]: ...

    def text_of(self, path: str, content: bytes | Reason) -> str | Reason:
        """A file's text, or why it has none."""

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, str | Reason]]:
        """Each path with the text of its contents."""

    def commit_ids(self) -> Sequence[str]:
        """Those of the history, newest first. They are far quicker to list than the history."""

    def history(self, only: Sequence[str] | None = None) -> Sequence[Commit]:
        """Newest first. Given some ids, it has at least those commits."""


class Parsed(NamedTuple):
    path: str
    facts: Facts
    reason: Reason | None = None


class Parser(Protocol):
    @property
    def version(self) -> str: ...

    def parse(self, texts: Iterable[tuple[str, str]], at_most: int) -> Iterator[Parsed]:
        """The facts of each path and text, in any order. There are `at_most` so many."""
