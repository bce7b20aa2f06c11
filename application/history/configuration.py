"""A workspace's configuration at one moment, how two moments differ, and what a change would do."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct

from application.core.context import Context, Query
from application.core.session import Reading, position_at, reading
from application.entities import kinds
from application.history.revisions import EntityChange, change_of, without_defaults
from application.runs.expiry import lapsed
from application.runs.run_config import RunConfig
from domain.entities.configuration import WORKSPACE
from domain.log.envelope import Recorded
from domain.runs import run, supersession
from domain.runs.run import RUN
from domain.runs.succession import SuccessionDeclared
from domain.runs.watch import changes_in
from domain.values import moment
from projections.sql.model import FOREVER
from projections.sql.run_filters import RunFilter

CONFIGURED = (*kinds.CONFIGURATION, kinds.TEMPLATES)
"""Cards, work orders and sources can be declared too, but they are the work and not its setting."""


class GetConfiguration(Query, frozen=True):
    pass


class Configuration(Struct, frozen=True):
    declared: dict[str, Any]
    """As `satchel apply` takes it, without the fields that have their defaults."""
    position: int


def get_configuration(context: Context, request: GetConfiguration) -> Configuration:
    """Read all of a workspace's configuration."""
    session = reading(context, request)
    own = session.find(WORKSPACE, request.workspace)
    declared = {"workspace": request.workspace} | (without_defaults(own) if own else {})
    for resource in CONFIGURED:
        if found := {it.id: without_defaults(entity) for it, entity in session.all(resource.kind)}:
            declared[resource.section] = dict(sorted(found.items()))
    return Configuration(declared, session.position)


class CompareConfigurations(Query, frozen=True):
    base: Annotated[str, Meta(max_length=60)]
    """The earlier position or time. The later is `as_of`."""


class ConfigurationChanges(Struct, frozen=True):
    base: int
    position: int
    changes: tuple[EntityChange, ...]
    """Each with the actor and time of the entity's last change."""


def compare_configurations(
    context: Context, request: CompareConfigurations
) -> ConfigurationChanges:
    """List what differs in the configuration between two moments."""
    later = reading(context, request)
    earlier = later.at(position_at(context, moment(request.base, "base")))
    if earlier.position > later.position:
        earlier, later = later, earlier
    streams = [WORKSPACE.stream(request.workspace)]
    for kind in (one.kind for one in CONFIGURED):
        ids = {entry.id for session in (earlier, later) for entry in session.entries(kind)}
        streams += map(kind.stream, sorted(ids))
    changes = tuple(changes_in_streams(earlier, later, streams))
    return ConfigurationChanges(earlier.position, later.position, changes)


def changes_in_streams(
    earlier: Reading, later: Reading, streams: Sequence[str]
) -> Iterator[EntityChange]:
    """One that was changed and then changed back is left out."""
    for stream in streams:
        before, after = earlier.last(stream), later.last(stream)
        if after and before != after:
            change = change_of(later, before, after)
            if change.fields or change.action != "changed":
                yield change


def superseded_by(session: Reading, events: Sequence[Recorded[Any]]) -> Iterator[str]:
    """The live runs that these events would supersede, if they came next."""
    streams = {one.stream for one in events}
    declared = [one for one in events if isinstance(one.event, SuccessionDeclared)]
    for id, _ in session.ledger.runs(RunFilter(status="running", lapsed=lapsed(session)), FOREVER):
        if found := session.load(RUN, run.stream(id)):
            config = RunConfig.of(session, found)
            retired, _ = supersession.retirements(config, found.watches, declared)
            if retired or changes_in(events, found.watches.of(streams)):
                yield id
