"""Every type of event that a log can hold."""

from typing import Any, get_args

from domain import card, configuration, delivery, knowledge, memory
from domain.entity import Kind
from domain.log import Event
from domain.run_events import CardClaimed, RunEvent
from domain.selection import SelectionEvent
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
    *get_args(RunEvent | SelectionEvent | TokenEvent | memory.ScopeEvent),
    CardClaimed,
    MapRecorded,
)
