"""Whether a task is about this corpus at all, and how likely the best file is to be right.

Scores alone cannot tell, since something always scores highest.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Bools, Corpus, Field, Ints
from domain.packs.exact import best, total
from domain.packs.models import BIAS, THOUSAND
from domain.packs.scoring import chances_of_files
from domain.packs.signals.measure import Measures
from domain.packs.task import Task
from domain.text.paths import Purpose

Evidence = Mapping[str, float]


class Confidence(NamedTuple):
    familiarity: float
    """From 0, where every match is an accident, to 1."""
    chance: float
    """That the best file is a right one."""


def confidence(corpus: Corpus, task: Task, measures: Measures) -> Confidence:
    """Words that the corpus plainly has are familiar, even if they are seldom meant as a task."""
    if not len(measures.nodes):
        return Confidence(0, 0)
    found = evidence(corpus, task, measures)
    related = 1 if found["exact"] >= w.SURE_MENTION else _chance(corpus.models.related, found)
    coverage = found["coverage"]
    resemblance = max((coverage + found["meaning"]) / 2, w.COVERAGE_ALONE * coverage)
    resemblance += w.LACKED_BY_CHANCE / len(corpus.files) ** 2
    resemblance = (resemblance - w.FOREIGN) / (w.FAMILIAR - w.FOREIGN)
    return Confidence(
        familiarity=min(max(related / w.RELATED, resemblance), 1),
        chance=round(related * _chance(corpus.models.first, found), 2),
    )


def evidence(corpus: Corpus, task: Task, measures: Measures) -> Evidence:
    signals, nodes = measures.signals, measures.nodes
    leading = best(measures.scores, np.arange(len(nodes)), w.LEADING_PARTS)
    _, [chance, *_] = chances_of_files(corpus.nodes.file[nodes], measures.scores, 1)
    exact = np.max([signals[signal] for signal in w.EXACT], axis=0)
    heaviest = sorted(task.text, key=lambda term: -task.text[term])[: w.TERMS_COVERED]
    title = _rarities(corpus, task, list(task.title))
    return {
        BIAS: 1,
        "exact": float(exact.max()),
        "exact_first": exact.item(leading[0]),
        "coverage": max(
            _coverage(corpus, title), _coverage(corpus, _rarities(corpus, task, heaviest))
        ),
        "naming": _naming(corpus, title, nodes[leading]),
        "meaning": float((signals[w.MEANING] * _counts(corpus, nodes)).max()),
        "meaning_first": signals[w.MEANING].item(leading[0]),
        "brevity": task.brevity,
        "inquiry": task.inquiry,
        "few_terms": 1 / max(len(task.text), 1),
        "lead": math.log((chance + 0.02) / (1.02 - chance)),
    }


def _chance(log_odds: Mapping[str, int], found: Evidence) -> float:
    whole = sum(weight * round(found[name] * THOUSAND) for name, weight in log_odds.items())
    return round(1 / (1 + math.exp(-whole / THOUSAND**2)), 3)


def _rarities(corpus: Corpus, task: Task, terms: Sequence[str]) -> dict[str, float]:
    """Each term's share of them all. The words of another language are not expected in the code."""
    files = len(corpus.files)
    holders = np.bincount(corpus.holders(Field.FILE_TEXT, terms)[0], minlength=len(terms))
    # Among few files, it means little that a word is in none of them, or in all.
    rarity = {
        term: math.log((files + w.FEW_FILES) / (held + 0.5))
        for term, held in zip(terms, holders.tolist(), strict=True)
        if held or task.is_english
    }
    return {term: one / math.fsum(rarity.values()) for term, one in rarity.items()}


def _coverage(corpus: Corpus, shares: Mapping[str, float]) -> float:
    """The most of the terms that any one part holds."""
    term, part = corpus.holders(Field.PART_TEXT, list(shares))
    counted = np.flatnonzero(_counts(corpus, part))
    held = np.fromiter(shares.values(), float).take(term.take(counted))
    return float(total(part.take(counted), held, 1).max())


def _naming(corpus: Corpus, shares: Mapping[str, float], parts: Ints) -> float:
    """The most of the terms that one of these parts has in its name and its path."""
    fields = {Field.PART_NAME: parts, Field.PATH_WORDS: corpus.nodes.file[parts]}
    held = np.zeros((len(shares), len(parts)), bool)
    for field, nodes in fields.items():
        term, node = corpus.holders(field, list(shares))
        hit, part = np.nonzero(node[:, None] == nodes)
        held[term[hit], part] = True
    worth = np.fromiter(shares.values(), float)
    return max(math.fsum(worth[column]) for column in held.T)


def _counts(corpus: Corpus, nodes: Ints) -> Bools:
    """Tests and data use words of every kind, whatever the project is about."""
    purposes = corpus.nodes.purpose.take(nodes)
    return np.asarray((purposes != Purpose.TEST.value) & (purposes != Purpose.DATA.value))
