"""What these use cases need of the machine that holds the files."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple, Protocol

from application.maps.source_tree import SourceTree
from domain.errors import Invalid
from domain.knowledge.page import Page
from domain.maps.version import Reason
from domain.text.differences import Difference


class Remote(NamedTuple):
    """Where a repository was cloned from. It has no user, password, port or query."""

    host: str | None
    """None for a folder on this machine."""
    path: str


class OldestCommit(NamedTuple):
    commit: str
    parents: tuple[str, ...]
    """Only a shallow clone's oldest commit has any."""


class Lineage(Protocol):
    """What a git repository is recognised by."""

    def oldest(self) -> OldestCommit: ...

    def tips(self) -> Sequence[str]: ...

    def recent(self, count: int) -> Sequence[str]: ...


class Checkout(SourceTree, Protocol):
    """A source tree, with where it is and which repository it is of."""

    @property
    def folder(self) -> str:
        """Its full path."""

    @property
    def main_folder(self) -> str:
        """The full path of its repository's main worktree."""

    @property
    def subfolder(self) -> str:
        """Its path within its git repository. Empty for a whole one, and for a plain folder."""

    @property
    def folder_names(self) -> Sequence[str]:
        """The names of the folders that its repository could be called after, best first."""

    @property
    def ref(self) -> str:
        """The name under which its versions are recorded."""

    @property
    def is_revision(self) -> bool: ...

    def remote(self) -> Remote | None: ...

    def lineage(self) -> Lineage | None:
        """None if it has no commit."""

    def commit_date(self) -> date | None: ...

    def touched(self) -> Mapping[str, int]:
        """For each file of a working tree, a number that changes whenever the file does."""

    def unlisted(self) -> Mapping[str, Reason]:
        """The files that are there but not among its entries, and why."""

    def changes_since(self, base: str) -> Mapping[str, Difference]:
        """How its files differ from where it left `base` or, if that is empty, the main branch.

        Refuses if none does.
        """

    def path_of(self, typed: str) -> str:
        """The path from its root of what a user typed. One outside it is refused."""


class OutOfReach(Invalid):
    """A file cannot be read just now, which says nothing about what is in it."""


class Found(NamedTuple):
    path: str
    """From the folder that was searched. That of an unreadable folder ends in a slash."""
    passed_over: Reason | None = None


class Location(Protocol):
    """A file or folder of documents. `inner` is a path within it, and "" is the location itself.

    Whatever cannot be read raises `OutOfReach`.
    """

    @property
    def real_path(self) -> str:
        """In full, with links resolved."""

    def as_typed(self, inner: str = "") -> str:
        """The path as the user would recognise it."""

    def require(self) -> None:
        """Refuse if it is not there."""

    def is_folder(self, inner: str = "") -> bool: ...

    def is_file(self, inner: str = "") -> bool: ...

    def size_bytes(self, inner: str = "") -> int: ...

    def walk(self) -> Iterator[Found]:
        """Every file in it that is not hidden."""

    def page_path(self, inner: str) -> str:
        """A file's path from its page folder, its repository, or else the folder named."""

    def is_named_record(self, inner: str) -> bool:
        """Whether an `.adr-dir` file makes it a decision record."""

    def commit(self) -> str | None:
        """The commit that the git repository around it is at."""

    def read(self, inner: str = "") -> bytes:
        """Raises `TooLarge` for a file past the limit on documents."""

    def write(self, inner: str, data: bytes) -> None:
        """The file appears whole or not at all."""


class Converted(NamedTuple):
    text: str
    remarks: tuple[str, ...] = ()
    """What could not be read of a file that was read otherwise."""
    left_out: tuple[str, ...] = ()
    """What it holds that is not read by design, such as `2 pictures`."""
    title: str | None = None
    """None if its headings give it. Empty if it has none, whatever its text looks like."""


class Formats(Protocol):
    """Readers of file formats. Each raises `Invalid` with what is wrong with a file."""

    @property
    def version(self) -> str:
        """Changes whenever the same bytes could be read differently."""

    def is_document(self, path: str) -> bool: ...

    def convert(self, path: str, data: bytes) -> Converted:
        """A document as text with headings."""

    def decode(self, data: bytes) -> str | None:
        """The text, or None for binary data."""

    def read_page(self, path: str, text: str, kind: str = "") -> Page: ...

    def graph_symbols(self, data: bytes) -> Sequence[tuple[str, str]]:
        """The name and file of each symbol in a graphify graph."""
