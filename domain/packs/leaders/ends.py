"""Which nodes a few words mean: "`saveEvent`", "the tracker script", "the database"."""

import math
from collections.abc import Sequence

import numpy as np

from domain.packs import weights as w
from domain.packs.corpus import Corpus, Field, Floats, Relation, Shape
from domain.packs.signals import mentions
from domain.packs.task import read_task
from domain.text import words

_FILLER = frozenset(
    words.terms(
        """call class code component data end file function layer logic method module new script
        side table value"""
    )
)
_STORE = frozenset(words.terms("database db sql postgres postgresql mysql sqlite"))
_SERVER = frozenset(words.terms("api backend endpoint handler http request route server"))
_CLIENT = frozenset(words.terms("browser client frontend ui web"))
_CLIENT_CODE = words.terms("assets components frontend javascript js static ui views")

_IN_FIELD = {Field.PART_NAME: 1.0, Field.PATH_WORDS: 0.8, Field.PART_TEXT: 0.4}
"""What it is worth that a word is in a part's name, in its path or in its text."""
_WHOLE_CLASS = 0.8
"""A call to a method says more than a mention of its class, as in a constructor's parameter."""
_IN_LAYER = 0.8
"""What it is worth that a part's path is usual for a layer, such as `views/` for the frontend."""


def topic_terms(phrase: str) -> list[str]:
    """Its terms, less those that could be said of whatever passes through any program."""
    terms = dict.fromkeys(words.terms(phrase))
    return [term for term in terms if term not in _FILLER | _STORE | _SERVER | _CLIENT]


def meant(corpus: Corpus, phrase: str) -> Floats:
    """From 0 to 1, how well each node fits. Code that is named exactly leaves no other meaning."""
    exact = _named(corpus, phrase)
    if exact is not None:
        return exact
    said = list(dict.fromkeys(words.terms(phrase)))
    terms = [term for term in said if term not in _FILLER] or said
    worths = [_meant_by(corpus, term) for term in terms]
    fit = _mean(corpus, terms, worths)
    if len(spelled := list(filter(words.says_something, words.words(phrase)))) > 1:
        fit = np.maximum(fit, about(corpus, words.terms("".join(spelled))))  # "web hook", `Webhook`
    # A class is found through its methods, whose names include its own.
    return fit * ~np.isin(corpus.nodes.shape, (Shape.CLASS, Shape.TYPE))


def about(corpus: Corpus, terms: Sequence[str]) -> Floats:
    """From 0 to 1, how much each node has to do with these terms."""
    return _mean(corpus, terms, [_holding(corpus, term) for term in terms])


def _named(corpus: Corpus, phrase: str) -> Floats | None:
    """The symbols, files or routes that it names, with their members. None if it names no code."""
    task, nodes = read_task(phrase, ""), corpus.nodes
    code = [name for name, worth in task.names.items() if worth >= w.SURE_MENTION]
    every = np.arange(len(nodes.shape))
    for marks in (
        mentions.routed(corpus, task.routes)[every],
        mentions.named(corpus, {name: 1 for name in code if "." in name})[every],
        mentions.mentioned(corpus, task.paths)[nodes.file],
        mentions.named(corpus, dict.fromkeys(code, 1))[every],
    ):
        if marks.any():
            is_member = (marks[nodes.parent] > 0) & (nodes.shape[nodes.parent] == Shape.CLASS)
            worth = np.where(nodes.shape == Shape.CLASS, _WHOLE_CLASS, 1)
            return np.asarray(((marks > 0) | is_member) * worth, float)
    return None


def _mean(corpus: Corpus, terms: Sequence[str], worths: Sequence[Floats]) -> Floats:
    """Rare terms count most, and one that the code does not have counts as a common one."""
    total, weights = np.zeros(len(corpus.nodes.shape)), []
    for term, worth in zip(terms, worths, strict=True):
        files = len(corpus.holders(Field.FILE_TEXT, [term])[1]) or len(corpus.files)
        weights.append(math.log(2 + len(corpus.files) / (files or 1)))
        total += weights[-1] * worth
    return np.round(total / (math.fsum(weights) or 1), 6)


def _holding(corpus: Corpus, term: str) -> Floats:
    worth = np.zeros(len(corpus.nodes.shape))
    for field, value in _IN_FIELD.items():
        holds = np.zeros(len(worth))
        holds[corpus.holders(field, [term])[1]] = value
        worth = np.maximum(worth, holds[corpus.nodes.file] if field == Field.PATH_WORDS else holds)
    for node in np.flatnonzero(corpus.nodes.shape >= Shape.DATA_ENTITY).tolist():
        worth[node] = term in words.terms(corpus.describe(node).name)
    return worth


def _meant_by(corpus: Corpus, term: str) -> Floats:
    """Code seldom calls itself "the database" or "the frontend", but the map can tell."""
    nodes, is_table = corpus.nodes, corpus.nodes.shape == Shape.DATA_ENTITY
    if term in _STORE and is_table.any():
        return np.asarray(is_table, float)
    worth = _holding(corpus, term)
    if term in _CLIENT:
        is_in_layer = np.isin(nodes.file, corpus.holders(Field.PATH_WORDS, _CLIENT_CODE)[1])
        worth = np.maximum(worth, _IN_LAYER * is_in_layer)
    if term in _SERVER:
        steps = corpus.steps(np.flatnonzero(nodes.shape == Shape.ENDPOINT))
        worth /= 2
        worth[steps.node[steps.relation == Relation.HANDLES]] = 1
    return worth
