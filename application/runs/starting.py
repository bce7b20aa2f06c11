"""Starting a run, or joining the one that a card has."""

from collections.abc import Iterator

from application.core.context import Context, Request
from application.core.session import Reading, Writing, reading, writing
from application.maps.refs import pin_of
from application.runs.changes import review
from application.runs.checkpoints import first_tools, judge, offer_of
from application.runs.participants import WORKER_ROLE
from application.runs.requirements import missing_knowledge
from application.runs.run_config import RunConfig
from application.runs.status import RunState, state_of
from domain.entities.card import CARD, TEMPLATE, lacks
from domain.entities.configuration import (
    SKILL,
    STATION,
    SWITCHES,
    TOOL_POLICY,
    WORKER,
    WORKSPACE,
    Switches,
)
from domain.errors import Conflict
from domain.identity import DEFAULT, Id, short_id
from domain.maps.version import Ref
from domain.runs import run
from domain.runs.events import CardClaimed, Checkpointed, Offer, RunEnded, RunStarted
from domain.runs.holdout import is_held_out
from domain.runs.run import RUN, Run
from domain.values import Name, Seconds
from projections.sql.catalog import Filter


class StartRun(Request, frozen=True):
    card: Id
    id: Id | None = None
    station: Id | None = None
    """By default the card's own, or else the first of its workflow."""
    refs: dict[Id, Ref] = {}
    tools: tuple[Name, ...] = ()
    lease_seconds: Seconds | None = None
    agent: Id = DEFAULT
    """With `role`, whose `tools` they are."""
    role: Id = WORKER_ROLE

    @property
    def offer(self) -> Offer | None:
        return offer_of(self.agent, self.role, self.tools or None)


def start_run(context: Context, request: StartRun) -> RunState:
    """Start a station on a card. A run that lacks required knowledge is blocked at once."""
    missing = _missing(context, request)
    with writing(context, request) as session:
        return state_of(session, _start_once(session, request, missing))


def claim_card(context: Context, request: StartRun) -> RunState:
    """Go on with the card's live run. If there is none, or it is out of date, start a new one."""
    return claim_after_reading(context, reading(context, request), request)


def claim_after_reading(context: Context, before: Reading, request: StartRun) -> RunState:
    """Claim a card for a use case that has begun to read, so that nothing is read twice."""
    # An idempotency key has to be stored even if the claim records nothing, which takes the lock.
    if not context.stepwise and (joined := _join_unchanged(before, request)):
        return joined
    missing = _missing(context, request)
    with writing(context, request) as session:
        live = _live_run(session, _run_config(session, request))
        if live and _goes_on(session, live, request.offer):
            _require_refs(live, request)
            return state_of(session, live)
        return state_of(session, _start_once(session, request, missing))


def _join_unchanged(session: Reading, request: StartRun) -> RunState | None:
    """The card's live run, if it is current and a claim has nothing to record."""
    latest = _latest_run(session, _run_config(session, request))
    if latest is None or latest.ending(session.time):
        return None
    if _needs_checkpoint(session, latest, request.offer):
        return None
    _require_refs(latest, request)
    return state_of(session, latest, changes=())


def _require_refs(live: Run, request: StartRun) -> None:
    if not request.refs.items() <= set(live.refs):
        raise Conflict(f"The card's live run, {live.id!r}, reads other `refs`.")


def _needs_checkpoint(session: Reading, live: Run, offer: Offer | None) -> bool:
    changes, watches = review(session, live)
    return bool(changes or watches or (offer and offer.tools != first_tools(live, offer)))


def _goes_on(session: Writing, live: Run, offer: Offer | None) -> bool:
    """It makes a checkpoint only if there is something to record."""
    if _needs_checkpoint(session, live, offer):
        asked = Checkpointed("before_claim", "current")
        return judge(session, live, asked, offer).verdict == "current"
    return True


def _missing(context: Context, request: StartRun) -> tuple[str, ...]:
    """Pages are too slow to read under the lock."""
    return tuple(missing_knowledge(_run_config(reading(context, request), request), request.refs))


