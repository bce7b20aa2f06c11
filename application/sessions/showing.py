"""Giving a session's agent a pack, or the news of what has changed under it."""

from collections.abc import Iterator, Sequence

from application.core.context import Context
from application.core.session import Reading, Writing, reading, writing
from application.packs import news
from application.packs.selections import Select, Selector, until_not_overtaken
from application.packs.stored import GetSelection, Pack, get_selection
from application.runs.participants import run_of
from application.sessions.standing import InSession, Patience, state_of
from domain.entities.memory import MEMORY
from domain.entities.source import SOURCE
from domain.packs.candidate import Candidate
from domain.packs.earlier import portions_of
from domain.runs.selection import Overtaken, Turn
from domain.runs.watch import Change
from domain.sessions import notice
from domain.sessions.events import PackShown, Told
from domain.sessions.session import Session

NEWS_BYTES = 6_000


def show(session: Writing, request: InSession, selector: Selector, call: str) -> Pack:
    pack = selector.record(session)
    shown = PackShown(*selector.who, call, pack.selection, portions_of(pack.items))
    session.append(request.stream, [shown])
    return pack


def shown_before(context: Context, request: InSession, selection: str) -> Pack:
    return get_selection(context, GetSelection(selection, workspace=request.workspace))


def tell(
    context: Context, request: InSession, state: Session, patience: Patience, tool: str | None
) -> str:
    """What has changed that this agent has not heard of, with its new text. It is said once."""
    who = request.participant(state.run)
    if told := state.recorded(Told, request.call):
        pack = shown_before(context, request, told.selection) if told.selection else None
        return _written(reading(context, request), told, pack)

    def attempt() -> str:
        before, selector = reading(context, request), None
        changes = state_of(before, request).agent(who.agent).untold
        if changes and not run_of(context, before, who.run).ending(before.time):
            select = Select(
                **who._asdict(), refresh=True, budget_bytes=NEWS_BYTES, workspace=request.workspace
            )
            selector = Selector(context, select, turn=Turn(changes=changes), occasion="change")
        with writing(context.aside(), request) as session:
            if not changes or state_of(session, request).agent(who.agent).untold[:1] != changes[:1]:
                return ""  # a call beside this one has just told it
            if state_of(session, request).agent(who.agent).untold != changes:
                raise Overtaken
            patience.require()
            has_text = selector and selector.draft.items
            pack = (
                show(session, request, selector, f"{request.call}:news")
                if selector and has_text
                else None
            )
            told = Told(*who, request.call, changes, tool, pack.selection if pack else None)
            session.append(request.stream, [told])
            return _written(session, told, pack)

    return until_not_overtaken(attempt) if state.agent(who.agent).untold else ""


def _written(session: Reading, told: Told, pack: Pack | None) -> str:
    fates = dict(_fates(session, told.changes, pack.items if pack else ()))
    return notice.write(
        told.changes, fates, pack.block if pack else "", denies=bool(told.denied_tool)
    )


def _fates(
    session: Reading, changes: Sequence[Change], shown: Sequence[Candidate]
) -> Iterator[tuple[int, str]]:
    """A title is named only if the agent has been given the source, before or now."""
    for change in changes:
        if id := news.note_of(change):
            note = session.find(MEMORY, id)
            stands = note and note.status == "approved"
            yield change.position, f"The note {id} {'is new or reworded' if stands else _GONE}."
        elif id := news.source_of(change):
            is_shown = any(one.source == id for one in shown)
            is_successor = change.created or change.fields == ("supersedes",)
            source = (session if is_shown else session.at(change.position - 1)).find(SOURCE, id)
            if source and (is_shown or not is_successor):
                fate = "replaces a page that you were given" if is_successor else "has changed"
                name = source.path or source.title
                yield change.position, f"{name} {fate if is_shown else _CHANGED_OR_GONE}."


_GONE = "no longer holds"
_CHANGED_OR_GONE = "has changed or been withdrawn: do not rely on it without reading it again"
