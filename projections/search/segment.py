"""The index of a fixed set of files: a row for each file, followed by one for each of its parts."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, count, groupby
from typing import NamedTuple

import numpy as np

from domain.maps.facts import TOP_LEVEL, Facts, PartKind
from domain.maps.version import File
from domain.packs.corpus import Field, Ints, Shape
from domain.packs.task import tails
from domain.text import words
from domain.text.paths import ancestors_of, module_of, name_of, stem_of
from projections.core.arrays import Arrays, hashed, offsets_of, prefixed, under
from projections.core.documents import Document
from projections.search.meaning import Topics
from projections.search.postings import Postings, PostingsBuilder

SUMMARY_WORDS = 20

_LITERAL = re.compile(r""""([^"\n]{12,400})"|'([^'\n]{12,400})'|`([^`\n]{12,400})`""")
_EXACT = (Field.EXACT_PATH, Field.EXACT_NAME, Field.PHRASES)


class Rows(NamedTuple):
    shape: Ints
    parent: Ints
    """How many rows back the parent lies."""
    first_line: Ints
    last_line: Ints
    name: Ints


class Segment:
    def __init__(self, key: str, arrays: Arrays) -> None:
        self.key = key
        self.arrays = arrays
        self.files: Ints = arrays["files"]
        self.offsets: Ints = arrays["offsets"]
        self.topics = Topics(**under("topics", arrays))
        self.rows = Rows(**under("rows", arrays))

    @cached_property
    def postings(self) -> dict[Field, Postings]:
        return {field: Postings(**under(field, self.arrays)) for field in Field}


def file_keys(files: Iterable[File]) -> Ints:
    """Two files with the same key have the same rows."""
    return hashed(f"{file.path}\0{file.text}\0{file.facts}" for file in files)


def index(documents: Iterable[Document]) -> Arrays:
    builder = _Builder()
    for document in documents:
        builder.add(document)
    return builder.build()


class _Builder:
    def __init__(self) -> None:
        self._fields = {
            field: PostingsBuilder() if field in _EXACT else PostingsBuilder(words.terms_of)
            for field in Field
            if field not in (Field.FILE_TEXT, Field.PART_TEXT)
        }
        self._text = PostingsBuilder(words.terms_of_rough)
        self._files: list[File] = []
        self._sizes: list[int] = []
        self._rows: list[tuple[int, int, int, int]] = []
        self._names: list[str] = []
        self._topics: list[tuple[str, ...]] = []

    def add(self, document: Document) -> None:
        path, facts, row = document.file.path, document.facts, len(self._rows)
        lines = document.text.split("\n")
        self._files.append(document.file)
        self._sizes.append(1 + len(facts.parts))
        self._add_row((Shape.FILE, 0, 1, len(lines)), "", ())
        self._add_path(row, path, facts.title)
        self._add_parts(row, path, facts)
        for owner, text in _own_text(lines, facts):
            self._text.add(row + 1 + owner, words.rough_tokens(text))
            if owner != TOP_LEVEL and facts.language and (literals := _LITERAL.findall(text)):
                self._fields[Field.PHRASES].add(row + 1 + owner, _phrases(literals))

    def build(self) -> Arrays:
        shape, parent, first_line, last_line = np.array(self._rows, np.int32).T
        rows = Rows(
            shape=shape.astype(np.int8),
            parent=parent,
            first_line=first_line,
            last_line=last_line,
            name=hashed(self._names),
        )
        arrays = {
            "files": file_keys(self._files),
            "offsets": offsets_of(self._sizes),
            **prefixed("topics", self._hashed_topics()._asdict()),
            **prefixed("rows", rows._asdict()),
        }
        for field, postings in self._postings().items():
            arrays |= prefixed(field, postings._asdict())
        return arrays

    def _hashed_topics(self) -> Topics:
        topics = list(map(words.stems, self._topics))
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        at = np.fromiter(map(numbers.__getitem__, chain.from_iterable(topics)), int)
        return Topics(hashed(numbers)[at], offsets_of(list(map(len, topics))))

    def _postings(self) -> dict[Field, Postings]:
        """The text is analysed once, and then counted both by file and by part."""
        rows = np.arange(len(self._rows))
        file_rows = np.repeat(offsets_of(self._sizes)[:-1], self._sizes)
        text = self._text.build(len(rows))
        return {field: builder.build(len(rows)) for field, builder in self._fields.items()} | {
            Field.FILE_TEXT: text.regrouped(file_rows),
            Field.PART_TEXT: text.regrouped(np.where(rows == file_rows, -1, rows)),
        }

    def _add_row(self, row: tuple[int, int, int, int], name: str, topic: tuple[str, ...]) -> None:
        self._rows.append(row)
        self._names.append(name)
        self._topics.append(topic)

    def _add_path(self, row: int, path: str, title: str) -> None:
        stem = stem_of(path)
        spellings = {*tails(path), *tails(stem), *tails(module_of(path))}
        anchored = (f"/{place}" for place in (path, *ancestors_of(path)))
        self._fields[Field.EXACT_PATH].add(row, [*spellings, *anchored])
        for builder in (self._fields[Field.PATH_WORDS], self._text):
            builder.add(row, words.tokens(title or stem))

    def _add_parts(self, file_row: int, path: str, facts: Facts) -> None:
        module = facts.title or module_of(path)
        place = words.words(" ".join(module.split("/")[-2:]))
        for index, part in enumerate(facts.parts):
            row = file_row + 1 + index
            owner = facts.parts[part.parent].name if part.parent != TOP_LEVEL else part.receiver
            topic = (*place, *words.words(f"{owner} {part.name} {part.summary}")[:SUMMARY_WORDS])
            self._add_row(
                (Shape[part.kind.name], index - part.parent, *part.lines), part.name, topic
            )
            self._fields[Field.PART_NAME].add(row, words.tokens(f"{owner} {part.name}"))
            if part.kind != PartKind.PASSAGE:
                qualified = f"{owner or name_of(module)}.{part.name}"
                self._fields[Field.EXACT_NAME].add(row, (part.name, qualified))


def _own_text(lines: list[str], facts: Facts) -> Iterator[tuple[int, str]]:
    """The text in runs of lines, each with the innermost part that it belongs to."""
    owners = [TOP_LEVEL] * len(lines)
    for index, part in enumerate(facts.parts):
        span = slice(max(part.lines[0] - 1 - part.comment_lines, 0), part.lines[1])
        owners[span] = [index] * len(owners[span])
    start = 0
    for owner, run in groupby(owners):
        stop = start + len(list(run))
        yield owner, "\n".join(lines[start:stop])
        start = stop


def _phrases(literals: list[tuple[str, ...]]) -> set[str]:
    """Literals are joined, since a long message is often written as several."""
    return set(words.phrases(" ".join(map("".join, literals))))
