"""How work came about: an editor's session, a brief as it was given, and a commit's making."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from api.console.page_request import PageRequest
from api.console.rendering import View, with_form
from application.history import explanations, given_briefs, timelines
from application.history.timelines import Step
from application.packs import stored

_PROMPT, _PACK = "session.turn_taken.", "session.pack_shown."


class Turn(NamedTuple):
    prompt: Step | None
    """None for what came before the page's first."""
    steps: list[Step]


def session(request: PageRequest) -> View:
    id, after = request.path["session"], request.query.get("after")
    timeline = request.ask(timelines.get_session_timeline, session=id, after=after)
    shown = (one.data["selection"] for one in timeline.items if one.type.startswith(_PACK))
    packs = {one: request.find(stored.get_selection, selection=one) for one in shown}
    turns = list(_turns(timeline.items))
    return View("session", id=id, timeline=timeline, turns=turns, packs=packs)


def _turns(steps: Sequence[Step]) -> Iterator[Turn]:
    turn = Turn(None, [])
    for step in steps:
        if step.type.startswith(_PROMPT):
            yield from [turn] if turn.prompt or turn.steps else []
            turn = Turn(step, [])
        else:
            turn.steps.append(step)
    yield turn


def brief(request: PageRequest) -> View:
    which = request.typed("position", "agent", "role")
    return View(
        "brief", brief=request.ask(given_briefs.get_brief, run=request.path["run"], **which)
    )


def why(request: PageRequest) -> View:
    def answer() -> dict[str, object]:
        commit = request.query.get("commit")
        return {"found": commit and request.ask(explanations.explain_commit, commit=commit)}

    request.require(explanations.explain_commit)
    return with_form("why", answer)
