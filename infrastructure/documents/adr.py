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
_DATED = re.compile(r"\A\W*\d{4}-\d\d-\d\d")
_STRUCK = re.compile(r"~~[^~]*~~")
_ENDED = re.compile(
    r"(?:^|[,;.:(→>]|\d{4}-\d\d-\d\d)[^\w\n]{0,8}(super[sc]eded|deprecated|rejected|replaced)"
    r"[^\w\n]{0,8}(by\b|on\b|in\b|\d|$)",
    re.I | re.M,
)


def status_in(text: str) -> str:
    head = text[:_HEAD_CHARACTERS]
    found = _LABELLED.search(head) or _SECTION.search(text)
    return _in_column(head) or (found[1] if found else "")


def deciding_words_of(status: str) -> str:
    """An ending counts even after the word "Accepted"."""
    said = _STRUCK.sub("", status)
    ended = _ENDED.search(said)
    return ended[1] if ended else _DATED.sub("", said.strip())


def _in_column(text: str) -> str:
    """The cell under a table's Status heading. A table of two columns may be labels and values."""
    table = _TABLE.search(text)
    heads, cells = (row.strip("| ").split("|") for row in table.groups()) if table else ([], [])
    names = [head.strip("* ").lower() for head in heads]
    is_label = len(names) == 2 and names[0] == "status" and names[1] not in ("date", "author")
    return "" if is_label else dict(zip(names, cells, strict=False)).get("status", "")
