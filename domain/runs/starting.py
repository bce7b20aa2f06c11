"""Deciding whether a card may start at a station, or join the run that it has there."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from msgspec import Struct

from domain.entities.card import TEMPLATE, lacks
from domain.entities.configuration import SKILL, SWITCHES, TOOL_POLICY, WORKSPACE, Switches
from domain.errors import Conflict
from domain.identity import DEFAULT, short_id
from domain.runs import checkpoints, supersession, verdict
from domain.runs.checkpoints import Check, Facts
from domain.runs.config import Config
from domain.runs.events import Offer, RunEnded, RunEvent, RunStarted
from domain.runs.holdout import is_held_out
from domain.runs.run import WORKER_ROLE, Run, claims


class Start(Struct, frozen=True):
    """What a start or a claim asks for."""

    refs: Mapping[str, str] = {}
    offer: Offer | None = None
    lease_seconds: int | None = None
    session: str | None = None
    follows: str | None = None


def require_in_workflow(config: Config, *, has_own_stations: bool) -> None:
    """Refuse another workflow's station. The default one serves a workflow that has none."""
    workflow = config.card.workflow
    if config.station.workflow != workflow and (has_own_stations or config.station_id != DEFAULT):
        raise Conflict(
            f"Station {config.station_id!r} belongs to workflow "
            f"{config.station.workflow!r}, and card {config.card_id!r} is in {workflow!r}."
        )


def require_same_work(run: Run, config: Config) -> None:
    """A start that names an existing run is a repeat only for the same card and station."""
    if (run.start.card, run.start.station) != (config.card_id, config.station_id):
        raise Conflict(f"There is already a run {run.id!r}, of other work.")


def expire(run: Run, now: datetime) -> list[RunEvent]:
    """Record the end of a run whose lease has run out."""
    end = run.ending(now)
    return [end] if end and not run.end else []


def new_id(config: Config) -> str:
    stream = claims(config.card_id, config.station_id)
    return f"run-{short_id(stream, config.session.position, length=10)}"


def start(
    live: Run | None, asked: Start, config: Config, *, missing: tuple[str, ...] = ()
) -> list[RunEvent]:
    """The first events of a run. One whose required knowledge is `missing` is blocked at once."""
    if live:
        raise Conflict(
            f"Card {config.card_id!r} already has a live run at station {config.station_id!r}: "
            f"{live.id!r}. Finish or cancel it first."
        )
    if obstacles := list(_obstacles(config)):
        raise Conflict(f"Card {config.card_id!r} cannot start: {'; '.join(obstacles)}.")
    factory, is_crew = config.workflow.factory, config.station.crew is not None
    switches = config.session.find(SWITCHES, factory) or Switches()
    started = RunStarted(
        card=config.card_id,
        station=config.station_id,
        workflow=config.card.workflow,
        factory=factory,
        station_fingerprint=supersession.station_fingerprint(config),
        requirements_hash=config.requirements_hash(),
        watches=tuple(dict.fromkeys(supersession.at_start(config))),
        refs=tuple(sorted(asked.refs.items())),
        tools=_default_participants_tools(asked.offer),
        lease_seconds=asked.lease_seconds,
        participants=config.participants,
        crew=is_crew,
        held_out=not is_crew and is_held_out(factory, config.card_id, switches.holdout_percent),
        session=asked.session,
        follows=asked.follows,
    )
    if missing:
        return [started, RunEnded(status="blocked", reason="missing_knowledge", missing=missing)]
    return [started]


def join(live: Run, asked: Start, facts: Facts) -> list[RunEvent]:
    """Make a checkpoint only if there is a change, a watch or a list of tools to record."""
    offer = asked.offer
    has_other_tools = offer is not None and offer.tools != checkpoints.first_tools(live, offer)
    events: list[RunEvent] = []
    if facts.changes or facts.watches or has_other_tools:
        events = checkpoints.check(live, Check(at="before_claim", offer=offer), facts)
    if verdict.after(live, events).is_current and not asked.refs.items() <= set(live.refs):
        raise Conflict(f"The card's live run, {live.id!r}, reads other `refs`.")
    return events


def _default_participants_tools(offer: Offer | None) -> tuple[str, ...]:
    return offer.tools if offer and (offer.agent, offer.role) == (DEFAULT, WORKER_ROLE) else ()


def _obstacles(config: Config) -> Iterator[str]:
    session, card = config.session, config.card
    pauses = {
        "the workspace": session.get(WORKSPACE, session.scope.workspace).paused,
        f"factory {config.workflow.factory!r}": config.factory.paused,
        f"station {config.station_id!r}": config.station.paused,
    }
    yield from (f"{what} is paused" for what, paused in pauses.items() if paused)
    yield from (f"it is on hold ({hold})" for hold in card.holds)
    if not session.saved(TOOL_POLICY, policy := config.station.tool_policy):
        yield f"the tool policy {policy!r} has been removed"
    for worker in config.roster:
        if (skill := config.skill_of(worker)) and not session.saved(SKILL, skill):
            yield f"the skill {skill!r} of worker {worker!r} has been removed"
    if card.template:
        template = session.get(TEMPLATE, card.template)
        yield from (f"it lacks {what}" for what in lacks(card, template))
