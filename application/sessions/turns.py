"""A turn of an editor's session: a user's prompt, or an agent's own request for a pack."""

from typing import Annotated

from msgspec import Struct

from application.core.context import Context
from application.core.session import Reading, reading, writing
from application.maps.refs import existing_pin
from application.packs.selections import Select, Selector, until_not_overtaken
from application.packs.stored import Pack
from application.packs.tasks import require_task, split_task
from application.runs.participants import run_of
from application.sessions import showing
from application.sessions.standing import InSession, Patience, go_on, state_of
from domain.identity import Hash, matching
from domain.packs.query import ChangedFile, Occasion
from domain.packs.rule import Draft
from domain.runs.selection import Turn
from domain.sessions import prompts
from domain.sessions.events import PackShown, TurnKind, TurnTaken
from domain.sessions.session import Session
from domain.text.secrets import mask
from domain.values import Bytes

LEAST_BYTES = 500
"""If the news of changes leaves less room than this, a prompt gets no pack besides."""

Mark = Annotated[str, matching("[0-9a-f]{12}", "the mark of a path")]


class TakeTurn(InSession, frozen=True):
    prompt: str
    is_request: bool = False
    """The agent itself asks for a pack, and so gets one however weak the match."""
    version: Hash | None = None
    """The map to read. With none, the pack has only memory and ingested knowledge."""
    outdated: tuple[Mark, ...] = ()
    """The files to leave out, since they have changed since that map."""
    paths: tuple[str, ...] = ()
    changes: tuple[ChangedFile, ...] = ()
    budget_bytes: Bytes | None = None
    more: bool = False


class TurnAnswer(Struct, frozen=True):
    run: str
    notice: str
    """What has changed since the agent was given it, with the new text."""
    pack: Pack | None


def take_turn(context: Context, request: TakeTurn) -> TurnAnswer:
    """Record a prompt, and give what the session should read for it and does not have yet."""
    context.services.limits.check("task_bytes", "The prompt", len(request.prompt.encode()))
    require_task(prompt := mask(request.prompt))
    patience = Patience(context, request)
    state = go_on(context, request, "before_turn", split_task(prompt)[0])
    turn = _record(context, request, prompt)
    if request.version and turn.kind != "small_talk":  # slow, so it is done before any news is told
        session = reading(context, request)
        session.indexed_map(existing_pin(session, request.repository, request.version))
    notice = "" if request.is_request else showing.tell(context, request, state, patience, None)
    budget_bytes = request.budget_bytes
    if budget_bytes is not None:
        budget_bytes -= len(notice.encode())
    session = reading(context, request)
    is_idle = turn.kind == "small_talk" or (notice and (budget_bytes or 0) < LEAST_BYTES)
    if shown := state.recorded(PackShown, request.call):
        return TurnAnswer(turn.run, notice, showing.shown_before(context, request, shown.selection))
    if is_idle or (notice and run_of(context, session, turn.run).ending(session.time)):
        return TurnAnswer(turn.run, notice, None)
    select = Select(
        **request.participant(turn.run)._asdict(),
        refresh=True,
        refs={request.repository: request.version} if request.version else {},
        paths=request.paths,
        changes=request.changes,
        budget_bytes=budget_bytes,
        more=request.more,
        workspace=request.workspace,
    )
    asked = _turn(session, request, state_of(session, request), turn)

    def attempt() -> Pack | None:
        occasion: Occasion = "task" if request.is_request else "prompt"
        selector = Selector(context, select, turn=asked, occasion=occasion)
        if not (request.is_request or _is_worth_showing(selector.draft)):
            return None
        with writing(context, request) as locked:
            patience.require()
            return showing.show(locked, request, selector, request.call)

    return TurnAnswer(turn.run, notice, until_not_overtaken(attempt))


def _record(context: Context, request: TakeTurn, prompt: str) -> TurnTaken:
    kind: TurnKind = "request" if request.is_request else prompts.kind_of(prompt)
    with writing(context.aside(), request) as session:
        state = state_of(session, request)
        if (turn := state.recorded(TurnTaken, request.call)) is None:
            kind = "task" if kind == "follow_up" and not state.topic else kind
            turn = TurnTaken(
                *request.participant(state.run), request.call, kind, session.keep(prompt)
            )
            session.append(request.stream, [turn])
        return turn


def _turn(session: Reading, request: TakeTurn, state: Session, turn: TurnTaken) -> Turn:
    """Whatever has been erased of earlier turns is left out."""
    earlier = [one for one in state.topic if one != turn.prompt and turn.kind == "follow_up"]
    kept = session.blobs.read([*earlier, *state.edits]).__contains__
    return Turn(
        prompts=(*filter(kept, earlier), turn.prompt),
        edits=tuple(filter(kept, state.edits)),
        outdated=request.outdated,
    )


def _is_worth_showing(draft: Draft) -> bool:
    """Once the text that matters has been given, its leftover names and edges are only noise."""
    is_list = draft.items and all(one.kind == "edge" for one in draft.candidates)
    return bool(is_list) or any(one.form == "source" and one.kind != "doc" for one in draft.items)
