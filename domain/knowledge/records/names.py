"""The names and numbers by which one decision record is known to another.

These names begin with "record", and only decisions answer to them. So a record that "replaces
README.md" withdraws no document.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from domain.patterns import lazy
from domain.text.paths import folder_of, name_of

RECORD_FOLDER = (
    r"m?adrs?|(?:(?:architecture|architectural|design)[-_ ]?)?decision(?:s|[-_ ]?(?:records|log))"
)

_NUMBERED = lazy(
    r"\W{0,3}(?P<series>(?:[a-z]{1,12}[-_ ]{0,2}){0,4}?)(?:[#№]|n[or°º]\.? ?)?"
    r"(?P<digits>\d{1,5})(?!\d|[-.]\d)",
    re.I,
)
ENDING = lazy(r"\.(mdx?|markdown|rst|adoc|txt|x?html?|docx|pdf)$", re.I)
_PLAIN_SERIES = frozenset({"adr", "adrs", "madr", "dr", "decision", "decisions", "record"})
_BY_NUMBER = "record number "
_BY_FILE = "record file "


class Number(NamedTuple):
    series: str
    """What comes before it, as in `OPS-ADR-7`. It is empty for "7" and "ADR 7"."""
    value: int


def number_in(name: str) -> Number | None:
    """The number with which a record's file name, id or title begins. A date is none."""
    if not (found := _NUMBERED.match(name)):
        return None
    series = re.findall(r"[a-z]+", found["series"].lower())
    if _PLAIN_SERIES.issuperset(series):
        return Number("", int(found["digits"]))
    is_series = not {"adr", "dr", "rfc"}.isdisjoint(series) or found["digits"].startswith("0")
    return Number(" ".join(series), int(found["digits"])) if is_series else None


def record_names(path: str, number: Number | None) -> Iterator[str]:
    """The names that the decision at this path answers to."""
    stem = ENDING.sub("", path)
    yield from (_BY_FILE + stem, _BY_FILE + name_of(stem))
    if number:
        for place in ("", _series_folder(path), number.series):
            yield f"{_BY_NUMBER}{place} {number.value}"


def is_by_number(name: str) -> bool:
    return name.startswith(_BY_NUMBER)


def by_file(path: str) -> str:
    return _BY_FILE + path


def by_number(number: Number, path: str, own: Number | None) -> str:
    """The name that a number has in the record at this path, which has `own` as its number."""
    return f"{_BY_NUMBER}{number.series or (_series_folder(path) if own else '')} {number.value}"


def _series_folder(path: str) -> str:
    """Numbers run through a folder of records and its subfolders."""
    found = re.match(rf"(.*/)?({RECORD_FOLDER})(?=/)", path, re.I)
    return found[0] if found else folder_of(path)
