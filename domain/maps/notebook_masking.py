"""Masking a notebook's credentials, cell by cell."""

import re

from domain.maps.notebook import CellText, as_text, cells_in
from domain.patterns import lazy
from domain.text.secrets import mask

_COMMAND = lazy(r"^([ \t]*[!%]+(?:(?:set_)?env )?)(.*)", re.MULTILINE)
_WRITES_FILE = lazy(r"\s*%%(?:writefile|file) +(?:-\S+ +)*[\"']?([^\s\"']+)")
_RUNS_SHELL = lazy(r"\s*%%(bash|sh|script|shell|system|sx|!)")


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
