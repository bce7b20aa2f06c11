"""The chain of calls from one thing to another: the cheapest way through the map.

Every hop costs something. It costs more if its edge is only possible, if it leads to a hub, or if
it has nothing to do with what the question is about.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from domain.maps.clues import ANY_METHOD
from domain.packs import weights as w
from domain.packs.corpus import Bools, Corpus, Field, Floats, Relation, Shape
from domain.packs.exact import best
from domain.packs.leaders import ends
from domain.packs.leaders.leader import Leader, line_of, parts_of
from domain.packs.leaders.requests import Requests
from domain.packs.query import Question
from domain.text import words
from domain.text.paths import Purpose

_HOP = 0.3
_POSSIBLE = 0.4
_DOUBTFUL = 2.0
"""For a possible edge to a name of one word, such as `Write`, which a library may well have too."""
_HUB = 0.1
"""For each doubling of the edges at the node that a hop leads to."""
_OFF_TOPIC = 1.0
_POOR_END = 4.0
"""For an end that does not fit its words at all."""
_AGAINST_FLOW = 1.0
_WRONG_WAY = 1.0
"""For a GET that is to carry something to a server, another method that is to fetch it, and for
whatever deletes it."""
_LEAST_FIT = 0.5
_NEAR_BEST = 0.78
"""An end must fit its words nearly as well as anything does."""
_ON_TOPIC = 0.5
_NEAR_TOPIC = 0.8
_MOST_COST = 14.0
_MOST_STARTS = 60
_MOST_VISITS = 1000
_OTHER_ENDS = 2
_CONTEXT_LINES = 3
"""A call this near to a word of the topic has to do with it."""

_ENTRY_POINTS = ("__call__", "__invoke", "call", "execute", "handle", "perform", "run")
_METHODS = {Relation.READS: ("GET",), Relation.WRITES: ("POST", "PUT", "PATCH")}
_UNDOING = words.terms("archive cleanup clear delete destroy purge remove")
_CODE = (Shape.CLASS, Shape.FUNCTION, Shape.VARIABLE, Shape.PASSAGE)


class _Hop(NamedTuple):
    node: int
    cost: float
    edge: int | None = None
    line: int | None = None
    """The line that makes it, where the map has no edge."""
    topic: float = 0
    is_doubtful: bool = False


class _Way(NamedTuple):
    cost: float
    hops: tuple[_Hop, ...]
    """The first only arrives at the start, and the last at the end."""
    other_ends: tuple[_Hop, ...] = ()
    """What else the last caller uses that fits the end, such as more methods of one class."""


def leaders(corpus: Corpus, question: Question | None) -> list[Leader]:
    """The steps from the question's start to its end, or none if nothing joins them."""
    if question is None or not len(corpus.files):
        return []
    start, end = ends.meant(corpus, question.start), ends.meant(corpus, question.end)
    search = _Search(corpus, question)
    forward = search.cheapest(start, end, Relation.WRITES)
    # Data also travels against the calls, as when a page asks for it.
    backward = search.cheapest(end, start, Relation.READS) if question.subject else None
    if backward and not (forward and forward.cost <= backward.cost + _AGAINST_FLOW):
        return _as_leaders(corpus, backward)[::-1]
    return _as_leaders(corpus, forward) if forward else []


def _as_leaders(corpus: Corpus, way: _Way) -> list[Leader]:
    """Each step with the lines that make the next. A class that leads to its own method is none."""
    *callers, end = way.hops
    last = (end, *way.other_ends)
    found = []
    for hop, onward in zip(callers, [*((one,) for one in callers[1:]), last], strict=True):
        lines = {line for one in onward for line in _lines_of(corpus, hop.node, one)}
        if lines or corpus.nodes.shape[hop.node] != Shape.CLASS:
            found.append(Leader(hop.node, w.ON_CHAIN, tuple(sorted(lines))))
    return [*found, *(Leader(hop.node, w.ON_CHAIN, ()) for hop in last)]


