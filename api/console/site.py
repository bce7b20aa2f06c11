"""Every page and form of the console, and the frame around them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from starlette.responses import RedirectResponse, Response

from api.console.pages import conversations, library, log, memory, runs, selections, trials
from api.console.rendering import View
from api.console.visit import ROOT, UseCase, Visit, address
from application import local, positions, resources, savings, workspaces
from application.conversations import list_conversations
from application.runs import list_runs
from domain.errors import Refusal
from domain.identity import DEFAULT

W = ROOT + "/{workspace}"

Page = Callable[[Visit], View | Response]


class Section(NamedTuple):
    path: str
    title: str
    needs: UseCase[Any]
    """It is in the menu of whoever may make this call."""
    has_past: bool = True


SECTIONS = (
    Section("runs", "Runs", list_runs),
    Section("try", "Try a task", local.open_task, has_past=False),
    Section("cards", "Cards", resources.CARDS.page),
    Section("sources", "Sources", resources.SOURCES.page),
    Section("docs", "Generated docs", resources.REPOSITORIES.page),
    Section("memory", "Memory", resources.MEMORIES.page),
    Section("conversations", "Conversations", list_conversations),
    Section("savings", "Savings", savings.get_savings),
    Section("switches", "Switches", resources.SWITCHES.get),
    Section("log", "Log", positions.get_lag, has_past=False),
)


def home(visit: Visit) -> View | Response:
    try:
        ids = [one.id for one in visit.ask(workspaces.list_workspaces).items]
    except log.DAMAGE:
        if not visit.may(positions.get_lag):
            raise
        # The Log page names the damage, and is the same in every workspace.
        return RedirectResponse(address(DEFAULT, "log"), 303)
    if not ids:
        return View("welcome")
    return RedirectResponse(address(DEFAULT if DEFAULT in ids else ids[0]), 303)


def entrance(visit: Visit) -> Response:
    visit.ask(workspaces.get_workspace)
    return visit.go(_menu(visit)[0].path)


PAGES: tuple[tuple[str, str, Page], ...] = (
    ("GET", ROOT, home),
    ("GET", W, entrance),
    ("GET", W + "/runs", runs.history),
    ("GET", W + "/runs/{run}", runs.run),
    ("GET", W + "/runs/{run}/snapshot.json", runs.export),
    ("GET", W + "/selections/{selection}", selections.selection),
    ("GET", W + "/selections/{selection}/replay", selections.replay),
    ("GET", W + "/compare", selections.comparison),
    ("GET", W + "/citations/{citation}", selections.citation),
    ("GET", W + "/try", trials.task_box),
    ("POST", W + "/try", trials.try_task),
    ("GET", W + "/savings", trials.report),
    ("GET", W + "/switches", trials.switches),
    ("POST", W + "/switches/{id}", trials.set_switches),
    ("GET", W + "/cards", library.cards),
    ("GET", W + "/cards/{id}", library.card),
    ("GET", W + "/sources", library.sources),
    ("GET", W + "/sources/{id}", library.source),
    ("GET", W + "/docs", library.docs),
    ("GET", W + "/memory", memory.notes),
    ("POST", W + "/memory/{id}", memory.decide),
    ("GET", W + "/conversations", conversations.own),
    ("GET", W + "/conversations/{id}", conversations.conversation),
    ("GET", W + "/log", log.state),
    ("POST", W + "/log/verify", log.verify),
    ("POST", W + "/log/audit", log.audit),
)


def frame(visit: Visit, path: str) -> dict[str, object]:
    """What surrounds a page. It must still come out when the page itself was refused."""
    name = path.removeprefix(f"{ROOT}/{visit.workspace}/").partition("/")[0]
    section = next((one for one in SECTIONS if one.path == name), SECTIONS[0])
    listed = moment = None
    with suppress(Refusal):
        listed = visit.ask(workspaces.list_workspaces, as_of=None)
        if visit.workspace and section.has_past and not visit.form:
            moment = visit.ask(positions.get_position)
    return {
        "visit": visit,
        "url": visit.url,
        "here": path,
        "menu": _menu(visit) if visit.workspace else [],
        "section": section,
        "workspaces": listed.items if listed else (),
        "moment": moment,
    }


def _menu(visit: Visit) -> list[Section]:
    return [section for section in SECTIONS if visit.may(section.needs)]
