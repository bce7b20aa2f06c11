"""What one call of a tool read, edited and committed in a working tree."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from api.editors.editor import Reading, Tool
from api.editors.scratch import Scratch
from application.sessions.tools import FileRead
from domain.identity import short_id
from domain.limits import Limits
from domain.text.printable import printable
from infrastructure.repository.git import Git
from infrastructure.repository.snapshot import Snapshot, Work, snapshot, work_since
from infrastructure.repository.working_tree import WorkingTree


@dataclass(frozen=True)
class ToolWork:
    """Calls can overlap, in one session or in two. A change belongs to the first that sees it."""

    git: Git
    tree: WorkingTree
    folder: Path
    """What the editor's relative paths start from."""
    agent: str
    scratch: Scratch
    limits: Limits

    def begin(self, call: str) -> None:
        self.scratch.put(self._name(call), snapshot(self.git, self.tree))

    def end(self, call: str, tool: Tool) -> Work:
        if tool.edits and (found := self._located(tool.edits)):
            path, full = found
            work = Work({path: full.lstat().st_ctime_ns if os.path.lexists(full) else None})
        elif tool.may_edit and (before := self.scratch.get(self._name(call), Snapshot)):
            work = work_since(before, self.git, self.tree, self.limits)
        else:
            return Work({})
        with self.scratch.locked():
            for name in self.scratch.names(self._of_tree) if any(work) else ():
                if name != self._name(call) and (other := self.scratch.get(name, Snapshot)):
                    self.scratch.put(name, other.allowing_for(work))
        return work

    def forget(self, call: str = "") -> None:
        """With no call, all of this agent's: one that was refused or interrupted has no end."""
        self.scratch.remove(*self.scratch.names(self._name(call)))

    def read(self, reading: Reading | None) -> tuple[FileRead, ...]:
        if reading and (found := self._located(reading.path)) and found[1].is_file():
            with suppress(OSError), found[1].open("rb") as file:
                count = len(file.read(self.limits.file_bytes).splitlines())
                first, last = max(reading.first_line, 1), min(reading.last_line or count, count)
                return (FileRead(found[0], first, last),) if first <= last else ()
        return ()

    def _located(self, typed: str) -> tuple[str, Path] | None:
        """The file's path in its worktree, if that is one of this repository's."""
        full = Path(os.path.realpath(self.folder / Path(typed).expanduser()))
        git = Git.around(full.parent)
        if not (git and git.work_tree):
            return None
        if git.work_tree != self.tree.root:
            at_top = Git(git.directory, git.work_tree, git.work_tree)
            if at_top.common_directory != self.git.common_directory:
                return None
        return printable(full.relative_to(git.work_tree).as_posix()), full

    @property
    def _of_tree(self) -> str:
        return f"snapshot-{short_id(self.tree.folder, length=16)}-"

    def _name(self, call: str) -> str:
        return f"{self._of_tree}{short_id(self.agent)}-{call}"