def _start_once(session: Writing, request: StartRun, missing: tuple[str, ...]) -> Run:
    run_config = _run_config(session, request)
    if request.id and (same := session.load(RUN, run.stream(request.id))):
        if (same.start.card, same.start.station) != (request.card, run_config.station_id):
            raise Conflict(f"There is already a run {request.id!r}, of other work.")
        return same
    if live := _live_run(session, run_config):
        raise Conflict(
            f"Card {request.card!r} already has a live run at station {run_config.station_id!r}: "
            f"{live.id!r}. Finish or cancel it first."
        )
    started = session.load(RUN, run.stream(_start(session, run_config, request, missing)))
    assert started
    if not started.end:
        _goes_on(session, started, request.offer)  # records a named participant's tools
    return started


def _run_config(session: Reading, request: StartRun) -> RunConfig:
    """The default station stands in only for a workflow that has none of its own."""
    card = session.get(CARD, request.card)
    first = [one.id for one in session.entries(STATION, Filter(card.workflow), 1)]
    run_config = RunConfig(
        session, request.card, request.station or card.station or (*first, DEFAULT)[0]
    )
    if run_config.station.workflow != card.workflow and (first or run_config.station_id != DEFAULT):
        raise Conflict(
            f"Station {run_config.station_id!r} belongs to workflow "
            f"{run_config.station.workflow!r}, and card {request.card!r} is in {card.workflow!r}."
        )
    run_config.require_attached(request.refs)
    for repository, ref in sorted(request.refs.items()):
        pin_of(session, repository, ref)  # a run at a ref with no map could never be briefed
    return run_config


def _latest_run(session: Reading, run_config: RunConfig) -> Run | None:
    claim = session.last(run.claims(run_config.card_id, run_config.station_id))
    return session.load(RUN, run.stream(claim.event.run)) if claim else None


def _live_run(session: Writing, run_config: RunConfig) -> Run | None:
    """The card's live run at the station. One whose lease has run out is recorded as expired."""
    latest = _latest_run(session, run_config)
    if latest is None or latest.end:
        return None
    if end := latest.ending(session.time):
        session.append(run.stream(latest.id), [end])
        return None
    return latest


def _start(
    session: Writing, run_config: RunConfig, request: StartRun, missing: tuple[str, ...]
) -> str:
    if obstacles := list(_obstacles(run_config)):
        raise Conflict(f"Card {request.card!r} cannot start: {'; '.join(obstacles)}.")
    claims = run.claims(request.card, run_config.station_id)
    id = request.id or f"run-{short_id(claims, session.position, length=10)}"
    factory, is_crew = run_config.workflow.factory, run_config.station.crew is not None
    is_default = (request.agent, request.role) == (DEFAULT, WORKER_ROLE)
    switches = session.find(SWITCHES, factory) or Switches()
    started = RunStarted(
        card=request.card,
        station=run_config.station_id,
        workflow=run_config.card.workflow,
        factory=factory,
        station_fingerprint=run_config.station_fingerprint(),
        requirements_hash=run_config.requirements_hash(),
        watches=tuple(dict.fromkeys(run_config.watches())),
        refs=tuple(sorted(request.refs.items())),
        tools=tuple(sorted(set(request.tools))) if is_default else (),
        lease_seconds=request.lease_seconds,
        participants=run_config.seats,
        crew=is_crew,
        held_out=not is_crew and is_held_out(factory, request.card, switches.holdout_percent),
    )
    blocked = [RunEnded("blocked", "missing_knowledge", missing=missing)] if missing else []
    session.append(run.stream(id), [started, *blocked])
    session.append(claims, [CardClaimed(id)])
    return id


def _obstacles(run_config: RunConfig) -> Iterator[str]:
    session, card = run_config.session, run_config.card
    pauses = {
        "the workspace": session.get(WORKSPACE, session.scope.workspace).paused,
        f"factory {run_config.workflow.factory!r}": run_config.factory.paused,
        f"station {run_config.station_id!r}": run_config.station.paused,
    }
    yield from (f"{what} is paused" for what, paused in pauses.items() if paused)
    yield from (f"it is on hold ({hold})" for hold in card.holds)
    if not session.saved(TOOL_POLICY, policy := run_config.station.tool_policy):
        yield f"the tool policy {policy!r} has been removed"
    for worker in run_config.roster:
        if (skill := session.get(WORKER, worker).skill) and not session.saved(SKILL, skill):
            yield f"the skill {skill!r} of worker {worker!r} has been removed"
    if card.template:
        yield from (
            f"it lacks {what}" for what in lacks(card, session.get(TEMPLATE, card.template))
        )
