"""A notebook's text in a map: its cells, each after a line such as `# %% cell 3 [python]`.

Lines count in that text, like any file's. People are shown the cell, and the lines within it.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from domain.text.secrets import mask

MARKDOWN, RAW = "markdown", "raw"

_MARKER = re.compile(r"^# %% cell \d+ \[([^\]\n]*)\]$", re.MULTILINE)
_COMMAND = re.compile(r"^([ \t]*[!%]+(?:(?:set_)?env )?)(.*)", re.MULTILINE)
_WRITES_FILE = re.compile(r"\s*%%(?:writefile|file) +(?:-\S+ +)*[\"']?([^\s\"']+)")
_RUNS_SHELL = re.compile(r"\s*%%(bash|sh|script|shell|system|sx|!)")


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


def masked_cells(text: str, path: str) -> str:
    """Each cell is masked as what it is: an unquoted value is code in one and not in another."""
    return as_text((cell.kind, _masked(cell, path)) for cell in cells_in(text))


def _masked(cell: CellText, path: str) -> str:
    if not cell.is_code:
        return mask(cell.source, "cell.md")
    if written := _WRITES_FILE.match(cell.source):
        path = written[1]
    elif _RUNS_SHELL.match(cell.source) or cell.kind in ("bash", "sh", "zsh"):
        path = "cell.sh"
    return _COMMAND.sub(lambda line: line[1] + mask(line[2], "cell.sh"), mask(cell.source, path))
