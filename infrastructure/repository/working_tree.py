"""Files as they are on disk now, in a git working tree or a plain folder. No link is followed."""

import os
import stat
import time
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, cached_property
from operator import attrgetter
from pathlib import Path

from domain.identity import short_id
from domain.limits import Limits
from domain.maps.version import Entry, Reason
from domain.text.paths import folder_of
from domain.text.printable import printable
from infrastructure.descriptors import refuse_if_exhausted
from infrastructure.repository.checkout import SATCHEL_IGNORE, BaseCheckout
from infrastructure.repository.git import Git
from infrastructure.repository.ignore import IgnoreRules
from infrastructure.repository.triage import most_bytes

SETTLED_SECONDS = 2
"""A file touched more recently could change again within the same tick of a coarse clock."""
NEVER_SOURCE = frozenset({".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv"})
"""Left out of a plain folder, which seldom has rules of its own."""

_SAFELY = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)

_stamp_of = attrgetter("st_size", "st_mtime_ns", "st_ctime_ns", "st_ino")


class WorkingTree(BaseCheckout):
    def __init__(self, root: Path, git: Git | None, limits: Limits) -> None:
        super().__init__(root, git, git.commit("HEAD") if git else None, limits)

    @property
    def ref(self) -> str:
        if not (self._git and self.commit):
            return "main"
        return printable(self._git.branch("HEAD") or f"detached-{short_id(self.root)}")

    def unlisted(self) -> dict[str, Reason]:
        ignored = self._ls_files("--others", "--ignored", "--directory")
        by_git = dict.fromkeys(self._special_files(set(ignored)), Reason.UNREADABLE)
        by_git |= dict.fromkeys(ignored, Reason.IGNORED)
        return super().unlisted() | {printable(path): why for path, why in by_git.items()}

    def _special_files(self, ignored: Collection[str]) -> Iterator[str]:
        """Pipes, sockets and devices, which git passes over in silence."""
        folders = [""] if self._git else []
        while folders:
            folder = folders.pop()
            with suppress(OSError):
                for child in list(os.scandir(self.root / folder)):
                    path = f"{folder}{child.name}"
                    if not child.is_dir(follow_symlinks=False):
                        if not (child.is_symlink() or child.is_file()):
                            yield path
                    elif child.name not in NEVER_SOURCE and f"{path}/" not in ignored:
                        folders.append(f"{path}/")

    def _list(self) -> Iterator[Entry]:
        with ThreadPoolExecutor(1) as aside:  # git looks for new files while the rest are looked at
            untracked = aside.submit(self._ls_files, "--others")
            yield from self._entries(tracked := self._ls_files("--cached"))
        yield from self._entries(untracked.result())
        # A folder that the repository around it ignores is a plain folder in its own right.
        if not (tracked or untracked.result() or (self._git and self._git.work_tree == self.root)):
            yield from self._entries(list(self._walk()))

    def _entries(self, paths: Sequence[str]) -> Iterator[Entry]:
        settled, root = time.time_ns() - SETTLED_SECONDS * 10**9, str(self.root)
        usual_bytes = self._limits.file_bytes

        @cache
        def is_behind_link(folder: str) -> bool:
            return bool(folder) and (
                is_behind_link(folder_of(folder))
                or stat.S_ISLNK(os.lstat(f"{root}/{folder}").st_mode)
            )

        for path in paths:
            path = path.removesuffix("/")
            try:
                if is_behind_link(path.rpartition("/")[0]):
                    yield Entry(path, reason=Reason.LINK)
                    continue
                status = os.lstat(f"{root}/{path}")
            except (FileNotFoundError, NotADirectoryError):
                if path in self._outside_sparse_checkout:  # any other was deleted
                    yield Entry(path, reason=Reason.NOT_CHECKED_OUT)
                continue
            except OSError:
                yield Entry(path, reason=Reason.UNREADABLE)
                continue
            self._touched[path] = status.st_ctime_ns
            is_usual = stat.S_ISREG(status.st_mode) and status.st_size <= usual_bytes
            if not is_usual and (reason := self._reason(path, status)):
                yield Entry(path, reason=reason)
            elif status.st_ctime_ns < settled:
                yield Entry(path, _stamp_of(status))
            else:
                yield Entry(path)

    @cached_property
    def _outside_sparse_checkout(self) -> set[str]:
        """`-t` prints the index's own flags, and looks at no file."""
        return {line[2:] for line in self._ls_files("--cached", "-t") if line.startswith("S ")}

    def _reason(self, path: str, status: os.stat_result) -> Reason | None:
        if stat.S_ISLNK(status.st_mode):
            return Reason.LINK
        if stat.S_ISDIR(status.st_mode) and os.access(self.root / path, os.R_OK):
            return Reason.SUBMODULE
        if not stat.S_ISREG(status.st_mode):
            return Reason.UNREADABLE
        return Reason.TOO_LARGE if status.st_size > most_bytes(path, self._limits) else None

    def contents(self, paths: Sequence[str]) -> Iterator[bytes | Reason]:
        for path in paths:
            limit_bytes = most_bytes(path, self._limits)
            try:
                with open(os.open(f"{self.folder}/{path}", _SAFELY), "rb") as file:
                    # Asking for the limit's worth would have that much memory set aside.
                    size_bytes = min(os.fstat(file.fileno()).st_size, limit_bytes)
                    if len(data := file.read(size_bytes + 1) or b"") > size_bytes:
                        data += file.read(limit_bytes - size_bytes) or b""
            except OSError as error:
                refuse_if_exhausted(error)
                yield Reason.UNREADABLE
            else:
                yield data if len(data) <= limit_bytes else Reason.TOO_LARGE

    def _ls_files(self, *flags: str) -> list[str]:
        if self._git is None:
            return []
        output = self._git.output("ls-files", "-z", "--exclude-standard", *flags)
        return [path for path in os.fsdecode(output).split("\0") if path not in ("", "./")]

    def _walk(self) -> Iterator[str]:
        rules = IgnoreRules([".gitignore", SATCHEL_IGNORE], self._small_text)
        folders = [""]
        while folders:
            folder = folders.pop()
            try:
                children = list(os.scandir(self.root / folder))
            except OSError as error:
                refuse_if_exhausted(error)
                yield folder
                continue
            for child in children:
                path = f"{folder}/{child.name}".removeprefix("/")
                is_folder = child.is_dir(follow_symlinks=False)
                if child.name in NEVER_SOURCE or rules.ignores(path, is_folder=is_folder):
                    self.ignored.append(printable(path) + "/" * is_folder)
                elif is_folder:
                    folders.append(path)
                else:
                    yield path
