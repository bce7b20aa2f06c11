"""Where a record in a language that is not listed gives its status, told by its shape alone."""

import re
from collections.abc import Iterator, Sequence

from domain.knowledge.records.decisions import Statement
from domain.knowledge.records.status_words import DECISION, words_of
from domain.text.words import ENGLISH_STOP_WORDS, tokens
from infrastructure.documents.adr_labels import FIELD
from infrastructure.documents.adr_sections import Section

ENGLISH_SHARE = 0.15
"""Past this share of English stop words, a text is English."""
LABEL_WORDS = 2
WORD_CHARACTERS = 30
"""In a script without spaces, a longer run of letters is a sentence."""

_SUCCESSOR = re.compile(r"\[[^\[\]]*+\][(\[]|\bADR\W?\d", re.I)
_DATE = re.compile(r"\d+[-/.]\d+[-/.]\d+")


def status_by_shape(top: Sequence[Statement], sections: Sequence[Section]) -> Statement | None:
    """The usual templates give a status, as a field or as the first section, and then argue.

    It is one word, or a few that lead to another record.
    """
    if len(sections) < 2 or _is_listed_language(sections):
        return None
    for label, value in _labelled(top, sections):
        said, *successor = _SUCCESSOR.split(_DATE.sub("", value.text), maxsplit=1)
        words = tokens(said)
        is_short = 1 <= len(words) <= (4 if successor else 1)
        is_worded = all(len(one) <= WORD_CHARACTERS and not one[0].isdigit() for one in words)
        if is_short and is_worded and len(tokens(label)) <= LABEL_WORDS:
            return Statement(value.line, f"{label.strip('* ')}: {value.text.strip('* ')}")
    return None


def _labelled(
    top: Sequence[Statement], sections: Sequence[Section]
) -> Iterator[tuple[str, Statement]]:
    for row in top:
        if (field := FIELD.fullmatch(row.text)) and "@" not in field[3]:
            yield field[1], Statement(row.line, field[3])
    rows = [row for row in sections[0].rows if row.text]
    if rows and len(sections) > 2:
        yield sections[0].title, rows[0]


def _is_listed_language(sections: Sequence[Section]) -> bool:
    """In such a language the word for "status" would have been recognized."""
    if any(DECISION.intersection(words_of(one.title)) for one in sections):
        return True
    words = tokens(" ".join(row.text for one in sections for row in one.rows).lower())
    return sum(word in ENGLISH_STOP_WORDS for word in words) >= ENGLISH_SHARE * len(words)
