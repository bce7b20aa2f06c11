"""A parser's process. It imports little, so that it starts quickly."""

from collections.abc import Sequence

import msgspec

from domain.maps.facts import Facts
from infrastructure.languages import language_of

Batch = Sequence[tuple[str, str]]
"""Paths, each with its text."""


def parse(batch: Batch, seconds: float) -> bytes:
    """The encoded facts of each file, with None for one that could not be parsed."""
    from infrastructure.parsing.extraction import extract
    from infrastructure.syntax import ParseFailure

    found: list[Facts | None] = []
    for path, text in batch:
        language = language_of(path, text)
        try:
            found.append(extract(path, text, language, seconds) if language else None)
        except ParseFailure:
            found.append(None)
    return msgspec.msgpack.encode(found)
