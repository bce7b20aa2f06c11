"""What each file refers to. After an edit, only the files that it could affect are linked again."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from domain.log.blob import Blobs
from domain.maps.facts import Facts
from domain.maps.version import File
from domain.packs.corpus import Bools, Ints
from projections.core.arrays import hashed, packed, unpacked
from projections.core.documents import decode_facts, documents, read_facts
from projections.graph.linking.declarations import Declarations, declared_in
from projections.graph.linking.files import Files
from projections.graph.linking.names import Names
from projections.graph.linking.outline import Outline, Symbol
from projections.graph.linking.placed_modules import place_modules, placed_in
from projections.graph.linking.resolved_clues import EVERY_FILE, ResolvedClue, resolve_clues
from projections.graph.linking.resolver import Resolvers
from projections.graph.linking.uses import is_guessable, uses_in

_READ_FILES = 200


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

    def of(self, files: Ints) -> "Links":
        """Only those that start in these files."""
        tables = (table.compress(_starts_in(table, files), axis=0) for table in self[:-1])
        wanted = set(files.tolist())
        return Links._make((*tables, packed([one for one in self.clues if one.file in wanted])))

    def replaced(self, files: Ints, fresh: "Links") -> "Links":
        """With fresh ones in place of those that start in these files."""
        kept = (table.compress(~_starts_in(table, files), axis=0) for table in self[:-1])
        tables = map(np.concatenate, zip(kept, fresh[:-1], strict=True))
        unwanted = set(files.tolist())
        clues = [one for one in self.clues if one.file not in unwanted] + fresh.clues
        return Links._make((*tables, packed(sorted(clues, key=lambda one: one.file))))


def _starts_in(table: Ints, files: Ints) -> Bools:
    return np.isin(table[:, 0], files, kind="table")


class Linked(NamedTuple):
    links: Links
    relinked: Ints | None
    """The files whose links may differ from the earlier version's. None if all were linked."""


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
) -> Linked:
    """The links of these files, which are the same whichever earlier version is reused."""
    tree, bodies = _Tree(blobs, listing), dict[str, bytes]()

    def facts_of(file: int) -> Facts:
        body = bodies.pop(listing[file].facts or "", None)
        return decode_facts(body) if body else read_facts(blobs, listing[file].facts)

    files = Files(
        paths=[file.path for file in listing],
        facts=facts_of,
        resolver=cache(lambda language: resolvers(language, tree)),
    )
    stale = _stale(blobs, files, listing, *earlier) if earlier else None
    if earlier is None or stale is None:
        for start in (every := range(len(listing)))[::_READ_FILES]:
            some = every[start : start + _READ_FILES]
            bodies.update(blobs.read([listing[file].facts or "" for file in some]))
            for file in some:
                files.outline(file)
        return Linked(_link(files, tree, every, _declared(files, every)), None)
    links, relinked = earlier[1], np.array([EVERY_FILE, *stale])
    tree.consulted.update(links.consulted[links.consulted[:, 0] == EVERY_FILE, 1].tolist())
    fresh = _link(files, tree, stale, links.declared).of(relinked)
    return Linked(links.replaced(relinked, fresh), relinked)


def _stale(
    blobs: Blobs, files: Files, listing: Sequence[File], before: Sequence[File], links: Links
) -> list[int] | None:
    """The files to link again, or None for all: a new path or declaration can change any name."""

    def readers_of(some: Sequence[int]) -> list[int]:
        return list(links.consulted[np.isin(links.consulted[:, 1], some), 0].tolist())

    def has_new_interface(file: int) -> bool:
        earlier = Outline(read_facts(blobs, before[file].facts))
        return not earlier.facts.text or earlier.interface() != files.outline(file).interface()

    if files.paths != [file.path for file in before]:
        return None
    changed = [number for number, file in enumerate(listing) if file != before[number]]
    declared = links.declared[np.isin(links.declared[:, 0], changed)]
    declared = declared[np.argsort(declared[:, 0], kind="stable")]
    if EVERY_FILE in readers_of(changed) or not np.array_equal(declared, _declared(files, changed)):
        return None
    return sorted({*changed, *readers_of(list(filter(has_new_interface, changed)))})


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
