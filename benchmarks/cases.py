"""A file of cases, and the clones that they are about."""

from pathlib import Path

import msgspec

from application.packs.evaluation import Case
from domain.errors import NotFound
from infrastructure.repository.git import Git


def read_cases(path: Path) -> list[Case]:
    return msgspec.json.Decoder(Case).decode_lines(path.read_bytes())


def clone_of(clones: Path, case: Case) -> Git:
    """The clone of `owner/name` is the folder `owner__name`. It may be bare."""
    folder = (clones / case.repo.replace("/", "__")).resolve()
    if not folder.is_dir() or (git := Git.around(folder)) is None:
        raise NotFound(f"clone of {case.repo} at", str(folder))
    return git


def oldest_first(cases: list[Case], clones: Path) -> list[Case]:
    """In this order each map differs little from the one before, and so is quick to make."""

    def place(case: Case) -> tuple[str, int]:
        [commit] = clone_of(clones, case).log([case.base_commit], files=False)
        return case.repo, commit.time

    return sorted(cases, key=place)
