"""What the words of a task, and the things that it points at, say of each node."""

from typing import NamedTuple

import numpy as np

from domain.pack import landmarks, mentions
from domain.pack import weights as w
from domain.pack.corpus import Corpus, Field, Floats, Ints, Nodes, is_part
from domain.pack.query import Query
from domain.pack.scoring import Signals
from domain.pack.task import Task

Terms = dict[str, float]


class Matches(NamedTuple):
    """Each signal has a value for every node of the corpus."""

    terms: Terms
    """The task's most telling terms."""
    of_files: Signals
    of_parts: Signals

    @property
    def pointed_at(self) -> Floats:
        """How surely the task names each symbol, or has it in a stack trace."""
        parts = self.of_parts
        return parts[w.NAMED] + parts[w.NAMED_IN_TITLE] + parts[w.IN_TRACE]

    def parts(self, nodes: Nodes) -> Ints:
        """Those that match in any way, or whose file is pointed at."""
        pointers = (w.PATH_GIVEN, w.WORKED_ON, w.PATH_MENTIONED, w.PATH_WORDS)
        files = np.any([self.of_files[signal] > 0 for signal in pointers], axis=0)
        parts = np.any([values > 0 for values in self.of_parts.values()], axis=0)
        return np.flatnonzero((parts | files[nodes.file]) & is_part(nodes.shape))


def find(corpus: Corpus, query: Query) -> Matches:
    task = query.task
    terms = _telling(corpus, task)
    naming = task.compounds | terms
    named, in_title = mentions.named(corpus, task.names), mentions.named(corpus, task.title_names)
    of_files: Signals = {
        w.FILE_TITLE: corpus.match(Field.FILE_TEXT, task.title),
        w.FILE_TEXT: corpus.match(Field.FILE_TEXT, terms),
        w.FILE_NAMES: corpus.match(Field.FILE_NAMES, terms),
        w.PATH_TITLE: corpus.match(Field.PATH_WORDS, task.title),
        w.PATH_WORDS: corpus.match(Field.PATH_WORDS, naming),
        w.PATH_MENTIONED: mentions.mentioned(corpus, task.paths),
        w.PATH_GIVEN: mentions.given(corpus, query.paths),
        w.WORKED_ON: mentions.marked(corpus, query.activity.worked_on),
    }
    of_parts = {
        w.TITLE: corpus.match(Field.PART_TEXT, task.title),
        w.TEXT: corpus.match(Field.PART_TEXT, terms),
        w.NAME_WORDS: corpus.match(Field.PART_NAME, naming),
        w.NAMED: named,
        w.NAMED_IN_TITLE: in_title,
        w.OWNER_NAMED: (named + in_title)[corpus.nodes.parent] / 2,
        w.IN_TRACE: mentions.traced(corpus, task.frames),
        w.QUOTED: mentions.quoted(corpus, task.phrases),
        w.ROUTED: landmarks.handlers(corpus, task.routes),
    }
    return Matches(terms, of_files, of_parts)


def _telling(corpus: Corpus, task: Task) -> Terms:
    """The rest add noise, and the commonest take longest to look up."""
    heaviest = sorted(task.text, key=lambda term: -task.text[term])[: w.TERMS_WEIGHED]
    rarity = dict(zip(heaviest, corpus.rarity(heaviest).tolist(), strict=True))
    chosen = sorted(filter(rarity.get, heaviest), key=lambda term: -rarity[term] * task.text[term])
    return {term: task.text[term] for term in chosen[: w.TERMS_MATCHED]}
