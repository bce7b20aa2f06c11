"""The status of a decision record, which its template puts in the text and not in frontmatter."""

import re
from operator import itemgetter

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
_DATED_LINE = re.compile(r"^[^\w\n]{0,8}(\d{4}-\d\d-\d\d)[^\w\n]{0,8}(.*)", re.M)
_STRUCK = re.compile(r"~~[^~]*~~")
_ENDED = re.compile(
    r"(?:^|[,;.:(→>]|\d{4}-\d\d-\d\d)[^\w\n]{0,8}(super[sc]eded|deprecated|rejected|replaced)"
    r"[^\w\n]{0,8}(by\b|on\b|in\b(?! part)|\d|$)",
    re.I | re.M,
)


def status_in(text: str) -> str:
    """The body may speak of other things that have a status, so it is asked last."""
    prose = FENCED.sub("", text)
    head, section = prose[:_HEAD_CHARACTERS], _SECTION.search(prose)
    preamble = head[: section.start() if section else None].partition("\n## ")[0]
    return _labelled(preamble) or (section[1].strip() if section else "") or _labelled(head)


def deciding_words_of(status: str) -> str:
    """An ending counts even after the word "Accepted", unless a later date accepts it again."""
    said = _STRUCK.sub("", status)
    dated = _DATED_LINE.findall(said)
    if dated and (last := max(reversed(dated), key=itemgetter(0))[1]).lower().startswith("accept"):
        said = last + "\n" + _DATED_LINE.sub("", said)
    ended = _ENDED.search(said)
    return ended[1] if ended else _DATED_LINE.sub(r"\2", said, count=1).strip()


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
