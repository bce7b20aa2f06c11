"""What a working tree and a revision have in common."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path

from application.checkouts.ports import Remote
from domain.errors import Invalid, Refusal
from domain.limits import Limits
from domain.maps.version import Commit, Entry, Reason
from domain.text.differences import Difference
from domain.text.printable import printable
from infrastructure.decoding import decode
from infrastructure.repository.base_commit import base_commit
from infrastructure.repository.changes import differences
from infrastructure.repository.git import Git, GitFailed
from infrastructure.repository.ignore import IgnoreRules
from infrastructure.repository.lineage import GitLineage
from infrastructure.repository.remote import remote_of
from infrastructure.repository.triage import text_of

SATCHEL_IGNORE = ".satchelignore"
_NAMED_COMMITS = 1000
"""More would not fit on a command line."""


class BaseCheckout(ABC):
    is_revision = False

    def __init__(self, root: Path, git: Git | None, commit: str | None, limits: Limits) -> None:
        self.root = root
        self.folder = str(root)
        self.commit = commit
        self.ignored: list[str] = []
        """What ignore rules left out of the entries. It is reported, but is no part of the map."""
        self._touched: dict[str, int] = {}
        self._git = git
        self._limits = limits

    @property
    @abstractmethod
    def ref(self) -> str:
        """The name under which this checkout's versions are recorded."""

    @abstractmethod
    def _list(self) -> Iterable[Entry]: ...

    @abstractmethod
    def contents(self, paths: Sequence[str]) -> Iterator[bytes | Reason]: ...

    def remote(self) -> Remote | None:
        return remote_of(self._git) if self._git else None

    def lineage(self) -> GitLineage | None:
        return GitLineage(self._git, self.commit) if self._git and self.commit else None

    def changes_since(self, base: str) -> dict[str, Difference]:
        if not self._git:
            raise Refusal(f"{self.root} is not in a git repository, so it has no changes.")
        if not self.commit:
            raise Refusal(f"{self.root} has no commit yet to count changes from.")
        commit = base_commit(self._git, self.commit, self.ref, base)
        if found := differences(self._at(self._git, commit), self):
            return found
        raise Refusal(
            f"No text has changed since {commit[:12]}, where this branch left "
            f"{repr(base) if base else 'the main one'}. Name an earlier base, such as HEAD~1."
        )

    def _at(self, git: Git, commit: str) -> "BaseCheckout":
        from infrastructure.repository.revision import Revision  # it extends this class

        return Revision(git, commit, self._limits)

    def path_of(self, typed: str) -> str:
        """A path from the root. It may be typed from there, from the current folder, or in full."""
        for start in (Path.cwd(), self.root):
            full = Path(os.path.realpath(start / typed.replace("\\", "/")))
            if full.is_relative_to(self.root) and (start == self.root or full.exists()):
                return "/".join(full.relative_to(self.root).parts)
        raise Invalid(f"The path {typed!r} is not inside {self.root}.")

    @property
    def main_folder(self) -> str:
        return str(self._main_worktree)

    @property
    def folder_names(self) -> Sequence[str]:
        return self._repository_folder.name, self._main_worktree.name

    @cached_property
    def subfolder(self) -> str:
        """Its path within its git repository. Empty for a whole one, and for a plain folder."""
        top = self._git.work_tree if self._git else None
        return "/".join(self.root.relative_to(top or self.root).parts)

    @cached_property
    def _main_worktree(self) -> Path:
        """The main worktree or, where a repository has none, this one."""
        if not (self._git and self._common):
            return self.root
        top = self._common.parent if self._common.name == ".git" else self._git.work_tree
        return (top or self._common) / self.subfolder

    @property
    def _repository_folder(self) -> Path:
        """The folder that it is named after. A bare repository's worktrees share it."""
        if self._common is None or self.subfolder or self._common.name == ".git":
            return self._main_worktree
        if self._common.name.startswith("."):  # such as `shop/.bare`
            return self._common.parent
        return self._common if self._common.suffix == ".git" else self._main_worktree

    @property
    def _common(self) -> Path | None:
        return self._git.common_directory if self._git else None

    @cached_property
    def history_stamp(self) -> str:
        shallow = self._git.ask("--git-path", "shallow") if self._git else None
        boundary = self.root / shallow if shallow else None
        deepened = boundary.stat().st_mtime_ns if boundary and boundary.exists() else None
        return f"{deepened} {self._limits.history_commits}"

    def commit_ids(self) -> Sequence[str]:
        if not (self._git and self.commit):
            return []
        return self._git.ids(f"--max-count={self._limits.history_commits}", self.commit)

    def history(self, only: Sequence[str] | None = None) -> Sequence[Commit]:
        if not (self._git and self.commit) or only == []:
            return []
        commits, count = [self.commit], self._limits.history_commits
        if only and len(only) <= _NAMED_COMMITS:
            commits, count = list(only), 0
        try:
            return self._git.log(commits, count)
        except GitFailed:  # a clone without trees knows its commits, but not their files
            return self._git.log(commits, count, files=False)

    def commit_date(self) -> date | None:
        if not (self._git and self.commit):
            return None
        [latest] = self._git.log([self.commit], files=False)
        return datetime.fromtimestamp(latest.time, UTC).date()

    def entries(self) -> Sequence[Entry]:
        """They are listed once. To see later changes, open the checkout again."""
        return self._listed

    def touched(self) -> dict[str, int]:
        """When each file was last changed in any way, in nanoseconds. A revision's never are."""
        self.entries()
        return self._touched

    @cached_property
    def _listed(self) -> Sequence[Entry]:
        storable = (one if one.path.isascii() else _storable(one) for one in self._list())
        listed = {entry.path: entry for entry in storable}

        def rules_at(path: str) -> str | None:
            return self._small_text(path) if path in listed and not listed[path].reason else None

        if SATCHEL_IGNORE not in "".join(listed):
            return list(listed.values())
        rules = IgnoreRules([SATCHEL_IGNORE], rules_at)
        ignored = set(filter(rules.ignores, listed))
        self.ignored += ignored
        return [entry for path, entry in listed.items() if path not in ignored]

    def unlisted(self) -> dict[str, Reason]:
        """What is there but not among the entries. Finding it is slow, so only a report asks."""
        return dict.fromkeys(self.ignored, Reason.IGNORED)

    def read(self, paths: Sequence[str]) -> Iterator[tuple[str, str | Reason]]:
        for path, content in zip(paths, self.contents(paths), strict=True):
            yield path, self.text_of(path, content)

    def text_of(self, path: str, content: bytes | Reason) -> str | Reason:
        return content if isinstance(content, Reason) else text_of(path, content, self._limits)

    def _small_text(self, path: str) -> str | None:
        [content] = self.contents([path])
        return None if isinstance(content, Reason) else decode(content)


def _storable(entry: Entry) -> Entry:
    if printable(entry.path) == entry.path:
        return entry
    return Entry(printable(entry.path), reason=Reason.UNREADABLE)
