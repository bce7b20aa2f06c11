"""Whether a task is about this corpus at all. Scores cannot tell: something is always best."""

import math
from collections.abc import Sequence

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Bools, Corpus, Field, Ints
from domain.packs.exact import total
from domain.packs.signals.measure import Measures
from domain.packs.task import Task
from domain.text.paths import Purpose


def confidence(corpus: Corpus, task: Task, measures: Measures) -> float:
    """From 0, where every match is an accident, to 1."""
    if any(measures.signals[signal].max() >= w.SURE_MENTION for signal in w.EXACT):
        return 1
    meaning = float((measures.signals[w.MEANING] * _counts(corpus, measures.nodes)).max())
    heaviest = sorted(task.text, key=lambda term: -task.text[term])[: w.TERMS_COVERED]
    coverage = max(_coverage(corpus, terms) for terms in (list(task.title), heaviest))
    resemblance = (coverage + meaning) / 2
    return min(max((resemblance - w.FOREIGN) / (w.FAMILIAR - w.FOREIGN), 0), 1)


def _coverage(corpus: Corpus, terms: Sequence[str]) -> float:
    """The most of the terms that one part holds, the rare ones counting most."""
    files = len(corpus.files)
    holders = np.bincount(corpus.holders(Field.FILE_TEXT, terms)[0], minlength=len(terms))
    # Among few files, it means little that a word is in none of them, or in all.
    rarity = np.array([math.log((files + w.FEW_FILES) / (held + 0.5)) for held in holders.tolist()])
    term, part = corpus.holders(Field.PART_TEXT, terms)
    held = total(part, rarity[term] * _counts(corpus, part), 1)
    return float(held.max()) / (math.fsum(rarity) or 1)


def _counts(corpus: Corpus, nodes: Ints) -> Bools:
    """Tests and data use words of every kind, whatever the project is about."""
    return ~np.isin(corpus.nodes.purpose[nodes], (Purpose.TEST, Purpose.DATA))
