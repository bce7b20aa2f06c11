"""Every type of event that a log can hold."""

from typing import get_args

from domain.card import CARD
from domain.configuration import WORKFLOW
from domain.log import Event
from domain.run import CardClaimed, RunEvent
from domain.selection import SelectionRecorded
from domain.system_map import MapRecorded

KINDS = (CARD, WORKFLOW)

EVENT_TYPES: tuple[type[Event], ...] = (
    *(kind.saved for kind in KINDS),
    *get_args(RunEvent),
    CardClaimed,
    MapRecorded,
    SelectionRecorded,
)
