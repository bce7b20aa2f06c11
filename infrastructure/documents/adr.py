"""Where the text of a decision record gives its status."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from domain.knowledge.layout import RECORD_LINES
from domain.knowledge.records.decisions import Statement
from domain.knowledge.records.status import ENDED
from domain.knowledge.records.status_words import LABELS, entries, words_of
from domain.knowledge.records.written_status import UNREAD, is_plain_status, status_of
from domain.maps.outline import Outline
from infrastructure.documents import markup
from infrastructure.documents.adr_labels import FIELD, after_label, label_of, labelled
from infrastructure.documents.adr_sections import ARGUMENT, OPTIONS, RULE, sections_of
from infrastructure.documents.adr_shape import status_by_shape

BANNER_LINES = 12
"""How many lines at the top may give a status with no label."""

_AFTERWORD = re.compile(
    r"\b(?:link|related|reference|more information|note|history|update|addendum|amendment)s?\b",
    re.I,
)
_STATE = ("state", "zustand")
_RETIRED = ("superseded", "deprecated")
_TOPICS = entries("tag//s label//s keyword//s topic//s title category")
_BRACKETS = re.compile(r"[\[(【]([^\[\]()】]{1,100}+)[\])】]")
_TITLE_PARTS = re.compile(r":|\s[-–—]\s")


class Record:
    def __init__(self, lines: Sequence[str], outline: Outline) -> None:
        seen = markup.seen(lines[:RECORD_LINES], outline.verbatim)
        headings = [one for one in outline.headings if one.lines[1] <= RECORD_LINES]
        self._preamble, *self._sections = sections_of(seen, headings)
        self._top = [row for row in self._preamble.rows if row.text][:BANNER_LINES]

    def statuses(self) -> list[Statement]:
        """What it gives as its status, and then any notice that it has ended."""
        sure = [*labelled(self._preamble.rows), *self._status_sections()]
        given = [one for one in sure if status_of(one.text) != ""]
        possible = (one for one in self._possible() if is_plain_status(one.text))
        first = given[0] if given else next(possible, None)
        if not (first or sure):
            first = status_by_shape(self._top, self._sections)
        later = [*given[1:], *(one for one in self._notices() if is_plain_status(one.text))]
        endings = [one for one in later if status_of(one.text) in ENDED]
        return [first, *endings] if first else endings

    def own_words(self) -> str:
        """All that it says, but for the options that it weighs."""
        lines = _BRACKETS.findall(self._preamble.title)
        for section in (self._preamble, *self._sections):
            if section is self._preamble or not section.is_under(OPTIONS):
                lines += [f"# {section.title}", *(row.text for row in section.rows)]
        return "\n".join(lines)

    def _status_sections(self) -> Iterator[Statement]:
        is_only = sum(bool(label_of(one.title)) for one in self._sections) == 1
        for index, section in enumerate(self._sections):
            if section.parent and section.parent.level > 1:
                continue
            if label_of(section.title) == "sure":
                # Further down, or beside "Status", "State" is as likely to be the program's.
                if (index == 0 and is_only) or words_of(section.title)[-1] not in _STATE:
                    yield self._content(index)
            elif (value := after_label(section.title)) and (index == 0 or is_plain_status(value)):
                yield Statement(section.line, f"{value}\n{self._content(index).text}")
        if self._sections:
            yield from labelled(self._opening_fields(0))

    def _possible(self) -> Iterator[Statement]:
        """Where the label is unusual or stands late, only what is plainly a status counts."""
        yield from labelled(self._preamble.rows, "possible")
        for index, section in enumerate(self._sections):
            if not (section.parent and section.parent.is_under(ARGUMENT)):
                if label_of(section.title) or (index == 0 and _may_be_label(section.title)):
                    yield self._content(index)
                yield from labelled(self._opening_fields(index))
        yield from labelled(self._footer())
        for row in self._top:
            named = FIELD.fullmatch(row.text)
            if named and named[2] == ":" and _TOPICS.isdisjoint(words_of(named[1])):
                if len(words_of(named[3])) == 1:
                    yield Statement(row.line, named[3])
            elif not named and len(words_of(row.text)) < 7:
                yield row

    def _notices(self) -> Iterator[Statement]:
        """Marks in the title, banners, and lines such as "Superseded by" among its links."""
        title = self._preamble.title
        shouted = (part for part in _TITLE_PARTS.split(title) if part.isupper() or " by " in part)
        for mark in (*_BRACKETS.findall(title), *shouted):
            if len(words_of(mark)) == 1 or _says_by(mark):
                yield Statement(self._preamble.line, mark)
        yield from filter(_is_banner, self._top)
        for index, section in enumerate(self._sections):
            if section.is_under(OPTIONS):
                continue
            if _says_by(section.title):
                yield Statement(section.line, f"{section.title} {self._content(index).text}")
            elif index == 0 and status_of(section.title) in _RETIRED:
                yield Statement(section.line, section.title)
            if _AFTERWORD.search(section.title):
                yield from (row for row in section.rows if _names_successor(row.text))
            yield from (row for row in self._opening_fields(index) if _says_by(row.text))

    def _opening_fields(self, index: int) -> list[Statement]:
        """Those of a section such as "Metadata"."""
        section = self._sections[index]
        is_own = not (section.parent or ARGUMENT.search(section.title))
        return list(takewhile(_is_field, section.rows)) if is_own else []

    def _footer(self) -> list[Statement]:
        """The fields that end the record, under a rule."""
        rows = self._sections[-1].rows if self._sections else []
        last = list(takewhile(lambda row: row.text != RULE, reversed(rows)))
        return last[::-1] if len(last) < len(rows) and all(map(_is_field, last)) else []

    def _content(self, index: int) -> Statement:
        section, after = self._sections[index], self._sections[index + 1 : index + 2]
        rows = [row for row in section.rows if row.text]
        if not rows and after and after[0].parent is section:
            rows = [Statement(after[0].line, after[0].title)]
        line = rows[0].line if rows else section.line
        return Statement(line, "\n".join(row.text for row in rows))


def _may_be_label(heading: str) -> bool:
    """Whether it could be the word for "status" in a language that is not listed."""
    words = words_of(heading)
    return len(words) < 3 and LABELS.isdisjoint(words) and not ARGUMENT.search(heading)


def _says_by(text: str) -> bool:
    """As in "Superseded by". What is "rejected by" somebody is mostly an option."""
    words = words_of(text[:40])
    return words[1:2] == ["by"] and status_of(words[0]) in _RETIRED


def _names_successor(text: str) -> bool:
    return _says_by(text) or (words_of(text[:20])[:1] == ["this"] and " superseded by " in text)


def _is_banner(row: Statement) -> bool:
    """ "Dropped in transit, messages are lost" is none, and nor is a field left empty."""
    words = words_of(row.text)
    is_clear = len(words) < 3 or "this" in words or status_of(row.text) in _RETIRED
    return is_clear and not row.text.rstrip("*").endswith(":")


def _is_field(row: Statement) -> bool:
    return row.text in ("", RULE, UNREAD) or bool(FIELD.match(row.text))
