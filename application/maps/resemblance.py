"""Whether a stored map is of a checkout, judged by their commits and files.

This decides where remotes and first commits cannot: for a shallow clone without a remote, a plain
folder, rewritten history, and a repository that was mapped without saying what it is.
"""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import Annotated

from msgspec import Meta

from application.core.session import Reading
from application.maps.refs import pin_of
from domain.errors import Erased
from domain.identity import Hash, short_id
from domain.log.blob import from_blob
from domain.maps.version import COMMIT_DIGITS, File, MapVersion, commits_in, files_in
from domain.values import Value

SAMPLED_FILES = 200
SAMPLED_COMMITS = 10_000

Marks = Annotated[
    tuple[Annotated[str, Meta(max_length=64)], ...], Meta(max_length=3 * SAMPLED_COMMITS)
]


class Sample(Value, frozen=True):
    commits: Marks = ()
    """The first 12 digits of commits that the checkout has."""
    tips: Marks = ()
    """The same of those that it, and its main branch, are at."""
    files: Marks = ()
    """Hashes of the paths and texts of some files."""


def sampling_order(path: str) -> str:
    """Both sides sample in this order, and so choose the same files where they have the same."""
    return short_id(path)


def file_marks(ordered: Iterable[File]) -> tuple[str, ...]:
    marks = (short_id(file.path, file.text, length=16) for file in ordered if file.text)
    return tuple(islice(marks, SAMPLED_FILES))


def stored_map(session: Reading, repository: str) -> MapVersion | None:
    """The main branch's map or, failing that, the latest one."""
    versions: list[Hash] = list(session.catalog.refs(repository).values())
    if main := pin_of(session, repository, None):
        versions.append(main.version)
    with suppress(Erased):
        return from_blob(session.blobs, versions[-1], MapVersion) if versions else None
    return None


def shares_history(session: Reading, stored: MapVersion, sample: Sample) -> bool:
    """One must have the other's latest commit. Two copies of a template share only older ones."""
    if stored.commit and stored.commit[:COMMIT_DIGITS] in sample.commits:
        return True
    history = {commit.id for commit in commits_in(session.blobs, stored.history)}
    return not history.isdisjoint(sample.tips)


def shares_files(session: Reading, stored: MapVersion, sample: Sample) -> bool:
    """More than half of the files of each must be in the other, unchanged."""
    files = files_in(session.blobs, stored.files)
    theirs = set(file_marks(sorted(files, key=lambda file: sampling_order(file.path))))
    return 2 * len(theirs.intersection(sample.files)) > max(len(theirs), len(sample.files))
