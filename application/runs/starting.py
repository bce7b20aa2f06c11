"""Starting a run, or joining the one that a card has."""

from application.core.context import Context, Request
from application.core.session import Reading, Writing, reading, writing
from application.maps.refs import pin_of
from application.runs.changes import facts_of
from application.runs.participants import run_of
from application.runs.requirements import missing_knowledge
from application.runs.run_config import RunConfig
from application.runs.status import RunState, state_of
from domain.entities.card import CARD
from domain.entities.configuration import STATION
from domain.identity import DEFAULT, Id
from domain.maps.version import Ref
from domain.runs import run, starting
from domain.runs.checkpoints import offer_of
from domain.runs.events import CardClaimed
from domain.runs.run import RUN, WORKER_ROLE, Run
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
    def asked(self) -> starting.Start:
        offer = offer_of(self.agent, self.role, self.tools or None)
        return starting.Start(self.refs, offer, self.lease_seconds)


def start_run(context: Context, request: StartRun) -> RunState:
    """Start a station on a card. A run that lacks required knowledge is blocked at once."""
    missing = knowledge_lacking(context, request)
    with writing(context, request) as session:
        return state_of(session, start_within(context, session, request, missing))


def claim_card(context: Context, request: StartRun) -> RunState:
    """Go on with the card's live run. If there is none, or it is out of date, start a new one."""
    return claim_after_reading(context, reading(context, request), request)


def claim_after_reading(context: Context, before: Reading, request: StartRun) -> RunState:
    """Claim a card for a use case that has begun to read, so that nothing is read twice."""
    # An idempotency key has to be stored even if the claim records nothing, which takes the lock.
    if not context.stepwise and (joined := _join_without_lock(context, before, request)):
        return joined
    missing = knowledge_lacking(context, request)
    with writing(context, request) as session:
        if live := _live_run(session, _config(session, request)):
            live = _join(context, session, live, request)
        if not live or live.is_superseded:
            live = start_within(context, session, request, missing)
        return state_of(session, live)


def _join_without_lock(context: Context, session: Reading, request: StartRun) -> RunState | None:
    """The card's live run, if joining it records nothing."""
    latest = _latest_run(session, _config(session, request))
    if latest is None or latest.ending(session.time):
        return None
    facts = facts_of(context, session, latest)
    if starting.join(latest, request.asked, facts):
        return None
    return state_of(session, latest, facts.changes)


def _join(context: Context, session: Writing, live: Run, request: StartRun) -> Run:
    events = starting.join(live, request.asked, facts_of(context, session, live))
    session.append(run.stream(live.id), events)
    return run_of(context, session, live.id) if events else live


def start_within(
    context: Context,
    session: Writing,
    request: StartRun,
    missing: tuple[str, ...],
    asked: starting.Start | None = None,
) -> Run:
    config = _config(session, request)
    if request.id and (existing := session.load(RUN, run.stream(request.id))):
        starting.require_same_work(existing, config)
        return existing
    events = starting.start(
        _live_run(session, config), asked or request.asked, config, missing=missing
    )
    id = request.id or starting.new_id(config)
    session.append(run.stream(id), events)
    session.append(run.claims(config.card_id, config.station_id), [CardClaimed(id)])
    started = run_of(context, session, id)
    # Joining records the tools of any participant but the default one.
    return started if started.end else _join(context, session, started, request)


def knowledge_lacking(context: Context, request: StartRun) -> tuple[str, ...]:
    """Called before the lock is taken, since reading pages is slow."""
    return tuple(missing_knowledge(_config(reading(context, request), request), request.refs))


def _config(session: Reading, request: StartRun) -> RunConfig:
    """The station is the one named, else the card's, else its workflow's first or the default."""
    card = session.get(CARD, request.card)
    own = [one.id for one in session.entries(STATION, Filter(card.workflow), 1)]
    config = RunConfig(session, request.card, request.station or card.station or (*own, DEFAULT)[0])
    starting.require_in_workflow(config, has_own_stations=bool(own))
    config.require_attached(request.refs)
    for repository, ref in sorted(request.refs.items()):
        pin_of(session, repository, ref)  # a run at a ref with no map could never be briefed
    return config


def _latest_run(session: Reading, config: RunConfig) -> Run | None:
    claim = session.last(run.claims(config.card_id, config.station_id))
    return session.load(RUN, run.stream(claim.event.run)) if claim else None


def _live_run(session: Writing, config: RunConfig) -> Run | None:
    """The card's live run at the station. One whose lease has run out is recorded as expired."""
    if (latest := _latest_run(session, config)) is None:
        return None
    session.append(run.stream(latest.id), starting.expire(latest, session.time))
    return None if latest.ending(session.time) else latest
