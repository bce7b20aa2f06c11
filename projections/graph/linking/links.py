"""What each file refers to. After an edit, only the files that it could affect are linked again."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from domain.log.blob import Blobs
from domain.maps.facts import IMPLIED, TOP_LEVEL, Part, PartKind
from domain.maps.version import File
from domain.packs.corpus import Ints
from projections.core.arrays import hashed, packed, unpacked
from projections.core.documents import documents, read_facts
from projections.graph.linking.names import Module, Names, Symbol
from projections.graph.linking.resolved_clues import EVERY_FILE, ResolvedClue, resolve_clues
from projections.graph.linking.resolver import Resolver, Resolvers


class Links(NamedTuple):
    """Tables whose first column is a file's index in the listing."""

    resolved: Ints
    """File, part, line, target file, target part."""
    guessed: Ints
    """File, part, line, and the hash of a name that could not be resolved."""
    offered: Ints
    """The same, for the definitions that such a name may mean."""
    consulted: Ints
    """File, and a file that its links depend on. Configuration is consulted by `EVERY_FILE`."""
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
    files: Sequence[File],
    earlier: tuple[Sequence[File], Links] | None,
) -> Links:
    """The links of these files, which are the same whichever earlier version is reused."""
    stale = _stale(files, *earlier) if earlier else None
    if earlier is None or stale is None:
        return _link(blobs, resolvers, files, range(len(files)))
    fresh = _link(blobs, resolvers, files, stale)
    kept = (table[~np.isin(table[:, 0], stale)] for table in earlier[1][:-1])
    tables = map(np.concatenate, zip(kept, fresh[:-1], strict=True))
    relinked = set(stale)
    found = [one for one in earlier[1].clues if one.file not in relinked] + fresh.clues
    return Links._make((*tables, packed(sorted(found, key=lambda one: one.file))))


def _stale(files: Sequence[File], before: Sequence[File], links: Links) -> list[int] | None:
    """The files to link again, or None for all: a new or removed path can change any import."""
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
    resolved, guessed, offered, consulted = [], [], [], []
    found: list[ResolvedClue] = []
    for file in which:
        names.consulted = set()
        facts = names.outline(file).facts
        for part, line, target in _targets(names, file):
            if isinstance(target, Symbol):
                resolved.append((file, part, line, *target))
            else:
                guessed.append((file, part, line, f"{facts.language} {target}"))
        offered += [
            (file, index, part.lines[0], f"{facts.language} {part.name}")
            for index, part in enumerate(facts.parts)
            if _is_guessable(part, names.resolver(file))
        ]
        found += resolve_clues(names, file)
        consulted += [(file, other) for other in names.consulted]
    consulted += [(EVERY_FILE, other) for other in tree.consulted]
    return Links(
        resolved=np.array(resolved, np.int32).reshape(-1, 5),
        guessed=_named_table(guessed),
        offered=_named_table(offered),
        consulted=np.array(consulted, np.int32).reshape(-1, 2),
        packed_clues=packed(found),
    )


def _named_table(rows: Sequence[tuple[int, int, int, str]]) -> Ints:
    places = np.array([row[:3] for row in rows], np.int64).reshape(-1, 3)
    return np.column_stack([places, hashed(row[3] for row in rows)])


def _is_guessable(part: Part, resolver: Resolver) -> bool:
    if part.kind == PartKind.FUNCTION and (part.receiver or part.parent != TOP_LEVEL):
        return True
    return resolver.matches_by_name and part.kind not in (PartKind.PASSAGE, PartKind.TEST)


def _targets(names: Names, file: int) -> Iterator[tuple[int, int, Symbol | str]]:
    """Each reference's part and line, with the symbol that it means or else its last name."""
    facts, resolver = names.outline(file).facts, names.resolver(file)
    used: dict[int, int] = {}
    for reference in facts.references:
        scope = reference.part
        if reference.use == "base" and scope != TOP_LEVEL:
            scope = facts.parts[scope].parent  # a class's own members cannot be its base
        target, is_whole = names.follow(Symbol(file, scope), reference.name)
        if isinstance(target, Symbol):
            used[target.file] = min(reference.line, used.get(target.file, reference.line))
            yield reference.part, reference.line, target
        is_member = not is_whole and reference.use == "call" and not isinstance(target, Module)
        is_loose = resolver.matches_by_name or (
            resolver.has_implied_self and reference.use == "call"
        )
        if is_member or (is_loose and target is None):
            yield reference.part, reference.line, reference.name.rpartition(".")[2]
    for one in facts.imports:
        files = names.imported_files(file, one)
        if resolver.has_packages:
            # Of a package's files, those that are used. If it is loaded anyway, at least the first.
            is_needed = one.line != IMPLIED and not resolver.imports_only_name
            files = tuple(filter(used.__contains__, files)) or files[:is_needed]
        for other in files:
            yield TOP_LEVEL, one.line or used[other], Symbol(other, TOP_LEVEL)
