"""A notebook's text in a map: its cells, each after a line such as `# %% cell 3 [python]`.

Lines count in that text, like any file's. People are shown the cell, and the lines within it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

MARKDOWN, RAW = "markdown", "raw"

_MARKER = re.compile(r"^# %% cell \d+ \[([^\]\n]*)\]$", re.MULTILINE)


class CellText(NamedTuple):
    kind: str
    """`MARKDOWN`, `RAW`, or the language of the kernel."""
    marker_line: int
    source: str

    @property
    def is_code(self) -> bool:
        return self.kind not in (MARKDOWN, RAW)


def is_notebook(path: str) -> bool:
    return path[-6:].lower() == ".ipynb"


def as_text(cells: Iterable[tuple[str, str]]) -> str:
    """From each cell's kind and source. A line that could pass for a marker gets a space."""
    pieces: list[str] = []
    for number, (kind, source) in enumerate(cells, 1):
        name = re.sub(r"[^a-z#+]", "", kind.lower())[:40]
        pieces += (
            f"# %% cell {number} [{name}]\n",
            _MARKER.sub(r"\g<0> ", source).rstrip("\n"),
            "\n",
        )
    return "".join(pieces)


def cells_in(text: str) -> Iterator[CellText]:
    _, *pieces = _MARKER.split(text)
    line = 1
    for kind, source in zip(pieces[::2], pieces[1::2], strict=True):
        yield CellText(kind, line, source[1:-1])
        line += source.count("\n")
