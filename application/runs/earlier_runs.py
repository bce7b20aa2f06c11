"""What a live run from an earlier release was given, and did not record a watch on.

That is its work order, more fields of its card, added nodes, incidents and the names of its
sources. They are worked out from its record until its next checkpoint stores them.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from msgspec.structs import replace

from application.core.session import Reading
from application.core.successors import page_of, successor_events
from application.runs import retirements
from application.runs.readable import Readable
from application.runs.run_config import RunConfig
from domain.entities.card import CARD
from domain.entities.source import SOURCE
from domain.errors import Erased, NotFound
from domain.knowledge.page_set import PageSet
from domain.log.blob import from_blob
from domain.log.envelope import Recorded
from domain.runs import run, supersession
from domain.runs.events import Searched
from domain.runs.run import Run
from domain.runs.selection import Choice, SelectionRecorded
from domain.runs.succession import PageWatch, SuccessionDeclared
from domain.runs.watch import Watch


class Missed(NamedTuple):
    watches: list[Watch | PageWatch]
    successions: list[Recorded[SuccessionDeclared]]
    """The events that would have followed the sources saved since it started."""


def missed(session: Reading, found: Run) -> Missed:
    of_card = list(found.watches.of([CARD.stream(found.start.card)]))
    if any("work_order" in (watch.fields or ()) for watch in of_card):
        return Missed([], [])
    started = of_card[0].since
    watches: list[Watch | PageWatch] = []
    with suppress(Erased):
        watches += supersession.at_start(RunConfig.of(session.at(started), found))
    for position, given in _deliveries(session, found):
        with suppress(Erased, NotFound):
            watches += _watches(RunConfig.of(session.at(position), found), given)
    has_pages = any(isinstance(watch, PageWatch) for watch in watches)
    return Missed(watches, list(_successions(session, started)) if has_pages else [])


def _deliveries(session: Reading, found: Run) -> Iterator[tuple[int, SelectionRecorded | Searched]]:
    """Each selection and search, with the position at which it read."""
    for row in reversed(session.history.selections(found.id)):
        if isinstance(row.event, SelectionRecorded):
            yield row.event.read_position, row.event
    for one in session.stream(run.stream(found.id)):
        if isinstance(one.event, Searched):
            yield one.position, one.event


def _watches(config: RunConfig, given: SelectionRecorded | Searched) -> Iterator[Watch | PageWatch]:
    """Pages in repositories are left out, since reading those may mean building an index."""
    then = config.session
    items = from_blob(then.blobs, given.choice, Choice).items
    yield from Readable(config, given.agent, ()).node_watches(items)
    pages = [page_of(then, one.id, then.get(SOURCE, one.id)) for one in given.given.sources]
    yield from retirements.watches(config, given.agent, pages, PageSet([], then.time.date()))


def _successions(session: Reading, after: int) -> Iterator[Recorded[Any]]:
    entries = [entry for entry in session.entries(SOURCE) if entry.position > after]
    for entry, source in session.bodies(SOURCE, entries):
        for event in successor_events(session, entry.id, source):
            if saved := session.last(SOURCE.stream(entry.id)):
                yield replace(saved, position=saved.position + 1, event=event)
