"""A hint for a misspelt query, drawn only from text that the caller may read.

The index holds hashes and no vocabulary. So each word one edit away is looked up, and the hint's
spelling is taken from a passage that has it.
"""

import re
from difflib import get_close_matches
from string import ascii_lowercase

import numpy as np

from domain.packs.block import Reader, excerpt
from domain.packs.corpus import Bools, Corpus, Field
from domain.text import words

MOST_CORRECTIONS = 3
SAMPLES = 5
SHORT_WORD = 4
"""So short a word is one edit from many others. It is corrected only if no other word is known."""

_WORD = re.compile(r"\b[A-Za-z][a-z]{3,23}\b")


def hint(corpus: Corpus, query: str, visible: Bools, read: Reader) -> str | None:
    """The query with its unknown words corrected, if any can be."""
    typed = [word for word in dict.fromkeys(_WORD.findall(query)) if words.terms_of(word)]
    term, node = corpus.holders(Field.PART_TEXT, [words.terms_of(word)[0] for word in typed])
    known = set(term[visible[node]].tolist())
    unknown = [
        word
        for number, word in enumerate(typed)
        if number not in known and (len(word) > SHORT_WORD or not known)
    ]
    corrected = {
        word: _correct(corpus, word.lower(), visible, read) for word in unknown[:MOST_CORRECTIONS]
    }
    hinted = _WORD.sub(lambda word: corrected.get(word[0]) or word[0], query)
    return None if hinted == query else hinted


def _correct(corpus: Corpus, word: str, visible: Bools, read: Reader) -> str | None:
    terms = sorted({term for edit in _edits(word) for term in words.terms_of(edit)})
    term, node = corpus.holders(Field.PART_TEXT, terms)
    term, node = term[visible[node]], node[visible[node]]
    if not len(term):
        return None
    commonest = int(np.bincount(term).argmax())
    subjects = map(corpus.describe, np.sort(node[term == commonest])[:SAMPLES].tolist())
    text = "".join(excerpt(read, one.blob, one.lines) for one in subjects if one.blob and one.lines)
    spellings = {one for one in words.words(text) if terms[commonest] in words.terms_of(one)}
    return next(iter(get_close_matches(word, sorted(spellings), 1)), None)


def _edits(word: str) -> set[str]:
    """Every word that differs by one letter dropped, added, changed or swapped with the next."""
    edits = set()
    for head, tail in ((word[:at], word[at:]) for at in range(len(word) + 1)):
        edits |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        edits |= {head + new + rest for new in ascii_lowercase for rest in (tail, tail[1:])}
    return edits
