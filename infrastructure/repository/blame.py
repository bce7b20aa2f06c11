"""Finding the commit that wrote a line, without `git blame`, which runs a repository's filters."""

import os
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from domain.errors import Invalid, Refusal
from domain.limits import Limits
from domain.maps.version import Reason
from infrastructure.decoding import decode
from infrastructure.repository.git import FILE_NAME_OPTIONS, LOG_OPTIONS, Git

RENAMED_FROM = 50
"""How many of a commit's deleted files are tried as the origin of one that it adds."""


def commit_of_line(git: Git, path: str, text: str, line: int, limits: Limits) -> str:
    """`text` is the file as it is now. A line is followed through merges and renames."""
    lines, at = text.removesuffix("\n").split("\n"), line - 1
    if not 0 <= at < len(lines):
        raise Invalid(f"{path} has lines 1 to {len(lines):,}.")
    commit, origins = "", [("HEAD", path)]
    while found := next(_holding(git, origins, lines, at, limits), None):
        revision, path, lines, at = found
        commit, *parents = _last_change(git, revision, path)
        origins = [(parent, path) for parent in parents]
        origins += ((one, old) for one in parents[:1] for old in _deleted(git, commit, path))
    if not commit:
        raise Refusal(f"Line {line} of {path} has not been committed yet.")
    return commit


def _holding(
    git: Git, origins: Sequence[tuple[str, str]], lines: Sequence[str], at: int, limits: Limits
) -> Iterator[tuple[str, str, list[str], int]]:
    """Each earlier file that has the line unchanged, with its lines and the line's place."""
    for revision, path in origins:
        [data] = (
            git.objects([(f"{revision}:{path}", limits.file_bytes)])
            if "\n" not in path
            else [Reason.UNREADABLE]
        )
        old = [] if isinstance(data, Reason) else (decode(data) or "").split("\n")
        for start, new_start, size in SequenceMatcher(
            None, old, lines, autojunk=False
        ).get_matching_blocks():
            if new_start <= at < new_start + size:
                yield revision, path, old, start + at - new_start


def _last_change(git: Git, revision: str, path: str) -> list[str]:
    """The commit that gave a file the text that it has at a revision, and its parents."""
    options = "--max-count=1", "--no-color", "--format=%H %P", revision, "--", f":(literal){path}"
    return git.output("log", *options).decode().split()


def _deleted(git: Git, commit: str, path: str) -> list[str]:
    """What a commit deleted, if it also added this file."""

    def named(change: str) -> list[str]:
        options = f"--diff-filter={change}", "--format=", "--no-walk", commit, "--"
        output = git.output("log", *LOG_OPTIONS, *FILE_NAME_OPTIONS, *options)
        return [one.strip("\n") for one in os.fsdecode(output).split("\0") if one.strip()]

    return named("D")[:RENAMED_FROM] if path in named("A") else []
