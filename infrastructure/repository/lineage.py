"""The commits by which a repository is recognised."""

from typing import NamedTuple

from infrastructure.repository.git import Git

_COMMIT_BYTES = 1_000_000
_MAIN_BRANCHES = [
    f"refs/{where}/{branch}"
    for where in ("heads", "remotes/origin")
    for branch in ("main", "master", "trunk", "HEAD")
]


class Oldest(NamedTuple):
    commit: str
    parents: tuple[str, ...]
    """Only a shallow clone's oldest commit has any."""


def oldest(git: Git, commit: str) -> Oldest:
    """By first parents, so that merging another repository in does not change it."""
    [found] = _ids(git, "--first-parent", "--max-parents=0", commit)
    [content] = git.objects([found], _COMMIT_BYTES)
    header = content.partition(b"\n\n")[0] if isinstance(content, bytes) else b""
    lines = header.decode(errors="replace").split("\n")
    return Oldest(found, tuple(line[7:] for line in lines if line.startswith("parent ")))


def tips(git: Git, commit: str) -> list[str]:
    """This commit, and those that the main branch is at here and at the remote."""
    return _ids(git, "--no-walk", "--ignore-missing", commit, *_MAIN_BRANCHES)


def recent(git: Git, commit: str, count: int) -> list[str]:
    """The newest commits of its own branches, and those that were checked out before."""
    most = f"--max-count={count}"
    earlier = _ids(git, most, "--walk-reflogs", "HEAD") if git.commit("HEAD") else []
    return [*_ids(git, most, "--branches", "--remotes=origin", commit), *earlier]


def _ids(git: Git, *arguments: str) -> list[str]:
    return git.output("log", "--format=%H", "--no-color", *arguments, "--").decode().split()
