"""A view's files, with what is worked out for each. After an edit, that is done for few."""

from collections.abc import Callable, Sequence
from operator import eq
from typing import NamedTuple

import numpy as np

from domain.log.blob import Blobs
from domain.maps.version import File
from domain.packs.corpus import Ints
from domain.text.interpreters import script_extension
from domain.text.paths import Purpose, may_be_script, purpose_of
from projections.core.arrays import hashed
from projections.core.documents import documents
from projections.core.latest import Latest
from projections.graph.components.table import Folders
from projections.search.segment import file_keys

Purposes = Callable[[Sequence[File]], list[Purpose]]


class Listing(NamedTuple):
    files: list[File]
    keys: Ints
    paths: Ints
    """Hashed."""
    purposes: Ints
    by_paths: Latest
    """For what no file's text has a say in. Listings with the same paths and purposes share it."""

    @property
    def folders(self) -> Folders:
        return self.by_paths.of("folders", None, lambda: Folders.of(self.files))


_NONE = np.zeros(0, np.int64)
NO_FILES = Listing([], _NONE, _NONE, _NONE, Latest())


def listing_of(files: list[File], purposes: Purposes, earlier: Listing = NO_FILES) -> Listing:
    if len(files) == len(earlier.files):
        row = np.where(list(map(eq, files, earlier.files)), np.arange(len(files)), -1)
    else:
        numbers = {file: number for number, file in enumerate(earlier.files)}
        row = np.array([numbers.get(file, -1) for file in files], int)
    new = [files[at] for at in np.flatnonzero(row < 0).tolist()]
    row[row < 0] = len(earlier.files) + np.arange(len(new))
    added = file_keys(new), hashed(file.path for file in new), np.array(purposes(new), np.int64)
    keys, paths, uses = (
        np.concatenate(pair)[row] for pair in zip(earlier[1:4], added, strict=True)
    )
    is_same = np.array_equal(paths, earlier.paths) and np.array_equal(uses, earlier.purposes)
    return Listing(files, keys, paths, uses, earlier.by_paths if files and is_same else Latest())


def purposes_in_repository(blobs: Blobs, files: Sequence[File]) -> list[Purpose]:
    """By its path, or its `#!` line."""
    unsure = [file for file in files if may_be_script(file.path)]
    scripts = {one.file for one in documents(blobs, unsure) if script_extension(one.text)}
    return [purpose_of(file.path, is_script=file in scripts) for file in files]


def purposes_in_collection(files: Sequence[File]) -> list[Purpose]:
    return [Purpose.KNOWLEDGE] * len(files)
