"""A stretch of time, as a person types its ends."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, NamedTuple

from msgspec import Meta

from domain.errors import Invalid

When = Annotated[
    str, Meta(max_length=60, description="A date, an ISO 8601 time, or a span ago such as `7d`.")
]

_AGO = re.compile(r"(\d{1,5})([mhdw])")
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DATE = re.compile(r"\d{4}-?\d\d-?\d\d")
_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


class Period(NamedTuple):
    """Both ends belong to it."""

    since: datetime = _EARLIEST
    until: datetime = _LATEST

    def holds(self, time: datetime) -> bool:
        return self.since <= time <= self.until

    def whole_days(self) -> "Period | None":
        first = self.since.toordinal() + (self.since.time() != _EARLIEST.time())
        last = self.until.toordinal() - (self.until.time() != _LATEST.time())
        if first > last:
            return None
        since = datetime.combine(date.fromordinal(first), _EARLIEST.timetz())
        return Period(since, datetime.combine(date.fromordinal(last), _LATEST.timetz()))

    def without(self, part: "Period") -> Iterator["Period"]:
        if self.since < part.since:
            yield Period(self.since, part.since - datetime.resolution)
        if part.until < self.until:
            yield Period(part.until + datetime.resolution, self.until)


ALWAYS = Period()


def period_of(since: str | None, until: str | None, now: datetime) -> Period:
    """A date as `until` takes in all of that day. A time with no zone is in UTC."""
    first = _time("since", since, now) if since else _EARLIEST
    last = _time("until", until, now) if until else _LATEST
    if until and _DATE.fullmatch(until.strip()):
        last = datetime.combine(last.date(), _LATEST.timetz())
    if last < first:
        raise Invalid(f"`until` is {until}, which is before `since`, {since}.")
    return Period(first, last)


def _time(name: str, typed: str, now: datetime) -> datetime:
    try:
        if ago := _AGO.fullmatch(text := typed.strip()):
            return now - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
        time = datetime.fromisoformat(re.sub(r"(?<=.{13}) ", "+", text))  # a bare `+` in an address
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise Invalid(
            f"`{name}` is {typed!r}. Give a date like 2026-03-10, a time, or a span like 7d."
        ) from None
