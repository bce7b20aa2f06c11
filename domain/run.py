"""One station working on one card."""

from datetime import date
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace

from domain.identity import Hash
from domain.log import Decider, Event, Recorded


class MapPin(Struct, frozen=True, order=True):
    repository: str
    version: Hash


class RunStarted(Event, frozen=True, tag="run.started.v1"):
    card: str
    station: str
    refs: tuple[tuple[str, str], ...] = ()
    """For each repository named, the ref to read. The others are read at their main branch."""


class RunPinned(Event, frozen=True, tag="run.pinned.v1"):
    """The maps and the date that every participant gets, until a caller asks to refresh."""

    maps: tuple[MapPin, ...]
    date: date


class NewerMapNoted(Event, frozen=True, tag="run.newer_map_noted.v1"):
    map: MapPin


RunEvent = RunStarted | RunPinned | NewerMapNoted


class CardClaimed(Event, frozen=True, tag="card.claimed.v1"):
    """Names the latest run of one card at one station, in a stream of that pair's own."""

    run: str


class Run(Struct, frozen=True):
    start: RunStarted | None = None
    pinned: RunPinned | None = None
    newer_maps: tuple[MapPin, ...] = ()


def evolve(run: Run, recorded: Recorded[RunEvent]) -> Run:
    match event := recorded.event:
        case RunStarted():
            return Run(event)
        case RunPinned():
            return replace(run, pinned=event, newer_maps=())
        case NewerMapNoted():
            return replace(run, newer_maps=(*run.newer_maps, event.map))
        case _:
            assert_never(event)


RUN = Decider(Run(), evolve)


def stream(run: str) -> str:
    return f"run/{run}"


def claims(card: str, station: str) -> str:
    return f"claim/{card}/{station}"


def pins(run: Run, current: tuple[MapPin, ...], today: date, *, refresh: bool) -> RunPinned:
    """What the run reads now: what it first used, unless a refresh finds other maps."""
    if run.pinned is None or (refresh and run.pinned.maps != current):
        return RunPinned(current, today)
    return run.pinned


def pin(run: Run, used: RunPinned, current: tuple[MapPin, ...]) -> list[RunEvent]:
    """Keep what was used, and note each newer map once."""
    if used != run.pinned:
        return [used]
    return [NewerMapNoted(map) for map in current if map not in (*used.maps, *run.newer_maps)]
