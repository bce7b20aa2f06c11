"""Printing results and remarks."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence

import msgspec

from api.cli.options import Format
from domain.packs.block import one_line

_TERMINAL_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(result: object, text: str, format: Format) -> None:
    """Print the result as JSON, or else the text. On a terminal, control codes are escaped."""
    if format == Format.JSON:
        text = msgspec.json.format(msgspec.json.encode(result)).decode() + "\n"
    elif sys.stdout.isatty():
        text = _TERMINAL_CONTROL.sub(lambda match: one_line(match[0]), text)
    sys.stdout.write(text)
    sys.stdout.flush()


def remark(text: str) -> None:
    print(text, file=sys.stderr)


def remarks(texts: Iterable[str]) -> None:
    sys.stderr.write(lines(texts))


def lines(texts: Iterable[str]) -> str:
    """Each text on one line, whatever it holds."""
    return "".join(f"{one_line(text)}\n" for text in texts)


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = [
        heads,
        *([one_line("-" if cell is None else str(cell)) for cell in row] for row in rows),
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in cells)


def counts(by_kind: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {kind}" for kind, count in by_kind.items()) or "none"
