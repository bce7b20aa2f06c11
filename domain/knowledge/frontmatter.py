"""Frontmatter as people type it: keys in any case, one value or a list, dates in several forms."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from domain.knowledge.page import Problem, slug

WIKILINK = re.compile(r"\[\[([^\[\]|#\n]{1,300})(?:[#|][^\[\]\n]{0,300})?\]\]")

_NOTHING = frozenset({"", "none", "never", "n-a", "na", "false", "null", "nil", "tbd"})
_TIME = re.compile(r"[T ]\d\d?:\d\d.*")
_DATE_FORMS = ("%Y %m %d", "%d %m %Y", "%m %d %Y")
_DATE_FORMS_IN_WORDS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")


@dataclass
class Frontmatter:
    """Reading never fails: whatever is wrong is noted in `problems`."""

    fields: dict[str, Any] = field(default_factory=dict)
    """The values, by their plain keys."""
    written: list[tuple[int, str]] = field(default_factory=list)
    """Each line, with its number in the file."""
    key_lines: dict[str, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def text(self, *keys: str) -> str:
        """The first of these keys that has a value, on one line."""
        return next(filter(None, ("; ".join(self.texts(key)) for key in keys)), "")

    def texts(self, key: str) -> list[str]:
        values = self.fields.get(key)
        entries = values if isinstance(values, list) else [values]
        return list(filter(None, (": ".join(scalars(entry)) for entry in entries)))

    def names(self, *keys: str) -> list[str]:
        """A list of short values, which may also be written with commas between."""
        written = (text for key in keys for text in scalars(self.fields.get(key)))
        return [name.strip() for text in written for name in text.split(",") if name.strip()]

    def records(self, key: str) -> list[dict[str, Any]]:
        values = self.fields.get(key)
        entries = values if isinstance(values, list) else [values]
        return [keyed(entry) for entry in entries if isinstance(entry, dict)]

    def day(self, key: str, *, decisive: bool = True) -> date | None:
        """A `decisive` date says whether the page is current, and so may not be in doubt."""
        if is_nothing(written := self.text(key)):
            return None
        days = sorted(_readings(written))
        if len(days) == 1:
            self.fields[key] = days[0].isoformat()
            return days[0]
        doubt = f"could be {days[0]} or {days[1]}" if days else "is no date"
        self.note(key, "DATE", f"{key} {written!r} {doubt}: write it as YYYY-MM-DD", decisive)
        return None

    def note(self, key: str, code: str, message: str, fatal: bool = False) -> None:
        line = self.key_lines.get(key, 1)
        self.problems.append(Problem(line=line, code=code, message=message, fatal=fatal))

    def line_of(self, text: str) -> int:
        return next((number for number, line in self.written if text in line), 1)

    def mark_unreadable(self, line: int, message: str) -> None:
        """Its status is then unknown, so the page is not delivered."""
        self.problems.append(Problem(line=line, code="FRONTMATTER", message=message, fatal=True))


def is_nothing(value: str) -> bool:
    """Whether it is what people write in a field that does not apply."""
    return slug(value) in _NOTHING


def scalars(value: object) -> Iterator[str]:
    """Every piece of text in a value, however it is nested."""
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from scalars(inner)
    elif value is not None and (text := " ".join(str(value).split())):
        yield text


def targets(value: object) -> list[str]:
    """The pages that a value names. YAML reads a bare `[[name]]` as a list within a list."""
    return [
        re.split(r"[#|]", name)[0].strip() or name
        for text in scalars(value)
        for name in WIKILINK.findall(text) or [text]
    ]


def keyed(mapping: dict[str, Any]) -> dict[str, Any]:
    return {plain_key(key): value for key, value in mapping.items()}


def plain_key(key: str) -> str:
    """`Review After` and `review-after` are both `review_after`."""
    return slug(key).replace("-", "_")


def _readings(written: str) -> set[date]:
    with suppress(ValueError):
        return {date.fromisoformat(written)}
    spaced = re.sub(r"(?<=\d)(st|nd|rd|th)\b|[-/.,]", " ", _TIME.sub("", written))
    days = set()
    for form in (*_DATE_FORMS, *_DATE_FORMS_IN_WORDS):
        with suppress(ValueError):
            days.add(datetime.strptime(" ".join(spaced.split()), form).date())  # noqa: DTZ007
    return days
