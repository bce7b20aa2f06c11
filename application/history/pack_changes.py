"""The events between two selections that can have changed the pack."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from application.core import log_walk
from application.core.context import Context
from application.core.session import Reading
from application.runs.participants import run_of
from application.runs.run_config import RunConfig
from domain.entities import configuration, delivery, memory
from domain.entities.card import CARD, REQUIREMENTS, WORK_ORDER
from domain.entities.kind import Kind
from domain.entities.source import COLLECTION, NODE, SOURCE
from domain.errors import Erased
from domain.log import erasure
from domain.maps.version import MapRecorded
from domain.packs.candidate import Candidate
from domain.packs.comparison import Items
from domain.runs.selection import SelectionRecorded
from domain.runs.watch import Change, Watch, changes_in
from projections.sql.catalog import Filter

_KINDS_READ_WHOLE: tuple[Kind[Any], ...] = (
    delivery.PULL_REQUEST,
    delivery.PRODUCTION_ISSUE,
    delivery.REVERT,
    delivery.INCIDENT,
    NODE,
    configuration.PRODUCT_LINK,
)
_READ_WHOLE = {erasure.STREAM, *(kind.name for kind in _KINDS_READ_WHOLE)}
"""Every pack reads all the streams of these kinds."""


def changes_between(
    context: Context, session: Reading, before: SelectionRecorded, after: SelectionRecorded
) -> Iterator[Change]:
    """In order, each event that touched what either pack was computed from."""
    watches: defaultdict[str, list[Watch]] = defaultdict(list)
    for one in (before, after):
        then = session.at(one.read_position)
        with suppress(Erased):
            for watch in _inputs(RunConfig.of(then, run_of(context, session, one.run)), one.agent):
                watches[watch.stream].append(watch)
    new_maps = {(pin.repository, pin.version) for pin in set(after.maps) - set(before.maps)}

    span = sorted((before.read_position, after.read_position))
    for recorded in log_walk.events_in(context.services, session.scope, *span):
        stream, event = recorded.stream, recorded.event
        is_read = stream.partition("/")[0] in _READ_WHOLE or (
            isinstance(event, MapRecorded) and (event.repository, event.version) in new_maps
        )
        watching = [Watch(stream, 0)] if is_read else watches.get(stream, [])
        yield from changes_in([recorded], watching)


def likely_causes(
    events: Sequence[Change], items: Items, shown: Sequence[Candidate]
) -> tuple[Change, ...]:
    """A change to the task first, then those to what differs, and then those to configuration."""
    cited = {one.citation for one in (*items.added, *items.dropped, *items.changed)}
    differing = [one for one in shown if one.citation in cited]
    streams = {SOURCE.stream(one.source) for one in differing if one.source}
    streams |= {f"{one.kind}/{one.name}" for one in differing}
    kinds = {"map" if one.repository else one.kind for one in differing} & {"map", "node"}
    kinds |= {"memory_scope" for one in differing if one.kind == memory.MEMORY.name}

    def rank(change: Change) -> int | None:
        if (kind := change.stream.partition("/")[0]) in (CARD.name, WORK_ORDER.name):
            return 0
        if change.stream in streams or kind in kinds:
            return 1
        return None if kind in (*_READ_WHOLE, SOURCE.name, "map", "memory_scope") else 2

    ranked = ((rank(one), one.position, one) for one in events)
    return tuple(one for *_, one in sorted(it for it in ranked if it[0] is not None))


def _inputs(config: RunConfig, agent: str) -> Iterator[Watch]:
    """The entities and fields that an agent's pack depends on.

    These are not the run's watches, which hold only what supersedes it.
    """
    session, card = config.session, config.card
    yield _watch(CARD, config.card_id, *REQUIREMENTS, "workflow", "work_order")
    if card.work_order:
        yield _watch(WORK_ORDER, card.work_order, "title", "description")
        for sibling in session.entries(CARD, Filter(card.work_order)):
            yield _watch(CARD, sibling.id, "work_order")  # its pull requests are seeds
    with_trouble = {issue.card for _, issue in session.all(delivery.PRODUCTION_ISSUE)}
    with_trouble |= {revert.card for _, revert in session.all(delivery.REVERT)}
    for id in with_trouble:
        yield Watch(CARD.stream(id), 0, ())  # only its removal matters
    yield _watch(configuration.WORKFLOW, card.workflow, "factory", "repositories")
    for repository in config.workflow.repositories:
        yield _watch(configuration.REPOSITORY, repository, "live", "main_branch")
    yield _watch(configuration.FACTORY, config.workflow.factory, "collections", "budget_bytes")
    yield _watch(configuration.SWITCHES, config.workflow.factory)
    yield _watch(configuration.STATION, config.station_id, "worker", "crew")
    if config.station.crew:
        yield _watch(configuration.CREW, config.station.crew)
    yield from (Watch(memory.stream(*scope), 0) for scope in config.memory_scopes)
    worker = config.worker_of(agent)
    for id in {worker} if worker in config.roster else {worker, config.roster[0]}:
        yield _watch(configuration.WORKER, id, "collections")
    for collection in config.collections(agent):
        yield _watch(COLLECTION, collection, "repository")
        for source in session.entries(SOURCE, Filter(collection)):
            yield _watch(SOURCE, source.id)


def _watch(kind: Kind[Any], id: str, *fields: str) -> Watch:
    return Watch(kind.stream(id), 0, fields or None)
