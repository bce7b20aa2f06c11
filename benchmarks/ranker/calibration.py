"""Fitting the two chances that make up a pack's confidence."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from application.packs.evaluation import Case
from application.packs.tasks import split_task
from benchmarks.ranker import softmax
from benchmarks.ranker.maps import Maps
from benchmarks.ranker.signal_weights import wordings
from domain.packs import weights as w
from domain.packs.confidence import Evidence, evidence
from domain.packs.models import THOUSAND, Models
from domain.packs.query import Query
from domain.packs.signals.measure import measure
from domain.packs.task import read_task

UNRELATED = Path(__file__).with_name("unrelated.txt").read_text("utf-8").splitlines()
"""Model-written sentences that are about no repository's code."""
OF_RELATED = ("bias", "exact", "coverage", "naming", "meaning", "meaning_first", "few_terms")
OF_FIRST = ("bias", "lead", "exact_first", "naming", "meaning_first", "brevity", "inquiry")
SHRINKAGE = 0.1


class Outcome(NamedTuple):
    evidence: Evidence
    is_related: bool
    is_right: bool
    importance: float


def outcomes(maps: Maps, case: Case, models: Models) -> Iterator[Outcome]:
    """Of the case's own wordings, and of one unrelated sentence."""
    corpus, today = maps.corpus(case, models), maps.today(case)
    unrelated = random.Random(case.id).choice(UNRELATED)
    for text, importance in [*wordings(case), (unrelated, 1)]:
        task = read_task(*split_task(text))
        if len((measures := measure(corpus, Query(task, today))).nodes):
            first = corpus.path_of(measures.nodes[measures.scores.argmax()])
            found = evidence(corpus, task, measures)
            yield Outcome(found, text != unrelated, first in case.gold_files, min(importance, 1))


def fit_related(outcomes: Sequence[Outcome]) -> dict[str, int]:
    """A task with a sure mention is related, whatever else is found."""
    unsure = [one for one in outcomes if one.evidence["exact"] < w.SURE_MENTION]
    return _log_odds(OF_RELATED, [(one, one.is_related) for one in unsure])


def fit_first(outcomes: Sequence[Outcome]) -> dict[str, int]:
    return _log_odds(OF_FIRST, [(one, one.is_right) for one in outcomes if one.is_related])


def _log_odds(names: Sequence[str], answers: Sequence[tuple[Outcome, bool]]) -> dict[str, int]:
    """A logistic regression: each row competes with a row of zeros."""
    contests = [
        softmax.Contest(
            rows=np.outer([1, 0], [one.evidence[name] for name in names]),
            given=np.zeros(2),
            is_right=np.array([answer, not answer]),
            importance=one.importance,
        )
        for one, answer in answers
    ]
    size = len(names)
    fitted = softmax.fit(contests, np.zeros(size), SHRINKAGE * np.eye(size), np.ones(size, bool))
    return {name: round(THOUSAND * weight) for name, weight in zip(names, fitted, strict=True)}
