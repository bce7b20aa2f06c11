"""The commits by which a repository is recognised."""

from dataclasses import dataclass

from application.checkouts.ports import OldestCommit
from infrastructure.repository.git import Git

_COMMIT_BYTES = 1_000_000
_MAIN_BRANCHES = [
    f"refs/{where}/{branch}"
    for where in ("heads", "remotes/origin")
    for branch in ("main", "master", "trunk", "HEAD")
]


@dataclass(frozen=True)
class GitLineage:
    git: Git
    commit: str

    def oldest(self) -> OldestCommit:
        """By first parents, so that merging another repository in does not change it."""
        [found] = self.git.ids("--first-parent", "--max-parents=0", self.commit)
        [content] = self.git.objects([(found, _COMMIT_BYTES)])
        header = content.partition(b"\n\n")[0] if isinstance(content, bytes) else b""
        lines = header.decode(errors="replace").split("\n")
        return OldestCommit(found, tuple(line[7:] for line in lines if line.startswith("parent ")))

    def tips(self) -> list[str]:
        """This commit, and those that the main branch is at here and at the remote."""
        return self.git.ids("--no-walk", "--ignore-missing", self.commit, *_MAIN_BRANCHES)

    def recent(self, count: int) -> list[str]:
        """The newest commits of its own branches, and those that were checked out before."""
        most = f"--max-count={count}"
        earlier = self.git.ids(most, "--walk-reflogs", "HEAD") if self.git.commit("HEAD") else []
        return [*self.git.ids(most, "--branches", "--remotes=origin", self.commit), *earlier]
