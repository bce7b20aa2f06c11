"""The rules for what supersedes a run, stops a decision or makes a conversation's step retry.

To add a rule, yield one more watch from the function for the moment at which the thing is read.
A watch names an entity and the fields that matter, or no fields if all of them do. Checkpoints,
`out_of_date` and the wording of a verdict follow from it. Then add it to the table in docs/runs.md.

A new sort of item in a pack gets a function of its own here, which `Readable.watches` calls. A new
kind of entity that every participant may know about also goes in `SHARED_KINDS`.

A run stores its watches, so a new rule does not apply to what a live run has read already.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec

from domain.entities import memory
from domain.entities.card import CARD, REQUIREMENTS, TEMPLATE, WORK_ORDER
from domain.entities.configuration import (
    CREW,
    FACTORY,
    PRODUCT_LINK,
    REPOSITORY,
    SKILL,
    STATION,
    TOOL_POLICY,
    WORKER,
    WORKFLOW,
    WORKSPACE,
)
from domain.entities.delivery import INCIDENT
from domain.entities.kind import Kind
from domain.entities.source import COLLECTION, NODE, SOURCE, Node
from domain.errors import Erased, NotFound
from domain.identity import DEFAULT, Hash, digest
from domain.log.envelope import Recorded
from domain.runs.config import Config
from domain.runs.succession import PageWatch, SuccessionDeclared
from domain.runs.watch import Change, Watch
from domain.runs.watching import Watching

CARD_FIELDS = (
    *REQUIREMENTS,
    "workflow",
    "station",
    "holds",
    "work_order",
    "handoff",
    "external_ref",
)
"""A change to a card's labels, attachments or links supersedes nothing."""

INCIDENT_FIELDS = ("title", "component", "severity", "occurred_at", "status")

SHARED_KINDS: tuple[Kind[Any], ...] = (
    CARD,
    CREW,
    FACTORY,
    INCIDENT,
    PRODUCT_LINK,
    REPOSITORY,
    SKILL,
    STATION,
    TOOL_POLICY,
    WORK_ORDER,
    WORKER,
    WORKFLOW,
    WORKSPACE,
)
"""Every participant is told of a change to these. Any other may be only counted."""


def _watch(config: Config, kind: Kind[Any], id: str, *fields: str) -> Watch:
    return Watch(kind.stream(id), config.session.position, fields or None)


# When a run starts


def at_start(config: Config) -> Iterator[Watch]:
    yield _watch(config, CARD, config.card_id, *CARD_FIELDS)
    if config.card.work_order:
        yield _watch(config, WORK_ORDER, config.card.work_order, "title", "description")
    yield _watch(config, WORKFLOW, config.card.workflow, "factory")
    yield from _of_station(config)
    for scope in config.memory_scopes:
        yield Watch(memory.stream(*scope), config.session.position)


def _of_station(config: Config) -> Iterator[Watch]:
    yield _watch(config, WORKSPACE, config.session.scope.workspace)
    yield _watch(config, FACTORY, config.workflow.factory)
    yield _watch(config, STATION, config.station_id)
    yield _watch(config, TOOL_POLICY, config.station.tool_policy)
    if config.station.crew:
        yield _watch(config, CREW, config.station.crew)
    for worker in config.roster:
        yield from _of_worker(config, worker)


def _of_worker(config: Config, worker: str) -> Iterator[Watch]:
    yield _watch(config, WORKER, worker)
    if skill := config.skill_of(worker):
        yield _watch(config, SKILL, skill)


def station_fingerprint(config: Config) -> Hash:
    """A hash that changes with any revision of the station or of what it is made of."""
    latest = (config.session.last(watch.stream) for watch in _of_station(config))
    return digest(msgspec.json.encode([(one.stream, one.version) for one in latest if one]))


# When a participant is given a pack or the results of a search


def of_agent(config: Config, agent: str) -> Iterator[Watch]:
    yield from _of_worker(config, config.worker_of(agent))
    if agent != DEFAULT:  # an outside agent could yet be made a worker, with less to read
        yield _watch(config, WORKER, agent)


