"""What a live run from an earlier release was given, and did not record a watch on.

That is its work order, more fields of its card, added nodes, incidents and the names of its
sources. They are worked out from its record until its next checkpoint stores them.
"""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from typing import Any, NamedTuple

from msgspec.structs import replace

from application import retirements
from application.readable import Readable
from application.setting import Setting
from application.successors import page_of, successor_events
from application.workspace import Reading
from domain import run
from domain.blob import from_blob
from domain.card import CARD
from domain.errors import Erased, NotFound
from domain.knowledge import SOURCE
from domain.log import Recorded
from domain.run import Run
from domain.run_events import Searched
from domain.selection import Choice, SelectionRecorded
from domain.succession import PageWatch, SuccessionDeclared
from domain.watch import Watch
from domain.wiki.wiki import Wiki


class Missed(NamedTuple):
    watches: list[Watch | PageWatch]
    successions: list[Recorded[SuccessionDeclared]]
    """The events that would have followed the sources saved since it started."""


def missed(workspace: Reading, found: Run) -> Missed:
    of_card = list(found.watches.of([CARD.stream(found.start.card)]))
    if any("work_order" in (watch.fields or ()) for watch in of_card):
        return Missed([], [])
    started = of_card[0].since
    watches: list[Watch | PageWatch] = []
    with suppress(Erased):
        watches += Setting.of(_at(workspace, started), found).watches()
    for position, given in _deliveries(workspace, found):
        with suppress(Erased, NotFound):
            watches += _watches(Setting.of(_at(workspace, position), found), given)
    has_pages = any(isinstance(watch, PageWatch) for watch in watches)
    return Missed(watches, list(_successions(workspace, started)) if has_pages else [])


def _at(workspace: Reading, position: int) -> Reading:
    then = copy(workspace)
    then.position = position
    return then


def _deliveries(
    workspace: Reading, found: Run
) -> Iterator[tuple[int, SelectionRecorded | Searched]]:
    """Each selection and search, with the position at which it read."""
    for row in reversed(workspace.services.history.selections(*workspace.at, found.id)):
        if isinstance(row.event, SelectionRecorded):
            yield row.event.read_position, row.event
    for one in workspace.services.log.stream(
        workspace.scope, run.stream(found.id), workspace.position
    ):
        if isinstance(one.event, Searched):
            yield one.position, one.event


def _watches(setting: Setting, given: SelectionRecorded | Searched) -> Iterator[Watch | PageWatch]:
    """Pages in repositories are left out, since reading those may mean building an index."""
    then = setting.workspace
    items = from_blob(then.blobs, given.choice, Choice).items
    yield from Readable(setting, given.agent, ()).node_watches(items)
    pages = [page_of(then, one.id, then.get(SOURCE, one.id)) for one in given.given.sources]
    yield from retirements.watches(setting, given.agent, pages, Wiki([], then.time.date()))


def _successions(workspace: Reading, after: int) -> Iterator[Recorded[Any]]:
    entries = [entry for entry in workspace.entries(SOURCE) if entry.position > after]
    for entry, source in workspace.bodies(SOURCE, entries):
        for event in successor_events(workspace, entry.id, source):
            if saved := workspace.last(SOURCE.stream(entry.id)):
                yield replace(saved, position=saved.position + 1, event=event)
