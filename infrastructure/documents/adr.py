"""The status of a decision record, which its template puts in the text and not in frontmatter."""

import re

_HEAD_CHARACTERS = 4000
_LABELLED = re.compile(
    r"(?:^|[|·;] )[ #*_|:>-]{0,8}status[*_ ]{0,4}[:|][*_ \t]{0,40}([^*_\s].*)", re.I | re.M
)
_TABLE = re.compile(r"^(\|.*)\n\|[-:| ]+\n(\|.*)", re.M)
_SECTION = re.compile(
    r"^[#=*_ \d.]{0,12}status[:#*_ ]{0,8}\n(?:[=~^-]{3,}[ \t]*\n)?"
    r"(.*?)(?=^[#=]+ |^[^\n]+\n[=~^-]{3,}|\Z)",
    re.I | re.M | re.S,
)
FENCED = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", re.M | re.S)


def status_in(text: str) -> str:
    """Look before the first section, then in a Status section, and only then in the others."""
    prose = FENCED.sub("", text)
    head, section = prose[:_HEAD_CHARACTERS], _SECTION.search(prose)
    preamble = head[: section.start() if section else None].partition("\n## ")[0]
    return _labelled(preamble) or (section[1].strip() if section else "") or _labelled(head)


def _labelled(text: str) -> str:
    found = _LABELLED.search(text)
    return _in_column(text) or (found[1] if found else "")


def _in_column(text: str) -> str:
    """The cell under a table's Status heading. A table of two columns may be labels and values."""
    table = _TABLE.search(text)
    heads, cells = (row.strip("| ").split("|") for row in table.groups()) if table else ([], [])
    names = [head.strip("* ").lower() for head in heads]
    is_label = len(names) == 2 and names[0] == "status" and names[1] not in ("date", "author")
    return "" if is_label else dict(zip(names, cells, strict=False)).get("status", "")
