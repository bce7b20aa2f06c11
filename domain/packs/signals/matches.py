"""The signals that compare a task's words and exact mentions with each file and part."""

import math
from typing import NamedTuple

import numpy as np

from domain.packs import sparse
from domain.packs import weights as w
from domain.packs.corpus import Corpus, Field, Floats, Ints
from domain.packs.exact import total
from domain.packs.models import THOUSAND
from domain.packs.query import Query
from domain.packs.scoring import Columns, Signals
from domain.packs.signals import mentions
from domain.packs.sparse import Sparse
from domain.text.paths import Purpose

Terms = dict[str, float]


class Matches(NamedTuple):
    terms: Terms
    """The task's most informative terms."""
    of_files: Signals
    """With a value for each of the corpus's files."""
    of_parts: Columns
    pointed_at: Sparse
    """How surely the task names each node, or points at it with a stack frame."""


def find(corpus: Corpus, query: Query) -> Matches:
    task = query.task
    heaviest = sorted(task.text, key=lambda term: -task.text[term])[: w.TERMS_WEIGHED]
    weighed = task.compounds | _weighed(corpus, {term: task.text[term] for term in heaviest})
    term, file = corpus.holders(Field.FILE_TEXT, list(weighed))
    holders = dict(zip(weighed, np.bincount(term, minlength=len(weighed)).tolist(), strict=True))
    files, size = corpus.files, len(corpus.nodes.shape)

    def importance(term: str) -> float:
        return weighed[term] * math.log((len(files) + 1) / holders[term])

    # The rest add noise, and the commonest take longest to look up.
    chosen = sorted(filter(holders.get, heaviest), key=importance, reverse=True)[: w.TERMS_MATCHED]
    terms = {term: weighed[term] for term in chosen}
    rare = {term: weighed[term] for term, count in holders.items() if 0 < count <= w.RARE_FILES}
    naming = {term: weight for term, weight in task.compounds.items() if holders[term]} | terms
    given = mentions.by_file(corpus, mentions.given(corpus, query.paths))
    in_title = corpus.holders(Field.FILE_TEXT, list(task.title))
    of_files: Signals = {
        w.FILE_TITLE: corpus.match(Field.FILE_TEXT, task.title)[files],
        w.FILE_TEXT: corpus.match(Field.FILE_TEXT, terms)[files],
        w.FILE_RARE: total(*_shared_out(corpus, weighed, term, file), size)[files],
        w.FILE_RARE_TITLE: total(*_shared_out(corpus, task.title, *in_title), size)[files],
        w.PATH_WORDS: corpus.match(Field.PATH_WORDS, naming)[files],
        w.PATH_MENTIONED: mentions.by_file(corpus, mentions.mentioned(corpus, task.paths)),
        w.PATH_IN_TITLE: mentions.by_file(corpus, mentions.mentioned(corpus, task.title_paths)),
        w.MODULE_NAMED: mentions.by_file(corpus, mentions.modules(corpus, task)),
        w.PATH_GIVEN: np.ceil(given),
        w.FILE_GIVEN: given,
        w.WORKED_ON: mentions.by_file(corpus, mentions.marked(corpus, query.activity.worked_on)),
    }
    named = mentions.named(corpus, task.names)
    named_in_title = mentions.named(corpus, task.title_names)
    traced = mentions.traced(corpus, task.frames)
    of_parts: Columns = {
        w.TITLE: corpus.match(Field.PART_TEXT, task.title),
        w.TEXT: corpus.match(Field.PART_TEXT, terms),
        w.RARE: sparse.total(*_shared_out(corpus, rare, *corpus.holders(Field.PART_TEXT, [*rare]))),
        w.NAME_TITLE: corpus.match(Field.PART_NAME, task.title),
        w.NAME_WORDS: corpus.match(Field.PART_NAME, naming),
        w.NAMED: named,
        w.NAMED_IN_TITLE: named_in_title,
        w.QUALIFIED: mentions.named(corpus, {one: 1 for one in task.names if "." in one}),
        w.IN_TRACE: traced,
        w.QUOTED: mentions.quoted(corpus, task.phrases),
        w.ROUTED: mentions.routed(corpus, task.routes),
    }
    return Matches(terms, of_files, of_parts, named + named_in_title + traced)


def _weighed(corpus: Corpus, terms: Terms) -> Terms:
    """A term counts less if any report might use it, and more if the project names files by it."""
    in_paths = set(corpus.holders(Field.PATH_WORDS, list(terms))[0].tolist())
    common = corpus.models.common
    return {
        term: weight
        * common.get(term, THOUSAND)
        / THOUSAND
        * (w.IN_A_PATH if at in in_paths else 1)
        for at, (term, weight) in enumerate(terms.items())
    }


def _shared_out(corpus: Corpus, terms: Terms, term: Ints, node: Ints) -> tuple[Ints, Floats]:
    """Each term's weight, shared among the code that holds it. BM25 gives the rarest too little."""
    in_source = np.flatnonzero(corpus.nodes.purpose.take(node) == Purpose.SOURCE.value)
    term, node = term.take(in_source), node.take(in_source)
    holders = np.maximum(np.bincount(term, minlength=len(terms)), 1)
    worth = np.fromiter(terms.values(), float) / np.sqrt(holders * np.sqrt(holders))
    return node, worth.take(term)