def of_map(config: Config, repository: str) -> Iterator[Watch]:
    """The right to read the map. A new version of it supersedes nothing."""
    yield _watch(config, REPOSITORY, repository)
    yield _attachment(config, repository)


def of_source(config: Config, id: str) -> Iterator[Watch]:
    yield _watch(config, SOURCE, id)
    if (saved := config.session.saved(SOURCE, id)) and (collection := saved.event.filing.parent):
        yield from _of_collection(config, collection)


def of_node(config: Config, id: str, node: Node, repositories: Iterable[str]) -> Iterator[Watch]:
    """An added node, and the product link and live repositories that made it readable."""
    yield _watch(config, NODE, id)
    if node.product_link:
        yield _watch(config, PRODUCT_LINK, node.product_link)
    for name in repositories:
        yield _watch(config, REPOSITORY, name, "live")
        yield _attachment(config, name)


def of_incident(config: Config, id: str) -> Iterator[Watch]:
    yield _watch(config, INCIDENT, id, *INCIDENT_FIELDS)


def _of_collection(config: Config, name: str) -> Iterator[Watch]:
    """What decides whether a collection serves this workflow."""
    yield _watch(config, COLLECTION, name, "repository")
    if (saved := config.session.saved(COLLECTION, name)) and saved.event.filing.category:
        yield _attachment(config, saved.event.filing.category)


def _attachment(config: Config, repository: str) -> Watch:
    return _watch(config, WORKFLOW, config.card.workflow, f"repositories:{repository}")


# When a source says that it `supersedes` a page that a participant was given


def retirements(
    config: Config, watching: Watching, declared: Iterable[Recorded[SuccessionDeclared]]
) -> tuple[list[Change], list[Watch]]:
    """The saves that retired a watched page, and what to watch in case the others come to."""
    changes: list[Change] = []
    watches: list[Watch] = []
    with suppress(NotFound, Erased):  # part of the configuration is gone, which supersedes anyway
        for recorded in declared:
            for page in watching.pages_named(recorded.event.names):
                if recorded.position > page.since:
                    if (found := of_successor(config, page, recorded.event)) is None:
                        changes.append(_save_before(recorded))
                    watches += found or ()
    return changes, watches


def of_successor(
    config: Config, page: PageWatch, successor: SuccessionDeclared
) -> list[Watch] | None:
    """What would have to change for the successor to retire the page. None if it does already."""
    namesake, collection = page.namesake_meant_by(successor), successor.collection
    if not config.may_read(page.agent, collection):
        could_open = not namesake and config.granted(page.agent, [collection])
        return list(_of_collection(config, collection)) if could_open else []
    if namesake and namesake.source:
        return [Watch(SOURCE.stream(namesake.source), page.since, ("path", "collection"))]
    return [] if namesake else None


def _save_before(declared: Recorded[SuccessionDeclared]) -> Change:
    return Change(
        stream=SOURCE.stream(declared.event.source),
        type=SOURCE.saved.type(),
        fields=("supersedes",),
        position=declared.position - 1,
        actor=declared.actor,
        time=declared.time,
        created=declared.event.version == 1,
    )


# When a decision is opened


def of_decision(
    config: Config, worker: str, evidence: Iterable[tuple[Kind[Any], str]]
) -> Iterator[Watch]:
    """A decision is also stopped by whatever supersedes its run."""
    yield from _of_worker(config, worker)
    for kind, id in evidence:
        yield _watch(config, kind, id)


def of_criteria(config: Config, template: str | None, *, is_the_cards: bool) -> Iterator[Watch]:
    """For a decision whose criteria are not frozen."""
    if is_the_cards:
        yield _watch(config, CARD, config.card_id, "template")
    if template:
        yield _watch(config, TEMPLATE, template, "criteria")


# When a conversation's step reads its notes


def of_notes(scopes: Iterable[tuple[memory.Level, str]], since: int) -> Iterator[Watch]:
    """The memory in each scope, and any move that would put the station in other scopes."""
    for level, id in scopes:
        yield Watch(memory.stream(level, id), since)
        if level == "station":
            yield Watch(STATION.stream(id), since, ("workflow",))
        if level == "workflow":
            yield Watch(WORKFLOW.stream(id), since, ("factory",))
