"""The kinds of value that callers send, each with its bounds."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct

DAY_SECONDS = 86_400

Count = Annotated[int, Meta(ge=0, le=2**53)]
Bytes = Annotated[int, Meta(ge=0, le=10**8)]
Seconds = Annotated[int, Meta(ge=1, le=366 * DAY_SECONDS)]
Moment = Annotated[datetime, Meta(tz=True)]
Name = Annotated[str, Meta(pattern=r"^[\w.:/@+-]+(?!\n)$", min_length=1, max_length=200)]
"""What another system calls a tool, a model or a person."""
Title = Annotated[str, Meta(min_length=1, max_length=1000)]


class Value(Struct, frozen=True, forbid_unknown_fields=True):
    """Something that a caller writes. A misspelt field is refused, not dropped."""
