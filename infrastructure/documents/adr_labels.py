"""The words that announce a status, and the value that follows them."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import Literal
from unicodedata import category

from domain.knowledge.records.decisions import Statement
from domain.knowledge.records.status_words import LABELS, entries, is_filler, words_of
from domain.knowledge.records.written_status import is_plain_status

Label = Literal["sure", "possible"]
"""A possible label, such as "Current state", may also head an account of how things stand."""

FIELD = re.compile(r"[\W_]{0,6}+(\w[^:|\n]{0,40}+)([:|])(?!/)(.*)")

_QUALIFIERS = entries("""
    current aktueller actuel actual atual текущий approval review lifecycle final proposal history
    log date dates what i ii iii 一 二 三 and und et y""")
_STATES = entries("state stand zustand état estado stato stan stav состояние situação 状況 状態")
_SEPARATOR = re.compile(r"[:|=】\](]++|\s[-–—]\s|(?<=\w)\*\*\s|\s{2,}+|\t")
_LABEL_CHARACTERS = 300
"""How far into a line a label may stand."""
_VALUE_LINES = 12


def label_of(text: str) -> Label | None:
    """Whether these words say that a status follows, as "Status of this decision" does."""
    words = words_of(text) if len(text) < 80 else []
    if "current_state" in words:
        return "possible" if all(map(is_filler, words)) else None
    others = [word for word in words if not is_filler(word)]
    if LABELS.isdisjoint(words) or not _QUALIFIERS.issuperset(others) or is_plain_status(text):
        return None
    return "possible" if others and not _STATES.isdisjoint(words) else "sure"


def labelled(rows: Sequence[Statement], wanted: Label = "sure") -> Iterator[Statement]:
    """The values after a label on its line, or below a label that stands alone."""
    for index, row in enumerate(rows):
        if LABELS.isdisjoint(words_of(row.text[:_LABEL_CHARACTERS])):
            continue
        if label_of(row.text) == wanted:
            below = dropwhile(lambda one: not one.text, rows[index + 1 : index + _VALUE_LINES])
            value = takewhile(lambda one: one.text and not _is_other_field(one), below)
            signs = "".join(one for one in row.text.partition(":")[2] if category(one) == "So")
            yield Statement(row.line, signs + "\n".join(one.text for one in value))
        elif (after := after_label(row.text, wanted)) is not None:
            yield Statement(row.line, after)


def after_label(text: str, wanted: Label = "sure") -> str | None:
    start = 0
    for separator in _SEPARATOR.finditer(text, 0, _LABEL_CHARACTERS):
        name = re.split(r"[·•;,]|\s\*\*", text[start : separator.start()])[-1]
        is_link = separator[0] == "]("
        if label_of(name) == wanted and not (is_link or label_of(text)):
            return text[separator.end() :]
        start = separator.end()
    opening = re.match(r"\W*+(\w++)\W", text)
    is_possible = opening and wanted == "possible" and label_of(opening[1])
    return text[opening.end() :] if opening and is_possible else None


def _is_other_field(row: Statement) -> bool:
    return bool(FIELD.match(row.text)) and not is_plain_status(row.text)
