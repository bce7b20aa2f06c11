"""Elixir's documentation is in attributes, which are treated as other languages' comments are."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from domain.maps.facts import Part, PartKind
from infrastructure.languages.by_name import SUMMARY_CHARACTERS

_DOC = re.compile(
    r'''^ *@(?:type|module)?doc[ (]+(?:~[sS])?(?:"""|\'\'\'|")\s*(.*)''', re.MULTILINE
)
_KEYWORD = re.compile(r"\s*(def[a-z]*|test|property|@(type|typep|opaque|(macro)?callback))[ (]")
_END_OF_DOC = re.compile(r'''\s*(@(type)?doc\b|"""|\'\'\')''')
_HEAD = re.compile(r"\s*@(spec|impl)\b")


def documented(parts: Sequence[Part], lines: Sequence[str]) -> list[Part]:
    """The parts with their summaries, each starting after its `@doc`."""
    starts = [part.lines[0] for part in parts[1:]] + [len(lines) + 1]
    return [
        part if part.kind == PartKind.PASSAGE else _documented(part, lines, following)
        for part, following in zip(parts, starts, strict=False)
    ]


def _documented(part: Part, lines: Sequence[str], following: int) -> Part:
    (first, last), head_end = part.lines, part.signature[1]
    upward = range(head_end, first - 1, -1)
    start = next((line for line in upward if _KEYWORD.match(lines[line - 1])), first)
    for line in range(start - 1, first - 1, -1):
        if _END_OF_DOC.match(lines[line - 1]):
            break
        start = line if _HEAD.match(lines[line - 1]) else start
    is_module = part.kind == PartKind.CLASS
    end = (min(last, following - 1) if following > first else last) if is_module else start - 1
    doc = _DOC.search("\n".join(lines[first - 1 : end]))
    return replace(
        part,
        lines=(start, last),
        signature=(start, head_end),
        summary=doc[1].rstrip('"\r ')[:SUMMARY_CHARACTERS] if doc else part.summary,
        comment_lines=part.comment_lines + start - first,
    )
