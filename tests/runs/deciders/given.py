"""States and facts for the deciders' tests. There is no store, and no clock."""

from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from domain.entities.card import CARD, Card
from domain.entities.configuration import WORKSPACE, Workspace
from domain.entities.defaults import DEFAULTS
from domain.errors import NotFound
from domain.log.envelope import Recorded, Scope
from domain.runs.checkpoints import Facts
from domain.runs.config import Config
from domain.runs.events import Revision, RunEnded, RunStarted
from domain.runs.run import RUN
from domain.runs.watch import Change

NOW = datetime(2026, 3, 10, 12, tzinfo=UTC)
POSITION = 100
"""The end of the log."""

STARTED = RunStarted(
    card="card",
    station="default",
    workflow="default",
    factory="default",
    station_fingerprint="a" * 64,
    requirements_hash="b" * 64,
    watches=(),
)
EDIT = Change(
    stream="card/card", type="card.saved.v1", fields=("title",), position=90, actor="ann", time=NOW
)
SUPERSEDED = RunEnded(status="blocked", reason="superseded", changes=(EDIT,))
COMPLETED = RunEnded(status="completed", reason="completed")


def later(seconds):
    return NOW + timedelta(seconds=seconds)


def recorded(event, stream="run/run", position=1, version=1, time=NOW):
    return Recorded(
        position=position,
        stream=stream,
        version=version,
        organization="default",
        workspace="default",
        actor="ann",
        time=time,
        event=event,
    )


def given(*events, **start):
    """The run `run`, started with these fields, after these events. All happen at `NOW`."""
    history = enumerate((replace(STARTED, **start), *events), 1)
    return RUN.fold(recorded(event, position=at, version=at) for at, event in history)


def then(run, events, time=NOW):
    """The run after more events, which follow the end of the log."""
    for position, event in enumerate(events, POSITION + 1):
        run = RUN.evolve(run, recorded(event, position=position, time=time))
    return run


class Entities:
    """A workspace with its defaults and the card `card`. An entity of None has been removed."""

    scope, position = Scope("default", "default"), POSITION

    def __init__(self, *entities):
        usual = [(kind, "default", kind.shape()) for kind in DEFAULTS]
        usual += [(WORKSPACE, "default", Workspace()), (CARD, "card", Card(title="Fix it"))]
        self.by_stream = {kind.stream(id): (kind, one) for kind, id, one in (*usual, *entities)}

    def find(self, kind, id):
        return self.by_stream.get(kind.stream(id), (kind, None))[1]

    def get(self, kind, id):
        if (entity := self.find(kind, id)) is None:
            raise NotFound(kind.label, id)
        return entity

    def last(self, stream):
        kind, entity = self.by_stream.get(stream, (None, None))
        return entity and recorded(kind.saved("0" * 64, (), kind.filing(entity)), stream)

    def saved(self, kind, id):
        return self.last(kind.stream(id))

    def revision(self, kind, id):
        return Revision(kind.name, id, 1)


def config(*entities, station="default"):
    """The card `card` at a station. Each entity is a kind, an id and a value."""
    return Config(Entities(*entities), "card", station)


def facts(*entities, time=NOW, **found):
    return Facts(config=config(*entities), position=POSITION, actor="harness", time=time, **found)
