"""The code that a pack could show, and which of it goes in."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import compress, islice
from typing import NamedTuple

import numpy as np
from msgspec.structs import asdict, replace

from domain.packs import weights as w
from domain.packs.candidate import Candidate
from domain.packs.corpus import Bools, Corpus, Floats, Ints, Shape, is_part
from domain.packs.exact import exp
from domain.packs.excerpts import items, likelihood
from domain.packs.excerpts.choice import Choice
from domain.packs.excerpts.sheet import sheet_of
from domain.packs.leaders import Leader
from domain.packs.models import Features
from domain.packs.query import Query
from domain.packs.ranking import Ranking
from domain.packs.signals.mentions import traced_lines
from domain.text.paths import Purpose


class Prospect(NamedTuple):
    """A file that may have to change."""

    file: int
    best_part: int
    chance: float


def prospects(corpus: Corpus, matched: Mapping[int, Candidate]) -> list[Prospect]:
    """The best files that are not prose, best first. A copy of one is passed over."""
    nodes, by_text = np.fromiter(matched, int), dict[str | None, int]()
    for node in nodes[_is_code(corpus, nodes)].tolist():
        by_text.setdefault(matched[node].blob, node)
    best = list(by_text.values())[: w.EXCERPTED_FILES]
    top_score = max((one.score for one in matched.values()), default=0)
    odds = exp(np.array([matched[node].score - top_score for node in best]) * w.FILE_SHARPNESS)
    chances = (odds / max(math.fsum(odds), 1)).tolist()
    return list(map(Prospect, corpus.nodes.file[best].tolist(), best, chances))


class Offer:
    """First `claim` takes what a reader would miss, and then `fill` what is likeliest to help."""

    def __init__(
        self, corpus: Corpus, query: Query, ranking: Ranking, heading: Callable[[Candidate], str]
    ) -> None:
        self._corpus, self._ranking, self._heading = corpus, ranking, heading
        self._wholes: dict[int, range] = {}
        self._frames = list(traced_lines(corpus, query.task.frames))
        led = np.array([one.node for one in ranking.leaders], int)
        self._leaders = list(compress(ranking.leaders, _is_text(corpus, led)))
        cited = {one.citation: node for node, one in ranking.nodes.items()}
        chosen = np.array([cited[one] for one in query.model_choice if one in cited], int)
        picked = chosen[_is_code(corpus, chosen)].tolist()
        self._prospects = prospects(corpus, ranking.matched)
        likely = {one.file: one.chance for one in self._prospects if one.chance >= w.LEAST_CHANCE}
        insisted = corpus.nodes.file[[*(one.node for one in self._leaders), *picked]].tolist()
        files = list(dict.fromkeys([*likely, *(file for file, _ in self._frames), *insisted]))

        self._sheet = sheet = sheet_of(corpus, files)
        self._texts = {corpus.describe(file, (1, 1)).blob for file in files}
        best = islice(self._best_nodes(likely), 1 if self._leaders else None)
        self._assured = list(dict.fromkeys([*picked, *best]))
        self._shares, worth = np.ones(len(sheet.file)), np.zeros(len(sheet.file))
        if likely:
            chances = np.array([likely.get(file, 0) for file in files])[sheet.file]
            measured = likelihood.features(corpus, query.task, ranking, sheet, chances)
            self._shares = likelihood.shares(corpus.models.spans, sheet, measured)
            worth = self._shares * chances * self._relevance(measured, query.task.brevity)
            worth *= w.BESIDE_LEADERS if self._leaders else min(ranking.confidence / w.DOUBTFUL, 1)
        self._choice = Choice(sheet, worth, self._joins(), self._heading_bytes)

    @property
    def has_leaders(self) -> bool:
        return bool(self._leaders)

    @property
    def runners_up(self) -> list[Candidate]:
        """The best part of each of the best files, which a reader should at least hear of."""
        best = [self._ranking.nodes[one.best_part] for one in self._prospects[: w.ASSURED_FILES]]
        return [one for one in best if self._ranking.top_score - one.score <= w.MENTIONED_RANGE]

    def holds(self, candidate: Candidate) -> bool:
        """Whether it is a part of one of the files on offer."""
        return candidate.blob in self._texts and candidate.kind in ("symbol", "test", "passage")

    def claim(self, room_bytes: int) -> None:
        """Take the leaders, the lines of stack frames and the best symbols."""
        choice, sheet, nodes = self._choice, self._sheet, self._corpus.nodes

        def take(spans: Iterable[int], most_bytes: float = room_bytes) -> bool:
            return choice.take(spans, min(most_bytes, room_bytes - choice.spent_bytes))

        def fair_bytes(leader: Leader, shares: int) -> float:
            """A passage, or a part that only uses a name, matters for a few of its lines."""
            if leader.signal == w.USES_NAME or nodes.shape[leader.node] == Shape.PASSAGE:
                return w.WHOLE_BYTES
            return shares * room_bytes / max(len(self._leaders), w.FEWEST_SHARING)

        for leader in self._leaders:
            whole = self._whole(leader.node)
            pinned = sheet.holding(nodes.file[leader.node], leader.lines).tolist()
            if not take(whole, fair_bytes(leader, 1)):
                take(pinned[:1] or whole[:1])
                take(pinned, room_bytes / len(self._leaders) * w.FEWEST_SHARING)
        for at, line in self._frames:
            take(sheet.holding(at, [line]).tolist())
        for place, node in enumerate(self._assured):
            own = np.flatnonzero(sheet.owner == node)
            most_bytes = w.WHOLE_BYTES if place else max(w.WHOLE_BYTES, w.FIRST_SHARE * room_bytes)
            if not take(self._whole(node), most_bytes) and len(own):
                take(choice.with_ends(int(own[self._shares[own].argmax()])))
        for leader in self._leaders:
            if not take(self._whole(leader.node), fair_bytes(leader, 2)):
                is_symbol = nodes.shape[leader.node] != Shape.PASSAGE
                take(self._whole(leader.node)[:1] if is_symbol else (), fair_bytes(leader, 1))

    def fill(self, room_bytes: int) -> None:
        self._choice.fill(room_bytes, self._completion)

    def shown(self) -> list[items.Shown]:
        """What has been taken so far, as items."""
        stretches, ranked = self._choice.stretches(), self._ranking.nodes
        return items.made_of(self._corpus, self._sheet, stretches, ranked, self._shares)

    def _best_nodes(self, files: Mapping[int, float]) -> Iterator[int]:
        """The very best, and the best of each of the best files."""
        matched, file = self._ranking.matched, self._corpus.nodes.file
        very_best = islice((node for node in matched if file[node] in files), w.ASSURED_SYMBOLS)
        of_files = (one.best_part for one in self._prospects[: w.ASSURED_FILES])
        for node in (*very_best, *of_files):
            is_close = self._ranking.top_score - matched[node].score <= w.ASSURED_RANGE
            if is_close and file[node] in files:
                yield node

    def _relevance(self, measured: Features, brevity: float) -> Floats:
        """A function that nothing ties to the task stays out, though its file is likely.

        A few words may be a question, so there only what speaks of them is worth much.
        """
        sheet = self._sheet
        is_own = sheet.owner == sheet.host
        is_function = is_own & (measured["is_function"] | measured["is_test"])
        is_tied = measured["owner_scored"] | ~is_function | (measured["text_in_owner"] > 0)
        is_tied &= ~sheet.only_closes
        speaks = np.maximum(measured["owner_leads"], measured["title"] * measured["title_amount"])
        speaks *= 1 - np.ceil(measured["share_import"])
        return np.asarray(is_tied * (1 - brevity * (1 - speaks)))

    def _joins(self) -> Bools:
        """A field or a constant that is among the best has a heading of its own."""
        sheet = self._sheet
        in_function = self._corpus.nodes.shape[sheet.host] == Shape.FUNCTION
        is_best = np.isin(sheet.owner, [*self._assured, *(one.node for one in self._leaders)])
        apart = np.where(is_best & ~in_function & (sheet.owner != sheet.host), sheet.owner, 0)
        return np.asarray(sheet.joins & (apart == np.roll(apart, 1)))

    def _whole(self, node: int) -> range:
        if node not in self._wholes:
            nodes = self._corpus.nodes
            ends = [nodes.first_line.item(node), nodes.last_line.item(node)]
            first, last = self._sheet.holding(nodes.file.item(node), ends).tolist()
            self._wholes[node] = range(first, last + 1)
        return self._wholes[node]

    def _completion(self, span: int) -> Sequence[int]:
        host = self._sheet.host.item(span)
        return self._whole(host) if self._corpus.nodes.shape.item(host) > Shape.CLASS else ()

    def _heading_bytes(self, host: int) -> int:
        """That of an excerpt, which is the longest."""
        subject, end = self._corpus.describe(host), self._corpus.nodes.last_line.item(host)
        lines = end - 1, end
        excerpt = replace(subject, citation=items.cite(subject, end), lines=lines, within=lines)
        unscored = Candidate(**asdict(excerpt), score=0, reason="", signals={})
        return len(self._heading(unscored).encode())


def _is_text(corpus: Corpus, nodes: Ints) -> Bools:
    is_knowledge = corpus.nodes.purpose[nodes] == Purpose.KNOWLEDGE
    return np.asarray(is_part(corpus.nodes.shape[nodes]) & ~is_knowledge)


def _is_code(corpus: Corpus, nodes: Ints) -> Bools:
    return np.asarray(_is_text(corpus, nodes) & (corpus.nodes.purpose[nodes] != Purpose.PROSE))
