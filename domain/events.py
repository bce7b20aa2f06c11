"""Every type of event that a log can hold."""

import operator
from functools import reduce
from typing import Any, get_args

import msgspec

from domain import card, configuration, delivery, knowledge, memory
from domain.conversation import PrivateRecorded
from domain.entity import Kind
from domain.erasure import ErasureEvent
from domain.errors import Unavailable
from domain.judging import JudgingEvent
from domain.log import Event, Recorded
from domain.repository_identity import RepositoryIdentified
from domain.run_events import CardClaimed, RunEvent
from domain.selection import SelectionEvent
from domain.succession import SuccessionDeclared
from domain.system_map import MapRecorded
from domain.token import TokenEvent
from domain.wiki import receipt

KINDS: dict[str, Kind[Any]] = {
    kind.name: kind
    for module in (configuration, card, knowledge, delivery, memory, receipt)
    for kind in vars(module).values()
    if isinstance(kind, Kind)
}

EVENT_TYPES: tuple[type[Event], ...] = (
    *(event for kind in KINDS.values() for event in (kind.saved, kind.removed)),
    *get_args(
        RunEvent | SelectionEvent | TokenEvent | memory.ScopeEvent | ErasureEvent | JudgingEvent
    ),
    CardClaimed,
    SuccessionDeclared,
    PrivateRecorded,
    MapRecorded,
    RepositoryIdentified,
)

_ANY_EVENT: Any = reduce(operator.or_, EVENT_TYPES)
_decoder = msgspec.json.Decoder(Recorded[_ANY_EVENT])


class Unreadable(Unavailable):
    def __init__(self, position: int, cause: object) -> None:
        self.position = position
        super().__init__(
            f"Cannot read the event at position {position}: {cause}. The store is damaged, or "
            "was written by a newer Satchel. `satchel verify` lists what is wrong."
        )


def decode(state: bytes, position: int) -> Recorded[Any]:
    """Read a stored event. The position is that of its row, for the error to name."""
    try:
        return _decoder.decode(state)
    except (msgspec.DecodeError, UnicodeError, TypeError) as error:  # SQLite stores any type
        raise Unreadable(position, error) from error
