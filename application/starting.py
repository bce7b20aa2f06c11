"""Starting a run, or joining the one that a card has."""

from collections.abc import Iterator

from application.changes import review
from application.checkpoints import first_tools, judge, offer_of
from application.context import Context, Request
from application.map_refs import pin_of
from application.participants import WORKER_ROLE
from application.requirements import missing_knowledge
from application.runs import RunState, state_of
from application.setting import Setting
from application.workspace import Reading, Writing, reading, writing
from domain import run
from domain.card import CARD, TEMPLATE, lacks
from domain.configuration import SKILL, STATION, SWITCHES, TOOL_POLICY, WORKER, WORKSPACE, Switches
from domain.errors import Conflict
from domain.holdout import is_held_out
from domain.identity import DEFAULT, Id, short_id
from domain.run import RUN, Run
from domain.run_events import CardClaimed, Checkpointed, Offer, RunEnded, RunStarted
from domain.system_map import Ref
from domain.values import Name, Seconds
from projections.catalog import Filter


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
    with writing(context, request) as workspace:
        return state_of(workspace, _start_once(workspace, request, missing))


def claim_card(context: Context, request: StartRun) -> RunState:
    """Go on with the card's live run. If there is none, or it is out of date, start a new one."""
    missing = _missing(context, request)
    with writing(context, request) as workspace:
        live = _live_run(workspace, _setting(workspace, request))
        if live and _goes_on(workspace, live, request.offer):
            if not request.refs.items() <= set(live.refs):
                raise Conflict(f"The card's live run, {live.id!r}, reads other `refs`.")
            return state_of(workspace, live)
        return state_of(workspace, _start_once(workspace, request, missing))


def _goes_on(workspace: Writing, live: Run, offer: Offer | None) -> bool:
    """It makes a checkpoint only if there is something to record."""
    changes, watches = review(workspace, live)
    if changes or watches or (offer and offer.tools != first_tools(live, offer)):
        asked = Checkpointed("before_claim", "current")
        return judge(workspace, live, asked, offer).verdict == "current"
    return True


def _missing(context: Context, request: StartRun) -> tuple[str, ...]:
    """Pages are too slow to read under the lock."""
    return tuple(missing_knowledge(_setting(reading(context, request), request), request.refs))


def _start_once(workspace: Writing, request: StartRun, missing: tuple[str, ...]) -> Run:
    setting = _setting(workspace, request)
    if request.id and (same := workspace.load(RUN, run.stream(request.id))):
        if (same.start.card, same.start.station) != (request.card, setting.station_id):
            raise Conflict(f"There is already a run {request.id!r}, of other work.")
        return same
    if live := _live_run(workspace, setting):
        raise Conflict(
            f"Card {request.card!r} already has a live run at station {setting.station_id!r}: "
            f"{live.id!r}. Finish or cancel it first."
        )
    started = workspace.load(RUN, run.stream(_start(workspace, setting, request, missing)))
    assert started
    if not started.end:
        _goes_on(workspace, started, request.offer)  # records a named participant's tools
    return started


def _setting(workspace: Reading, request: StartRun) -> Setting:
    """The default station stands in only for a workflow that has none of its own."""
    card = workspace.get(CARD, request.card)
    first = [one.id for one in workspace.entries(STATION, Filter(card.workflow), 1)]
    setting = Setting(
        workspace, request.card, request.station or card.station or (*first, DEFAULT)[0]
    )
    if setting.station.workflow != card.workflow and (first or setting.station_id != DEFAULT):
        raise Conflict(
            f"Station {setting.station_id!r} belongs to workflow {setting.station.workflow!r}, "
            f"and card {request.card!r} is in {card.workflow!r}."
        )
    setting.require_attached(request.refs)
    for repository, ref in sorted(request.refs.items()):
        pin_of(workspace, repository, ref)  # a run at a ref with no map could never be briefed
    return setting


def _live_run(workspace: Writing, setting: Setting) -> Run | None:
    """The card's live run at the station. One whose lease has run out is recorded as expired."""
    claim = workspace.last(run.claims(setting.card_id, setting.station_id))
    latest = workspace.load(RUN, run.stream(claim.event.run)) if claim else None
    if latest is None or latest.end:
        return None
    if end := latest.ending(workspace.time):
        workspace.append(run.stream(latest.id), [end])
        return None
    return latest


def _start(
    workspace: Writing, setting: Setting, request: StartRun, missing: tuple[str, ...]
) -> str:
    if obstacles := list(_obstacles(setting)):
        raise Conflict(f"Card {request.card!r} cannot start: {'; '.join(obstacles)}.")
    claims = run.claims(request.card, setting.station_id)
    id = request.id or f"run-{short_id(claims, workspace.position, length=10)}"
    factory, is_crew = setting.workflow.factory, setting.station.crew is not None
    is_default = (request.agent, request.role) == (DEFAULT, WORKER_ROLE)
    switches = workspace.find(SWITCHES, factory) or Switches()
    started = RunStarted(
        card=request.card,
        station=setting.station_id,
        workflow=setting.card.workflow,
        factory=factory,
        station_fingerprint=setting.station_fingerprint(),
        requirements_hash=setting.requirements_hash(),
        watches=tuple(dict.fromkeys(setting.watches())),
        refs=tuple(sorted(request.refs.items())),
        tools=tuple(sorted(set(request.tools))) if is_default else (),
        lease_seconds=request.lease_seconds,
        participants=setting.seats,
        crew=is_crew,
        held_out=not is_crew and is_held_out(factory, request.card, switches.holdout_percent),
    )
    blocked = [RunEnded("blocked", "missing_knowledge", missing=missing)] if missing else []
    workspace.append(run.stream(id), [started, *blocked])
    workspace.append(claims, [CardClaimed(id)])
    return id


def _obstacles(setting: Setting) -> Iterator[str]:
    workspace, card = setting.workspace, setting.card
    pauses = {
        "the workspace": workspace.get(WORKSPACE, workspace.scope.workspace).paused,
        f"factory {setting.workflow.factory!r}": setting.factory.paused,
        f"station {setting.station_id!r}": setting.station.paused,
    }
    yield from (f"{what} is paused" for what, paused in pauses.items() if paused)
    yield from (f"it is on hold ({hold})" for hold in card.holds)
    if not workspace.saved(TOOL_POLICY, policy := setting.station.tool_policy):
        yield f"the tool policy {policy!r} has been removed"
    for worker in setting.roster:
        if (skill := workspace.get(WORKER, worker).skill) and not workspace.saved(SKILL, skill):
            yield f"the skill {skill!r} of worker {worker!r} has been removed"
    if card.template:
        yield from (
            f"it lacks {what}" for what in lacks(card, workspace.get(TEMPLATE, card.template))
        )
