"""What each file refers to. After an edit, only the files that it could affect are linked again."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from domain.blob import Blobs
from domain.facts import TOP_LEVEL
from domain.pack.corpus import Ints
from domain.system_map import File
from projections.arrays import hashed
from projections.documents import documents, read_facts
from projections.graph.names import Module, Names, Symbol
from projections.graph.resolver import Resolvers

EVERY_FILE = -1


class Links(NamedTuple):
    """Tables whose first column is a file's place in the listing."""

    resolved: Ints
    """File, part, line, target file, target part."""
    guessed: Ints
    """File, part, line, and the hash of a method's name that is all there is to go by."""
    consulted: Ints
    """File, and a file on which its links rest. Configuration is consulted by `EVERY_FILE`."""


class _Tree:
    def __init__(self, blobs: Blobs, files: Sequence[File]) -> None:
        self.consulted: set[int] = set()
        self._blobs = blobs
        self._files = files
        self._numbers = {file.path: number for number, file in enumerate(files)}

    @property
    def paths(self) -> Collection[str]:
        return self._numbers.keys()

    def text(self, path: str) -> str | None:
        if (number := self._numbers.get(path)) is None:
            return None
        self.consulted.add(number)
        return next(documents(self._blobs, [self._files[number]])).text


def link(
    blobs: Blobs,
    resolvers: Resolvers,
    files: Sequence[File],
    earlier: tuple[Sequence[File], Links] | None,
) -> Links:
    """The links of these files, which are the same whichever earlier version is reused."""
    stale = _stale(files, *earlier) if earlier else None
    if earlier is None or stale is None:
        return _link(blobs, resolvers, files, range(len(files)))
    fresh = _link(blobs, resolvers, files, stale)
    kept = (table[~np.isin(table[:, 0], stale)] for table in earlier[1])
    resolved, guessed, consulted = map(np.concatenate, zip(kept, fresh, strict=True))
    return Links(resolved, guessed, consulted)


def _stale(files: Sequence[File], before: Sequence[File], links: Links) -> list[int] | None:
    """The files to link again, or None for all: a path that comes or goes can change any import."""
    if [file.path for file in files] != [file.path for file in before]:
        return None
    changed = [number for number, file in enumerate(files) if file != before[number]]
    readers = links.consulted[np.isin(links.consulted[:, 1], changed), 0].tolist()
    return None if EVERY_FILE in readers else sorted({*changed, *readers})


def _link(blobs: Blobs, resolvers: Resolvers, files: Sequence[File], which: Sequence[int]) -> Links:
    tree = _Tree(blobs, files)
    names = Names(
        paths=[file.path for file in files],
        facts=lambda file: read_facts(blobs, files[file].facts),
        resolver=cache(lambda language: resolvers(language, tree)),
    )
    resolved, guessed, guesses, consulted = [], [], [], []
    for file in which:
        names.consulted = set()
        for part, line, target in _targets(names, file):
            if isinstance(target, Symbol):
                resolved.append((file, part, line, *target))
            else:
                guessed.append((file, part, line))
                guesses.append(target)
        consulted += [(file, other) for other in names.consulted]
    consulted += [(EVERY_FILE, other) for other in tree.consulted]
    return Links(
        resolved=np.array(resolved, np.int32).reshape(-1, 5),
        guessed=np.column_stack([np.array(guessed, np.int64).reshape(-1, 3), hashed(guesses)]),
        consulted=np.array(consulted, np.int32).reshape(-1, 2),
    )


def _targets(names: Names, file: int) -> Iterator[tuple[int, int, Symbol | str]]:
    """A part and a line, with the symbol meant there or else the name of the method called."""
    facts = names.facts(file)
    for one in facts.imports:
        for other in names.imported_files(file, one):
            yield TOP_LEVEL, one.line, Symbol(other, TOP_LEVEL)
    for reference in facts.references:
        target, is_whole = names.follow(Symbol(file, reference.part), reference.name)
        if isinstance(target, Symbol):
            yield reference.part, reference.line, target
        if not is_whole and reference.use == "call" and not isinstance(target, Module):
            yield reference.part, reference.line, reference.name.rpartition(".")[2]
