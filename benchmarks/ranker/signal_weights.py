"""Fitting the signals' weights to pick the changed files, and the changed parts within them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from application.packs.evaluation import Case
from application.packs.tasks import split_task
from benchmarks.ranker import softmax
from benchmarks.ranker.maps import Maps
from benchmarks.ranker.softmax import Contest
from domain.packs import weights as w
from domain.packs.corpus import Address, Corpus, Floats, Ints, Shape
from domain.packs.leaders.leader import owners_of_lines
from domain.packs.models import THOUSAND, Models
from domain.packs.query import Query
from domain.packs.scoring import score
from domain.packs.signals.measure import measure
from domain.packs.task import read_task
from domain.text.paths import Purpose

FITTED = [one for group in w.GROUPS.values() for one in group if one.weight is w.FITTED]
FILES = 50
EVIDENCE_PRIOR = 0.3
SHRINKAGE = 12.0
ALIKENESS = 2.0
"""Draws a signal's two weights together."""
WITHIN_FILES = 0.2
"""How much picking parts counts, beside picking files."""
TITLE_ALONE = 0.25
QUESTION = 1.5

COMMON_REPOSITORIES = 3
COMMON_TERMS = 100
COMMON_POWER = 0.3


class Wording(NamedTuple):
    text: str
    importance: float


def wordings(case: Case) -> list[Wording]:
    """An issue's title alone stands in for the short requests that no data set has."""
    if not case.gold_lines:
        return [Wording(case.text, QUESTION)]
    whole, title = Wording(case.text, 1), Wording(split_task(case.text)[0], TITLE_ALONE)
    return [whole] if case.model_written else [whole, title]


def common_terms(cases: Iterable[Case]) -> dict[str, int]:
    """A term is worth less the more repositories' issues use it."""
    users = defaultdict(set)
    for case in cases:
        terms = read_task(*split_task(case.text)).text if case.gold_lines else {}
        for term in sorted(terms, key=lambda term: -terms[term])[:COMMON_TERMS]:
            users[term].add(case.repo.lower())
    return {
        term: round(THOUSAND * (2 / (1 + len(repos))) ** COMMON_POWER)
        for term, repos in sorted(users.items())
        if len(repos) >= COMMON_REPOSITORIES
    }


def contests(maps: Maps, case: Case, models: Models) -> Iterator[Contest]:
    """Between files, each stands by the part that is best under the present weights."""
    corpus, today = maps.corpus(case, models), maps.today(case)
    nodes, gold = corpus.nodes, gold_files(corpus, case)
    changed = [part for file, lines in gold.items() for part in _owners(corpus, file, lines)]
    for text, importance in wordings(case):
        task = read_task(*split_task(text))
        measures = measure(corpus, Query(task, today))
        pool, signals = measures.nodes, measures.signals
        is_code = np.isin(nodes.purpose[pool], (Purpose.SOURCE, Purpose.SAMPLE, Purpose.OTHER))
        if not len(rows := np.flatnonzero(is_code & (nodes.shape[pool] != Shape.TEST))):
            continue
        rows = rows[np.argsort(-measures.scores[rows], kind="stable")]
        values = np.array([signals[one][rows] for one in FITTED], np.float32).T
        values = np.hstack([values * (1 - task.inquiry), values * task.inquiry])
        judged = {one: it for one, it in signals.items() if one.weight is not w.FITTED}
        del judged[w.BEHIND], judged[w.CROWDING]
        given, file = score(judged, measures.weights)[rows], nodes.file[pool[rows]]

        best = np.sort(np.unique(file, return_index=True)[1])[:FILES]
        yield Contest(values[best], given[best], np.isin(file[best], list(gold)), importance)
        stretch, is_changed = 1 - measures.weights[w.BEHIND], np.isin(pool[rows], changed)
        for one in (changed_files := np.unique(file[is_changed])):
            own, share = file == one, importance * WITHIN_FILES / len(changed_files)
            yield Contest(values[own] * stretch, given[own] * stretch, is_changed[own], share)


def gold_files(corpus: Corpus, case: Case) -> dict[int, Sequence[int]]:
    """The node of each, with its changed lines."""
    repository = corpus.describe(0).repository
    return {
        int(file): case.gold_lines.get(path, ())
        for path in case.gold_files
        for file in corpus.locate([Address(repository, path)])
    }


def _owners(corpus: Corpus, file: int, lines: Sequence[int]) -> Ints:
    return owners_of_lines(corpus.nodes, file).take(np.array(lines, int), mode="clip")


def fit(contests: Sequence[Contest]) -> dict[str, tuple[int, int]]:
    """What gives a reason cannot count against a part."""
    is_evidence = np.tile([bool(one.reason) for one in FITTED], 2)
    coupling: Floats = SHRINKAGE / 2 * np.eye(2) + ALIKENESS * np.array([[1, -1], [-1, 1]])
    penalty = np.kron(coupling, np.eye(len(FITTED)))
    fitted = softmax.fit(contests, EVIDENCE_PRIOR * is_evidence, penalty, ~is_evidence)
    request, question = np.rint(THOUSAND * fitted).astype(int).reshape(2, -1).tolist()
    return {one.name: (request[at], question[at]) for at, one in enumerate(FITTED)}
