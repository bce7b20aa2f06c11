"""How one revision of an entity differs from another, field by field."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from domain.text.differences import shared_lines

LISTED_LINES = 200
CONTEXT_LINES = 2
MOST_ALIGNED_LINES = 5000
"""Aligning more could take minutes, so such a stretch is shown as replaced whole."""


class FieldChange(Struct, frozen=True):
    field: str
    """With dots, for one within another."""
    lines: tuple[str, ...]
    """Each starts with `-`, `+` or, if it is unchanged, a space. A lone `…` stands for a gap."""
    omitted_lines: int


def changes_between(
    before: Mapping[str, Any], after: Mapping[str, Any], most_lines: int = LISTED_LINES
) -> tuple[FieldChange, ...]:
    old, new = dict(_flat(before)), dict(_flat(after))
    found = []
    for field in {**new, **old}:
        if (one := _lines(old.get(field))) != (other := _lines(new.get(field))):
            shown = tuple(islice(lines := _diff(one, other), most_lines))
            found.append(FieldChange(field, shown, sum(1 for _ in lines)))
    return tuple(found)


def _flat(fields: Mapping[str, Any], start: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{start}{name}.")
        else:
            yield start + name, value


def _lines(value: Any) -> list[str]:
    """No list at all and an empty one can mean opposite things, as for `collections`."""
    if isinstance(value, str):
        return value.split("\n") if value else []
    if isinstance(value, list | tuple) and value:
        return [one if isinstance(one, str) else msgspec.json.encode(one).decode() for one in value]
    return [] if value is None else [msgspec.json.encode(value).decode()]


def _diff(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    start = max(shared_lines(old, new) - CONTEXT_LINES, 0)
    end = max(shared_lines(old[start:][::-1], new[start:][::-1]) - CONTEXT_LINES, 0)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > MOST_ALIGNED_LINES:
        yield from (*(f"-{one}" for one in old), *(f"+{one}" for one in new))
        return
    for number, group in enumerate(
        SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT_LINES)
    ):
        yield from ["…"] * bool(number)
        for tag, old_start, old_stop, new_start, new_stop in group:
            yield from (f"{' ' if tag == 'equal' else '-'}{one}" for one in old[old_start:old_stop])
            yield from (f"+{one}" for one in new[new_start:new_stop] if tag != "equal")
