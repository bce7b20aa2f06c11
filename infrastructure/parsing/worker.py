"""A parser's process. It imports little, so that it starts quickly."""

from collections.abc import Sequence

import msgspec

from domain.maps.facts import Facts
from domain.maps.notebook import is_notebook
from infrastructure.languages import language_of
from infrastructure.languages.notebook import code_of, with_cells

Batch = Sequence[tuple[str, str]]
"""Paths, each with its text."""


def parse(batch: Batch, seconds: float) -> bytes:
    """The encoded facts of each file, with None for one that could not be parsed."""
    from infrastructure.frameworks import frameworks
    from infrastructure.parsing.extraction import extract
    from infrastructure.syntax import ParseFailure

    frameworks()  # so that an empty batch leaves the process ready
    found: list[Facts | None] = []
    for path, text in batch:
        language = language_of(path, text)
        try:
            if language and is_notebook(path):
                found.append(with_cells(text, extract(path, code_of(text), language, seconds)))
            else:
                found.append(extract(path, text, language, seconds) if language else None)
        except ParseFailure:
            found.append(None)
    return msgspec.msgpack.encode(found)
