"""A file or folder of documents on this machine's disk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from application.checkouts.ports import Found, OutOfReach
from domain.errors import NotFound, Unavailable
from domain.limits import Limits
from domain.text.printable import printable
from infrastructure.documents import folders
from infrastructure.documents.adr_dirs import AdrDirs
from infrastructure.files import replacing
from infrastructure.repository.git import Git


class DiskLocation:
    def __init__(self, typed: Path, limits: Limits) -> None:
        self._typed = typed
        self._real = Path(os.path.realpath(typed))
        self._limits = limits
        self._tops: dict[Path, Path] = {}
        self._adr_dirs = AdrDirs()
        self.real_path = self._real.as_posix()

    def as_typed(self, inner: str = "") -> str:
        return printable(str(self._typed / inner))

    def require(self) -> None:
        try:
            self._typed.stat()
        except (FileNotFoundError, NotADirectoryError):
            raise NotFound("file or folder", str(self._typed)) from None
        except OSError as error:
            raise Unavailable(f"Cannot read {self._typed}: {error.strerror}.") from error

    def is_folder(self, inner: str = "") -> bool:
        return os.path.isdir(self._real / inner)  # noqa: PTH112 - `is_dir` raises if access is denied

    def is_file(self, inner: str = "") -> bool:
        with _reading():
            return (self._real / inner).is_file()

    def size_bytes(self, inner: str = "") -> int:
        with _reading():
            return (self._real / inner).stat().st_size

    def walk(self) -> Iterator[Found]:
        return folders.walk(self._real)

    def page_path(self, inner: str) -> str:
        file = self._real / inner
        if file.parent not in self._tops:
            with _reading():
                self._tops[file.parent] = self._top_of(file.parent)
        return printable(file.relative_to(self._tops[file.parent]).as_posix())

    def is_named_record(self, inner: str) -> bool:
        return self._adr_dirs.name(self._real / inner)

    def commit(self) -> str | None:
        git = Git.around(self._real)
        return git.commit("HEAD") if git else None

    def read(self, inner: str = "") -> bytes:
        """By the path as typed, since a pipe such as /dev/stdin has no real one."""
        with _reading(), open(f"{self._typed}/{inner}" if inner else self._typed, "rb") as file:
            self._limits.check("document_bytes", "it", os.fstat(file.fileno()).st_size)
            return file.read()

    def write(self, inner: str, data: bytes) -> None:
        path = self._real / inner
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path, 0o666) as file:
                file.write(data)
        except OSError as error:
            raise Unavailable(f"Cannot write {path}: {error.strerror}.") from error

    def _top_of(self, folder: Path) -> Path:
        if page_folder := folders.page_folder_around(folder, self._real):
            return page_folder
        if (git := Git.around(folder)) and git.work_tree:
            return git.work_tree
        return (self._real if self._real.is_dir() else folder).parent


def page_folder_at(folder: Path, limits: Limits) -> DiskLocation:
    if not folder.is_dir():
        raise NotFound("folder", str(folder))
    return DiskLocation(folders.page_folder_in(Path(os.path.realpath(folder))), limits)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutOfReach(f"it cannot be read: {error.strerror}") from error
