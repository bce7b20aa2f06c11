"""A scratch working tree, for peers that read files and history from disk."""

import os
import shutil
import subprocess
from pathlib import Path

from domain.limits import Limits
from domain.maps.version import Reason
from infrastructure.repository.git import Git
from infrastructure.repository.revision import Revision

_MOST_BYTES = 20_000_000


class Export:
    """It borrows the clone's objects and has no refs, so no later commit is in its history.

    The clone is only read. Unlike `git checkout`, this runs no filter, and passes over a file
    that a partial clone lacks.
    """

    def __init__(self, clone: Git, folder: Path) -> None:
        assert clone.common_directory
        self.folder = folder
        self._clone = clone
        self._written: set[tuple[str, str]] = set()
        folder.mkdir()
        self._git("init", "--template=")
        (folder / ".git/objects/info/alternates").write_text(f"{clone.common_directory}/objects\n")
        if (shallow := clone.common_directory / "shallow").exists():
            shutil.copy(shallow, folder / ".git")

    def move_to(self, commit: str) -> None:
        """Only files that differ are written, so a peer's cache of the others stays good."""
        revision = Revision(self._clone, commit, Limits())
        self._git("read-tree", revision.commit)  # which refuses paths that lead out of the folder
        self._git("update-ref", "--no-deref", "HEAD", revision.commit)
        wanted = {(one.path, one.stamp) for one in revision.entries() if not one.reason}
        for path, _ in self._written - wanted:
            self._remove(self.folder / path)
        new = sorted(wanted - self._written)
        contents = self._clone.objects((id, _MOST_BYTES) for _, id in new)
        self._written &= wanted
        for (path, id), content in zip(new, contents, strict=True):
            if not isinstance(content, Reason):
                (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
                (self.folder / path).write_bytes(content)
                self._written.add((path, id))

    def read(self, path: str) -> bytes:
        return (self.folder / path).read_bytes()

    def _remove(self, file: Path) -> None:
        file.unlink()
        if not any(file.parent.iterdir()):
            os.removedirs(file.parent)  # a later commit may have a file of that name

    def _git(self, *arguments: str) -> None:
        """GIT_DIR and its like are dropped, since they would aim these writes elsewhere."""
        settings = {name: one for name, one in os.environ.items() if not name.startswith("GIT_")}
        subprocess.run(
            ["git", *arguments], cwd=self.folder, env=settings, check=True, capture_output=True
        )
