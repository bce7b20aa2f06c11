"""What the look of each line says of it, in any language and without a parser."""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from domain.packs.corpus import Bools, Ints

WITHIN_STATEMENT = 1000
"""The least cost of a cut that falls inside a statement."""

_DEEPEST = 40
_CONTINUED = np.isin(np.arange(128), list(b",([\\+-*/=&|.<%"))
_CONTINUING = np.isin(np.arange(128), list(b".)]}{?:+&|,=>"))
_OPENS_LIST = np.isin(np.arange(128), list(b"([,"))


class Kind(IntEnum):
    OTHER = 0
    COMMENT = 1
    IMPORT = 2
    BRANCH = 3
    EXIT = 4
    ANNOTATION = 5
    CLOSING = 6


_STARTS = {
    Kind.ANNOTATION: r"@|#!?\[",
    Kind.IMPORT: r"(?:import|from|use|using|require|#include|mod)\b",
    Kind.BRANCH: r"#?(?:if|el(?:s?e|s?if)|unless|case|switch|match|when|for|while|except|catch)\b",
    Kind.COMMENT: r"#(?![a-z])|/[/*]|\*(?:$|[ /])|--(?:$|[ -])|<!--|r?\"\"\"",
    Kind.EXIT: r"(?:return|raise|throw|yield|break|continue)\b",
    Kind.CLOSING: r"[)\]}]|(?:end|fi|done|esac)\b",
}
_START = re.compile("|".join(f"({pattern})" for pattern in _STARTS.values()))
_KINDS = np.array([Kind.OTHER, *_STARTS], np.int8)


class Layout(NamedTuple):
    is_blank: Bools
    indent: Ints
    kind: Ints
    cut_cost: Ints
    """How awkward it is to start an excerpt at this line."""


def layout_of(lines: Sequence[str], stripped: Sequence[str]) -> Layout:
    sizes = np.fromiter(map(len, stripped), int, len(lines))
    written = np.flatnonzero(sizes)
    texts = list(filter(None, stripped))
    indent = np.fromiter(map(len, map(str.rstrip, lines)), int, len(lines)) - sizes
    kind, cost = np.zeros(len(lines), np.int8), np.full(len(lines), 3 * WITHIN_STATEMENT)
    if texts:
        matches = map(_START.match, texts)
        kind[written] = _KINDS[[(match and match.lastindex) or 0 for match in matches]]
        joined = "".join(texts)
        ends = sizes[written].cumsum()
        is_quoted = _within_long_strings(joined, ends)
        kind[written[is_quoted]] = Kind.COMMENT
        characters = np.frombuffer(joined.encode("ascii", "replace"), np.uint8)
        edges = characters[ends - sizes[written]], characters[ends - 1]
        after_blank = np.diff(written, prepend=-2) > 1
        cost[written] = _cut_costs(indent[written], kind[written], *edges, after_blank)
        cost[written[is_quoted & ~after_blank]] += WITHIN_STATEMENT
    return Layout(is_blank=sizes == 0, indent=indent, kind=kind, cut_cost=cost)


def _within_long_strings(joined: str, ends: Ints) -> Bools:
    """Whether each line starts between triple quotes."""
    quotes = [match.start() for match in re.finditer('"""', joined)]
    return np.asarray(np.searchsorted(quotes, np.append(0, ends[:-1])) % 2 == 1)


def _cut_costs(indent: Ints, kind: Ints, first: Ints, last: Ints, after_blank: Bools) -> Ints:
    """Of lines that are not blank. A good cut is far to the left, and after a blank line.

    It does not part a comment from its code, or the start of a block from the line that opens it.
    A table is cut between its entries, though those hold statements.
    """
    is_code, depth = kind != Kind.COMMENT, np.minimum(indent, _DEEPEST)
    outer = _enclosing_lines(depth)
    in_list = (outer >= 0) & (_OPENS_LIST[last] & is_code)[outer]
    goes_on = (_CONTINUED[last] & is_code & (kind != Kind.IMPORT)) | (kind == Kind.ANNOTATION)
    follows_on = (_CONTINUING[first] & is_code) | (kind == Kind.CLOSING)
    is_first_entry = _of_previous(last == ord("{")) & (last == ord(","))
    is_joined = _of_previous(goes_on) | in_list | is_first_entry
    is_entry = (_of_previous((last == ord(",")) & is_code) | in_list) & ~follows_on
    in_entry = (outer >= 0) & is_entry[outer]
    is_explained = _of_previous(~is_code) & ~after_blank
    return np.asarray(
        2 * depth
        + 5 * ~after_blank
        + 8 * (np.diff(depth, prepend=0) > 0)
        + 4 * _DEEPEST * is_explained
        + WITHIN_STATEMENT * (np.where(follows_on, 2, is_joined) + in_entry)
    )


def _enclosing_lines(depth: Ints) -> Ints:
    """For each line, the nearest above it that is indented less, or -1."""
    levels, level = np.unique(depth, return_inverse=True)
    numbers = np.arange(len(depth))
    shallower = np.where(depth < levels[:, None], numbers, -1)
    return np.maximum.accumulate(shallower, axis=1)[level, numbers]


def _of_previous(marks: Bools) -> Bools:
    return np.append(False, marks[:-1])
