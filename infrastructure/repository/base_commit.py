"""The commit that a checkout's changes are counted from."""

from functools import partial, reduce

from domain.errors import NotFound, Refusal
from infrastructure.repository.git import Git

_MAIN_NAMES = ("main", "master", "trunk")
_PLACES = ("refs/heads/", "refs/remotes/origin/", "refs/remotes/upstream/")


def base_commit(git: Git, head: str, branch: str, base: str) -> str:
    """Where `head`, which is on `branch`, left `base`. With no base, where it left the main one."""
    if base and not git.commit(base):
        raise NotFound(f"branch or commit in {git.folder} called", base)
    tips = [base] if base else _main_branches(git, branch)
    forks = [fork for tip in tips if (fork := _merge_base(git, head, git.commit(tip) or ""))]
    if not forks:
        raise Refusal(
            f"This branch has no commit in common with {tips[0]!r}. "
            "If the clone is shallow, fetch more of its history."
        )
    return reduce(partial(_later, git), forks)


def _main_branches(git: Git, branch: str) -> list[str]:
    """The main branch here and at the remotes, any of which may be behind the others.

    On the main branch itself only the remotes' count, so that unpushed commits are changes.
    """
    default = git.ask("--verify", "--quiet", "--symbolic-full-name", f"{_PLACES[1]}HEAD") or ""
    for name in filter(None, (default.removeprefix(_PLACES[1]), *_MAIN_NAMES)):
        if found := [place + name for place in _PLACES if git.commit(place + name)]:
            return [ref for ref in found if ref != _PLACES[0] + branch] or found
    raise Refusal(
        f"{git.folder} has no branch called main, master or trunk, and no origin/HEAD. "
        "Name the branch or commit that the changes are to be counted from."
    )


def _merge_base(git: Git, one: str, other: str) -> str | None:
    """`rev-parse` lists both ends of `A...B`, and then each merge base after a caret."""
    listed = (git.ask(f"{one}...{other}") or "").split()
    return next((line[1:] for line in listed if line.startswith("^")), None)


def _later(git: Git, one: str, other: str) -> str:
    return other if _merge_base(git, one, other) == one else one
