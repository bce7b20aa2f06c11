"""Finding what a task mentions exactly: names, paths, routes, stack frames and quoted messages."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from domain.maps.clues import ANY_METHOD
from domain.packs import sparse
from domain.packs import weights as w
from domain.packs.corpus import Address, Corpus, Field, Floats, Ints, Relation, Shape
from domain.packs.exact import distinct, saturate
from domain.packs.sparse import Sparse
from domain.packs.task import Frame, Task
from domain.text import words
from domain.text.paths import Purpose


def named(corpus: Corpus, names: Mapping[str, float], field: Field = Field.EXACT_NAME) -> Sparse:
    """How surely each node is meant. A name that many share says little of any."""
    term, node = corpus.holders(field, list(names))
    in_source = corpus.nodes.purpose[node] == Purpose.SOURCE
    namesakes = np.where(in_source, np.bincount(term, in_source)[term], np.bincount(term)[term])
    worth = np.fromiter(names.values(), float)[term] / np.sqrt(namesakes)
    return sparse.greatest(node, worth)


def modules(corpus: Corpus, task: Task) -> Sparse:
    """How surely each file is meant by a name: `DateParser` may mean `date_parser.py`."""
    worths: dict[str, float] = {}
    for name, worth in task.names.items():
        worth = math.sqrt(worth) * (1 if name in task.title_names else w.OUTSIDE_TITLE)
        for spelling in (name, "_".join(words.words_of(name))):
            worths[spelling] = max(worths.get(spelling, 0), worth)
    return named(corpus, worths, Field.EXACT_PATH)


def quoted(corpus: Corpus, phrases: Sequence[str]) -> Sparse:
    term, node = corpus.holders(Field.PHRASES, phrases)
    held = sparse.total(node, 1 / np.bincount(term)[term])
    return Sparse(held.nodes, saturate(held.values, half=w.HALF_PHRASES))


def mentioned(corpus: Corpus, paths: Sequence[Sequence[str]]) -> Sparse:
    """How surely each file is meant, going by the longest spelling of each path that exists."""
    path, file = _files(corpus, paths)
    return sparse.greatest(file, 1 / np.bincount(path)[path])


def given(corpus: Corpus, paths: Sequence[str]) -> Sparse:
    """The files at or under the paths that the caller named, each with its share of one."""
    path, file = corpus.holders(Field.EXACT_PATH, [f"/{path}" for path in paths])
    return sparse.greatest(file, 1 / np.bincount(path)[path])


def marked(corpus: Corpus, addresses: Iterable[Address]) -> Sparse:
    return sparse.of(dict.fromkeys(corpus.locate(addresses).tolist(), 1))


def by_file(corpus: Corpus, values: Sparse) -> Floats:
    """The value of each of the corpus's files."""
    found = np.zeros(len(corpus.files))
    is_file = corpus.nodes.shape[values.nodes] == Shape.FILE.value
    found[corpus.files.searchsorted(values.nodes[is_file])] = values.values[is_file]
    return found


def traced(corpus: Corpus, frames: Sequence[Frame]) -> Sparse:
    """The parts that stack frames point at. Those nearest the fault count most."""
    parts: dict[int, float] = {}
    index, file = _files(corpus, [frame.path for frame in frames])
    worth = 1.0
    for found in distinct(index)[: w.FRAMES]:
        meant = file[index == found]
        for one in meant if len(meant) <= w.FRAME_NAMESAKES else ():
            for part in _part_at(corpus, one, frames[found]).tolist():
                parts[part] = max(parts.get(part, 0), worth / len(meant))
        worth *= w.FRAME_DECAY
    return sparse.of(parts)


def traced_lines(corpus: Corpus, frames: Sequence[Frame]) -> Iterator[tuple[int, int]]:
    """The file and line of each frame, unless the code has moved since, or another file fits."""
    nodes = corpus.nodes
    index, files = _files(corpus, [frame.path for frame in frames])
    for found in distinct(index)[: w.FRAMES]:
        frame, meant = frames[found], files[index == found].tolist()
        if frame.function:
            _, named = corpus.holders(Field.EXACT_NAME, [frame.function])
            around = (nodes.first_line[named] <= frame.line) & (
                frame.line <= nodes.last_line[named]
            )
            meant = np.intersect1d(meant, nodes.file[named[around]]).tolist()
        if len(meant) == 1 and 0 < frame.line <= corpus.spans(meant[0]).last.max(initial=0):
            yield meant[0], frame.line


def routed(corpus: Corpus, routes: Sequence[tuple[str, str]]) -> Sparse:
    """How surely each node handles a route that the task mentions. A bare path may be a file's."""
    worth: dict[int, float] = {}
    for method, path in routes[: w.MOST_ROUTES]:
        if len(endpoints := corpus.endpoints(method, path)):
            steps = corpus.steps(endpoints)
            found = distinct(steps.node[steps.relation == Relation.HANDLES])
            share = (w.BARE_PATH if method == ANY_METHOD else 1) / np.sqrt(max(len(found), 1))
            worth |= {node: max(worth.get(node, 0), share) for node in found.tolist()}
    return sparse.of(worth)


def _part_at(corpus: Corpus, file: int, frame: Frame) -> Ints:
    """Go by the function's name first, since line numbers move, and then by the line."""
    nodes = corpus.nodes
    parts: Ints = np.arange(file, nodes.file.searchsorted(file, side="right"))
    parts = parts[nodes.shape[parts] != Shape.FILE]
    by_name = np.intersect1d(parts, corpus.holders(Field.EXACT_NAME, [frame.function])[1])
    parts = by_name if len(by_name) else parts
    around = parts[(nodes.first_line[parts] <= frame.line) & (frame.line <= nodes.last_line[parts])]
    return around[-1:] if len(around) else by_name


def _files(corpus: Corpus, paths: Sequence[Sequence[str]]) -> tuple[Ints, Ints]:
    """Pairs of a path's index and a file that the first of its spellings to exist fits."""
    owner = np.repeat(np.arange(len(paths)), [len(spellings) for spellings in paths])
    spelling, file = corpus.holders(Field.EXACT_PATH, [one for path in paths for one in path])
    first = np.full(len(paths), len(owner))
    np.minimum.at(first, owner[spelling], spelling)
    keep = spelling == first[owner[spelling]]
    return owner[spelling[keep]], file[keep]
