"""Finding what a task mentions exactly: names, paths, routes, stack frames and quoted messages."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from domain.maps.clues import ANY_METHOD
from domain.packs import weights as w
from domain.packs.corpus import Address, Corpus, Field, Floats, Ints, Relation, Shape
from domain.packs.exact import greatest, saturate, total
from domain.packs.task import Frame, Task
from domain.text import words
from domain.text.paths import Purpose


def named(corpus: Corpus, names: Mapping[str, float], field: Field = Field.EXACT_NAME) -> Floats:
    """How surely each node is meant. A name that many share says little of any."""
    term, node = corpus.holders(field, list(names))
    in_source = corpus.nodes.purpose[node] == Purpose.SOURCE
    namesakes = np.where(in_source, np.bincount(term, in_source)[term], np.bincount(term)[term])
    worth = np.fromiter(names.values(), float)[term] / np.sqrt(namesakes)
    return greatest(node, worth, len(corpus.nodes.shape))


def modules(corpus: Corpus, task: Task) -> Floats:
    """How surely each file is meant by a name: `DateParser` may mean `date_parser.py`."""
    worths: dict[str, float] = {}
    for name, worth in task.names.items():
        worth = math.sqrt(worth) * (1 if name in task.title_names else w.OUTSIDE_TITLE)
        for spelling in (name, "_".join(words.words_of(name))):
            worths[spelling] = max(worths.get(spelling, 0), worth)
    return named(corpus, worths, Field.EXACT_PATH)


def quoted(corpus: Corpus, phrases: Sequence[str]) -> Floats:
    term, node = corpus.holders(Field.PHRASES, phrases)
    holders, holder = np.unique(node, return_inverse=True)
    worth = saturate(total(holder, 1 / np.bincount(term)[term], len(holders)), half=w.HALF_PHRASES)
    return greatest(holders, worth, len(corpus.nodes.shape))


def mentioned(corpus: Corpus, paths: Sequence[Sequence[str]]) -> Floats:
    """How surely each file is meant, going by the longest spelling of each path that exists."""
    path, file = _files(corpus, paths)
    return greatest(file, 1 / np.bincount(path)[path], len(corpus.nodes.shape))


def given(corpus: Corpus, paths: Sequence[str]) -> Floats:
    """The files at or under the paths that the caller named, each with its share of one."""
    path, file = corpus.holders(Field.EXACT_PATH, [f"/{path}" for path in paths])
    return greatest(file, 1 / np.bincount(path)[path], len(corpus.nodes.shape))


def marked(corpus: Corpus, addresses: Iterable[Address]) -> Floats:
    marks = np.zeros(len(corpus.nodes.shape))
    marks[corpus.locate(addresses)] = 1
    return marks


def traced(corpus: Corpus, frames: Sequence[Frame]) -> Floats:
    """The parts that stack frames point at. Those nearest the fault count most."""
    parts = np.zeros(len(corpus.nodes.shape))
    index, file = _files(corpus, [frame.path for frame in frames])
    worth = 1.0
    for found in np.unique(index)[: w.FRAMES]:
        meant = file[index == found]
        for one in meant if len(meant) <= w.FRAME_NAMESAKES else ():
            part = _part_at(corpus, one, frames[found])
            parts[part] = np.maximum(parts[part], worth / len(meant))
        worth *= w.FRAME_DECAY
    return parts


def traced_lines(corpus: Corpus, frames: Sequence[Frame]) -> Iterator[tuple[int, int]]:
    """The file and line of each frame, unless the code has moved since, or another file fits."""
    nodes = corpus.nodes
    index, files = _files(corpus, [frame.path for frame in frames])
    for found in np.unique(index)[: w.FRAMES]:
        frame, meant = frames[found], files[index == found].tolist()
        if frame.function:
            _, named = corpus.holders(Field.EXACT_NAME, [frame.function])
            around = (nodes.first_line[named] <= frame.line) & (
                frame.line <= nodes.last_line[named]
            )
            meant = np.intersect1d(meant, nodes.file[named[around]]).tolist()
        if len(meant) == 1 and 0 < frame.line <= corpus.spans(meant[0]).last.max(initial=0):
            yield meant[0], frame.line


def routed(corpus: Corpus, routes: Sequence[tuple[str, str]]) -> Floats:
    """How surely each node handles a route that the task mentions. A bare path may be a file's."""
    worth = np.zeros(len(corpus.nodes.shape))
    for method, path in routes[: w.MOST_ROUTES]:
        if len(endpoints := corpus.endpoints(method, path)):
            steps = corpus.steps(endpoints)
            found = np.unique(steps.node[steps.relation == Relation.HANDLES])
            share = (w.BARE_PATH if method == ANY_METHOD else 1) / np.sqrt(max(len(found), 1))
            worth[found] = np.maximum(worth[found], share)
    return worth


def _part_at(corpus: Corpus, file: int, frame: Frame) -> Ints:
    """Go by the function's name first, since line numbers move, and then by the line."""
    nodes = corpus.nodes
    parts: Ints = np.arange(file, np.searchsorted(nodes.file, file, side="right"))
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
