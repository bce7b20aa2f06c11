"""The events between two selections that can have changed the pack."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from application import inventory
from application.context import Context
from application.participants import run_of
from application.setting import Setting
from application.workspace import Reading
from domain import configuration as config
from domain import delivery, erasure
from domain.card import CARD, REQUIREMENTS, WORK_ORDER
from domain.entity import Kind
from domain.errors import Erased
from domain.knowledge import COLLECTION, NODE, SOURCE
from domain.selection import SelectionRecorded
from domain.system_map import MapRecorded
from domain.watch import Change, Watch, judge
from projections.catalog import Filter

_READ_WHOLE = frozenset(
    {
        *(delivery.PULL_REQUEST.name, delivery.PRODUCTION_ISSUE.name, delivery.REVERT.name),
        *(delivery.INCIDENT.name, NODE.name, config.PRODUCT_LINK.name, erasure.STREAM),
    }
)
"""Every pack reads all the streams of these kinds."""


def changes_between(
    context: Context, workspace: Reading, before: SelectionRecorded, after: SelectionRecorded
) -> Iterator[Change]:
    """In order, each event that touched what either pack was computed from."""
    watches: defaultdict[str, list[Watch]] = defaultdict(list)
    for one in (before, after):
        then = Reading(context, workspace.scope.workspace, one.read_position)
        with suppress(Erased):
            for watch in _inputs(Setting.of(then, run_of(context, workspace, one.run)), one.agent):
                watches[watch.stream].append(watch)
    new_maps = {(pin.repository, pin.version) for pin in set(after.maps) - set(before.maps)}

    span = sorted((before.read_position, after.read_position))
    for recorded in inventory.events_in(context.services, workspace.scope, *span):
        stream, event = recorded.stream, recorded.event
        is_read = stream.partition("/")[0] in _READ_WHOLE or (
            isinstance(event, MapRecorded) and (event.repository, event.version) in new_maps
        )
        watching = [Watch(stream, 0)] if is_read else watches.get(stream, [])
        yield from judge(watching, [recorded], run="")


def _inputs(setting: Setting, agent: str) -> Iterator[Watch]:
    """The entities and fields that an agent's pack depends on.

    These are not the run's watches, which hold only what supersedes it.
    """
    workspace, card = setting.workspace, setting.card
    yield _watch(CARD, setting.card_id, *REQUIREMENTS, "workflow", "work_order")
    if card.work_order:
        yield _watch(WORK_ORDER, card.work_order, "title", "description")
        for sibling in workspace.entries(CARD, Filter(card.work_order)):
            yield _watch(CARD, sibling.id, "work_order")  # its pull requests are seeds
    troubled = {issue.card for _, issue in workspace.all(delivery.PRODUCTION_ISSUE)}
    troubled |= {revert.card for _, revert in workspace.all(delivery.REVERT)}
    for id in troubled:
        yield Watch(CARD.stream(id), 0, ())  # only its removal matters
    yield _watch(config.WORKFLOW, card.workflow, "factory", "repositories")
    for repository in setting.workflow.repositories:
        yield _watch(config.REPOSITORY, repository, "live", "main_branch")
    yield _watch(config.FACTORY, setting.workflow.factory, "collections", "budget_bytes")
    yield _watch(config.SWITCHES, setting.workflow.factory)
    yield _watch(config.STATION, setting.station_id, "worker", "crew")
    if setting.station.crew:
        yield _watch(config.CREW, setting.station.crew)
    worker = setting.worker_of(agent)
    for id in {worker} if worker in setting.roster else {worker, setting.roster[0]}:
        yield _watch(config.WORKER, id, "collections")
    for collection in setting.collections(agent):
        yield _watch(COLLECTION, collection, "repository")
        for source in workspace.entries(SOURCE, Filter(collection)):
            yield _watch(SOURCE, source.id)


def _watch(kind: Kind[Any], id: str, *fields: str) -> Watch:
    return Watch(kind.stream(id), 0, fields or None)
