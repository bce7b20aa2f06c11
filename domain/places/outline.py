"""What a folder, a file or a class holds."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from fnmatch import fnmatchcase

import numpy as np
from msgspec import Struct

from domain.maps.facts import Lines
from domain.packs.corpus import Corpus, Shape
from domain.packs.leaders.leader import parts_of
from domain.places.place import node_called
from domain.text.paths import Purpose, normal

SIGNATURE_CHARACTERS = 120


class OutlineEntry(Struct, frozen=True):
    name: str
    """A symbol's signature, a heading, or a name in a folder. A folder's ends in a slash."""
    lines: Lines | None = None
    depth: int = 0
    files: int | None = None
    """How many a folder holds."""


def of(corpus: Corpus, typed: str) -> tuple[str, list[OutlineEntry]]:
    """The path that was meant, and its entries in order."""
    if "*" in typed:
        every = map(corpus.path_of, corpus.files.tolist())
        pattern = "*/" + normal(typed).replace("**/", "*").replace("[", "[[]")
        return typed, [OutlineEntry(one) for one in every if fnmatchcase(f"/{one}", pattern)]
    folder = "" if (path := normal(typed)) in ("", ".") else f"{path}/"
    files = corpus.within(path) if folder else corpus.files
    paths = [one for one in map(corpus.path_of, files.tolist()) if one.startswith(folder)]
    if paths:
        names = Counter("".join(one.removeprefix(folder).partition("/")[:2]) for one in paths)
        return folder or ".", [
            OutlineEntry(name, files=count if name.endswith("/") else None)
            for name, count in sorted(names.items())
        ]
    node = node_called(corpus, typed)
    entries = list(_parts(corpus, node))
    if corpus.nodes.shape[node] == Shape.FILE:
        entries += _components(corpus, node, {one.lines[0] for one in entries if one.lines})
    return corpus.path_of(node), sorted(entries, key=lambda one: (one.lines or (0,))[0])


def _components(corpus: Corpus, file: int, starts: Set[int]) -> Iterator[OutlineEntry]:
    """The endpoints and tables that a file declares where no symbol starts."""
    path, shapes = corpus.path_of(file), [Shape.ENDPOINT, Shape.DATA_ENTITY]
    for one in map(corpus.describe, np.flatnonzero(np.isin(corpus.nodes.shape, shapes)).tolist()):
        if one.path == path and one.lines and one.lines[0] not in starts:
            yield OutlineEntry(f"{one.name} ({one.kind})", one.lines)


def _parts(corpus: Corpus, top: int) -> Iterator[OutlineEntry]:
    """A function's local variables are left out, and so is the text between symbols."""
    nodes, text = corpus.nodes, corpus.text_of(top)
    depths = {top: -1} if nodes.shape[top] == Shape.FILE else {}
    for part in parts_of(nodes, nodes.file.item(top)):
        parent, shape = nodes.parent.item(part), nodes.shape[part]
        is_local = shape == Shape.VARIABLE and nodes.shape[parent] in (Shape.FUNCTION, Shape.TEST)
        is_between = shape == Shape.PASSAGE and nodes.purpose[part] != Purpose.PROSE
        if part == top or (parent in depths and not (is_local or is_between)):
            depths[part], subject = depths.get(parent, -1) + 1, corpus.describe(part)
            name = subject.name
            if lines := subject.signature:
                own = name.rpartition(".")[2]
                written = text[lines[0] - 1 : lines[1]]
                start = next((at for at, line in enumerate(written) if own in line), 0)
                name = " ".join(" ".join(written[start:]).split()).rstrip(" {:")
                name = re.sub(r"(?<=\() |,? (?=\))", "", name)
            cut = name[: SIGNATURE_CHARACTERS - 1] + "…" if name[SIGNATURE_CHARACTERS:] else name
            yield OutlineEntry(cut, subject.lines, depths[part])
