"""What each file refers to. After an edit, only the files that it could affect are linked again."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from domain.log.blob import Blobs
from domain.maps.version import File
from domain.packs.corpus import Ints
from projections.core.arrays import hashed, packed, unpacked
from projections.core.documents import documents, read_facts
from projections.graph.linking.declarations import Declarations, declared_in
from projections.graph.linking.files import Files
from projections.graph.linking.names import Names
from projections.graph.linking.outline import Symbol
from projections.graph.linking.placed_modules import place_modules, placed_in
from projections.graph.linking.resolved_clues import EVERY_FILE, ResolvedClue, resolve_clues
from projections.graph.linking.resolver import Resolvers
from projections.graph.linking.uses import is_guessable, uses_in


class Links(NamedTuple):
    """Tables whose first column is a file's index in the listing."""

    resolved: Ints
    """File, part, line, target file, target part, and whether that is certain."""
    guessed: Ints
    """File, part, line, and the hash of a name that could not be resolved."""
    offered: Ints
    """The same, for the definitions that such a name may mean."""
    consulted: Ints
    """File, and a file that its links depend on. Configuration is consulted by `EVERY_FILE`."""
    declared: Ints
    """File, and the code of something that it declares in a namespace."""
    packed_clues: Ints

    @property
    def clues(self) -> list[ResolvedClue]:
        """In the order of their files."""
        return unpacked(self.packed_clues, list[ResolvedClue])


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
    listing: Sequence[File],
    earlier: tuple[Sequence[File], Links] | None,
) -> Links:
    """The links of these files, which are the same whichever earlier version is reused."""
    tree = _Tree(blobs, listing)
    files = Files(
        paths=[file.path for file in listing],
        facts=lambda file: read_facts(blobs, listing[file].facts),
        resolver=cache(lambda language: resolvers(language, tree)),
    )
    stale = _stale(files, listing, *earlier) if earlier else None
    if earlier is None or stale is None:
        every = range(len(listing))
        return _link(files, tree, every, _declared(files, every))
    fresh = _link(files, tree, stale, earlier[1].declared)
    kept = (table[~np.isin(table[:, 0], stale)] for table in earlier[1][:-2])
    tables = map(np.concatenate, zip(kept, fresh[:-2], strict=True))
    relinked = set(stale)
    found = [one for one in earlier[1].clues if one.file not in relinked] + fresh.clues
    return Links._make((*tables, fresh.declared, packed(sorted(found, key=lambda one: one.file))))


def _stale(
    files: Files, listing: Sequence[File], before: Sequence[File], links: Links
) -> list[int] | None:
    """The files to link again, or None for all: a new path or declaration can change any name."""
    if files.paths != [file.path for file in before]:
        return None
    changed = [number for number, file in enumerate(listing) if file != before[number]]
    declared = links.declared[np.isin(links.declared[:, 0], changed)]
    if not np.array_equal(declared, _declared(files, changed)):
        return None
    readers = links.consulted[np.isin(links.consulted[:, 1], changed), 0].tolist()
    return None if EVERY_FILE in readers else sorted({*changed, *readers})


def _declared(files: Files, which: Sequence[int]) -> Ints:
    rows = [
        (file, code)
        for file in which
        for code in sorted([*declared_in(files, file), *placed_in(files, file)])
    ]
    return np.array(rows, np.int64).reshape(-1, 2)


def _link(files: Files, tree: _Tree, which: Sequence[int], declared: Ints) -> Links:
    place_modules(files, declared)
    names = Names(files, Declarations(files, declared.tolist()))
    resolved, guessed, offered, consulted = [], [], [], []
    found: list[ResolvedClue] = []
    for file in which:
        files.consulted = set()
        facts, resolver = files.outline(file).facts, files.resolver(file)
        language = resolver.platform or facts.language
        for part, line, target, is_sure in uses_in(names, file):
            if isinstance(target, Symbol):
                resolved.append((file, part, line, *target, is_sure))
            else:
                guessed.append((file, part, line, f"{language} {target}"))
        offered += [
            (file, index, part.lines[0], f"{language} {part.name}")
            for index, part in enumerate(facts.parts)
            if is_guessable(part, resolver) or resolver.is_global(files.paths[file], part)
        ]
        found += resolve_clues(names, file)
        consulted += [(file, other) for other in files.consulted]
    consulted += [(EVERY_FILE, other) for other in tree.consulted]
    return Links(
        resolved=np.array(resolved, np.int32).reshape(-1, 6),
        guessed=_named_table(guessed),
        offered=_named_table(offered),
        consulted=np.array(consulted, np.int32).reshape(-1, 2),
        declared=declared,
        packed_clues=packed(found),
    )


def _named_table(rows: Sequence[tuple[int, int, int, str]]) -> Ints:
    places = np.array([row[:3] for row in rows], np.int64).reshape(-1, 3)
    return np.column_stack([places, hashed(row[3] for row in rows)])
