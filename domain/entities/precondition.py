"""Holding a call to the versions that its caller expects, as RFC 9110 has it."""

from typing import Literal

from domain.errors import Outdated
from domain.values import Count, Value

Versions = tuple[Count, ...] | Literal["*"]
"""`*` is any version. Version 0 stands for there being no such entity."""


class Precondition(Value, frozen=True):
    one_of: Versions | None = None
    none_of: Versions | None = None

    def lacks_wanted(self, version: int | None) -> bool:
        """Whether `one_of` fails. Pass None for something that exists but has no version."""
        return self.one_of is not None and not _has(self.one_of, version)

    def has_unwanted(self, version: int | None) -> bool:
        return self.none_of is not None and version != 0 and _has(self.none_of, version)


Expected = Count | Precondition | None
"""A number asks for just that version."""


def require(expected: Expected, version: int, *, kind: str, id: str) -> None:
    condition = Precondition(one_of=(expected,)) if isinstance(expected, int) else expected
    if condition and (condition.lacks_wanted(version) or condition.has_unwanted(version)):
        state = f"is at version {version}" if version else "does not exist"
        raise Outdated(
            f"The {kind} {id!r} {state}, which the request's condition rules out. Read it again."
        )


def _has(versions: Versions, version: int | None) -> bool:
    return version != 0 if versions == "*" else version in versions