def _lines_of(corpus: Corpus, source: int, hop: _Hop) -> tuple[int, ...]:
    if hop.edge is not None:
        return line_of(corpus, hop.edge, source)
    return (hop.line,) if hop.line else ()


class _Search:
    def __init__(self, corpus: Corpus, question: Question) -> None:
        self._corpus, nodes = corpus, corpus.nodes
        self._has_subject = bool(subject := ends.topic_terms(question.subject))
        self._terms = subject or ends.topic_terms(f"{question.start} {question.end}")
        self._topic = ends.about(corpus, self._terms)
        self._detour = np.zeros(len(nodes.shape))
        if subject and not set(subject) & set(_UNDOING):
            self._detour[corpus.holders(Field.PART_NAME, _UNDOING)[1]] = _WRONG_WAY
        self._requests = Requests(corpus)
        self._is_code = np.isin(nodes.shape, _CODE) & (nodes.purpose == Purpose.SOURCE)

    def cheapest(self, start: Floats, end: Floats, access: Relation) -> _Way | None:
        """Dijkstra's search. `access` is how a chain may end at a table."""
        shapes = self._corpus.nodes.shape
        is_start = self._is_code & self._fits(start) & (start > end)
        is_end = self._fits(end) & (end >= start) & (shapes != Shape.FILE)
        if not is_end.any():
            return None
        entry = _POOR_END * (1 - start) + _OFF_TOPIC * (1 - self._topic) + self._detour
        starts = best(-entry, np.flatnonzero(is_start), _MOST_STARTS).tolist()
        queue: list[tuple[float, int, tuple[_Hop, ...]]]
        queue = sorted(
            (float(entry[one]), one, (_Hop(one, 0, topic=self._topic[one]),)) for one in starts
        )
        visited: set[tuple[int, bool]] = set()  # a way that is off the topic blocks no other
        found = _Way(_MOST_COST, ())
        while queue and queue[0][0] < found.cost and len(visited) < _MOST_VISITS:
            cost, node, hops = heapq.heappop(queue)
            if (state := (node, self._is_on_topic(hops))) in visited:
                continue
            visited.add(state)
            onward = sorted(self._hops(hops[-1], access), key=lambda hop: (hop.cost, hop.node))
            for hop in onward:
                further = cost + hop.cost
                total = further + _POOR_END * (1 - end[hop.node])
                if is_end[hop.node] and total < found.cost and self._is_on_topic((*hops, hop)):
                    others = [
                        one
                        for one in onward
                        if is_end[one.node]
                        and one != hop
                        and not (one.is_doubtful or shapes[one.node] == Shape.CLASS)
                    ]
                    found = _Way(total, (*hops, hop), tuple(others[:_OTHER_ENDS]))
                if self._is_code[hop.node] and all(hop.node != one.node for one in hops):
                    heapq.heappush(queue, (further, hop.node, (*hops, hop)))
        return found if found.hops else None

    def _fits(self, fit: Floats) -> Bools:
        can_end = self._is_code | (self._corpus.nodes.shape >= Shape.DATA_ENTITY)
        return np.asarray(fit >= max(_LEAST_FIT, _NEAR_BEST * fit[can_end].max(initial=0)))

    def _is_on_topic(self, hops: Sequence[_Hop]) -> bool:
        """A chain that joins the two ends is no answer if it carries something else."""
        about = [hop.topic >= _ON_TOPIC for hop in hops]
        if self._is_code[hops[-1].node]:
            return not self._has_subject or any(about)
        return not self._has_subject or about[-1] or 2 * sum(about) >= len(about)  # tables are many

    def _hops(self, last: _Hop, access: Relation) -> list[_Hop]:
        """The cheapest hop to each next node. A topic carries on within a file, and to a table."""
        node, files = last.node, self._corpus.nodes.file
        near_topic = self._named_near_topic(node)
        cheapest: dict[int, _Hop] = {}
        for hop in self._unpriced(node, access):
            carries_on = files[hop.node] == files[node] or not self._is_code[hop.node]
            topic = max(
                self._topic[hop.node],
                _NEAR_TOPIC * (hop.node in near_topic),
                last.topic * carries_on,
            )
            hub = _HUB * math.log2(1 + self._corpus.degrees[hop.node]) * self._is_code[hop.node]
            cost = round(
                float(_HOP + hop.cost + self._detour[hop.node] + hub + _OFF_TOPIC * (1 - topic)), 4
            )
            if hop.node not in cheapest or cost < cheapest[hop.node].cost:
                cheapest[hop.node] = hop._replace(cost=cost, topic=topic)
        return list(cheapest.values())

    def _unpriced(self, node: int, access: Relation) -> Iterator[_Hop]:
        corpus, nodes = self._corpus, self._corpus.nodes
        steps = corpus.steps(np.array([node]))
        accesses = (access,) if self._has_subject else (Relation.READS, Relation.WRITES)
        relations = (Relation.DEPENDS_ON, Relation.USES_EXTERNAL, *accesses)
        for at in np.flatnonzero(steps.outgoing & np.isin(steps.relation, relations)).tolist():
            target = int(steps.node[at])
            doubt = 0 if steps.certain[at] else self._doubt(target)
            yield _Hop(target, doubt, edge=int(steps.edge[at]), is_doubtful=doubt == _DOUBTFUL)
        for handler, method, line in self._requests.made_by(node):
            is_wrong_way = self._has_subject and method not in (ANY_METHOD, *_METHODS[access])
            yield _Hop(handler, _WRONG_WAY * is_wrong_way, line=line)
        if nodes.shape[node] == Shape.CLASS:  # a job or a command is made here and run elsewhere
            entries = corpus.holders(Field.EXACT_NAME, _ENTRY_POINTS)[1]
            yield from (_Hop(one, 0) for one in entries[nodes.parent[entries] == node].tolist())
        if nodes.shape[node] == Shape.FUNCTION:  # a callback is seldom called by its name
            inner = (
                one for one in parts_of(nodes, int(nodes.file[node])) if nodes.parent[one] == node
            )
            yield from (_Hop(one, _POSSIBLE, line=int(nodes.first_line[one])) for one in inner)
        yield from (_Hop(one, 0) for one in self._implementations(node))

    def _doubt(self, node: int) -> float:
        name = self._corpus.describe(node).name.rpartition(".")[2]
        return _POSSIBLE if len(words.words(name)) > 1 or not self._is_code[node] else _DOUBTFUL

    def _implementations(self, node: int) -> list[int]:
        """The methods of the same name in the classes that use this one's interface."""
        corpus, nodes = self._corpus, self._corpus.nodes
        owner, subject = int(nodes.parent[node]), corpus.describe(node)
        if nodes.shape[owner] == Shape.FILE or subject.signature != subject.lines:
            return []
        steps = corpus.steps(np.array([owner]))
        namesakes = corpus.holders(Field.EXACT_NAME, [subject.name.rpartition(".")[2]])[1]
        is_within = np.isin(nodes.parent[namesakes], steps.node[~steps.outgoing])
        return sorted(namesakes[is_within].tolist())

    def _named_near_topic(self, node: int) -> set[int]:
        """The nodes whose names this one has within a few lines after a word of the topic."""
        corpus, nodes = self._corpus, self._corpus.nodes
        if not self._topic[node]:
            return set()
        text = corpus.text_of(node)[nodes.first_line[node] - 1 : nodes.last_line[node]]
        wanted = set(self._terms)
        names = {
            name
            for at, line in enumerate(text)
            if at and wanted.issubset(words.terms(line))
            for name in words.tokens(" ".join(text[at : at + _CONTEXT_LINES + 1]))
        }
        return set(corpus.holders(Field.EXACT_NAME, sorted(names))[1].tolist())
