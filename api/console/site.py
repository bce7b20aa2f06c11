"""Every page and form of the console, and the frame around them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from starlette.responses import RedirectResponse, Response

from api.console.page_request import ROOT, PageRequest, UseCase, address
from api.console.pages import (
    changes,
    conversations,
    documents,
    log,
    memory,
    reports,
    runs,
    search,
    selections,
    stories,
    trials,
)
from api.console.rendering import View
from application.audit import feed, positions
from application.entities import kinds, workspaces
from application.history import configuration, savings, totals, what_if
from application.history.conversations import list_conversations
from application.history.run_lists import list_runs
from application.packs import tasks
from domain.errors import Refusal
from domain.identity import DEFAULT

W = ROOT + "/{workspace}"

Page = Callable[[PageRequest], View | Response]


class Section(NamedTuple):
    path: str
    title: str
    needs: UseCase[Any]
    """It is in the menu of whoever may make this call."""
    has_past: bool = True


SECTIONS = (
    Section("overview", "Overview", totals.get_report),
    Section("runs", "Runs", list_runs),
    Section("report", "Report", totals.get_report),
    Section("whatif", "What if", what_if.what_if),
    Section("try", "Try a task", tasks.open_task, has_past=False),
    Section("cards", "Cards", kinds.CARDS.page),
    Section("sources", "Sources", kinds.SOURCES.page),
    Section("docs", "Generated docs", kinds.REPOSITORIES.page),
    Section("memory", "Memory", kinds.MEMORIES.page),
    Section("conversations", "Conversations", list_conversations),
    Section("savings", "Savings", savings.get_savings),
    Section("switches", "Switches", kinds.SWITCHES.get),
    Section("configuration", "Configuration", configuration.get_configuration),
    Section("events", "Events", feed.list_events),
    Section("log", "Log", positions.get_lag, has_past=False),
)
_RUNS = SECTIONS[1]
"""It takes in the pages that have no section of their own: selections, sessions and the like."""


def home(request: PageRequest) -> View | Response:
    try:
        ids = [one.id for one in request.ask(workspaces.list_workspaces).items]
    except log.DAMAGE:
        if not request.may(positions.get_lag):
            raise
        # The Log page names the damage, and is the same in every workspace.
        return RedirectResponse(address(DEFAULT, "log"), 303)
    if not ids:
        return View("welcome")
    return RedirectResponse(address(DEFAULT if DEFAULT in ids else ids[0]), 303)


def entrance(request: PageRequest) -> Response:
    request.ask(workspaces.get_workspace)
    return request.go(_menu(request)[0].path)


PAGES: tuple[tuple[str, str, Page], ...] = (
    ("GET", ROOT, home),
    ("GET", W, entrance),
    ("GET", W + "/overview", reports.overview),
    ("GET", W + "/report", reports.report),
    ("GET", W + "/report.csv", reports.report_csv),
    ("GET", W + "/whatif", reports.proposal),
    ("POST", W + "/whatif", reports.try_proposal),
    ("GET", W + "/find", search.everything),
    ("GET", W + "/history", changes.history),
    ("GET", W + "/configuration", changes.settings),
    ("GET", W + "/moment", changes.moment),
    ("GET", W + "/why", stories.why),
    ("GET", W + "/sessions/{session}", stories.session),
    ("GET", W + "/runs", runs.history),
    ("GET", W + "/runs/{run}", runs.run),
    ("GET", W + "/runs/{run}/snapshot.json", runs.export),
    ("GET", W + "/runs/{run}/evidence.json", runs.signed),
    ("GET", W + "/runs/{run}/changes", runs.changes),
    ("GET", W + "/runs/{run}/brief", stories.brief),
    ("GET", W + "/selections/{selection}", selections.selection),
    ("GET", W + "/selections/{selection}/replay", selections.replay),
    ("GET", W + "/compare", selections.comparison),
    ("GET", W + "/citations/{citation}", selections.citation),
    ("GET", W + "/try", trials.task_box),
    ("POST", W + "/try", trials.try_task),
    ("GET", W + "/savings", trials.report),
    ("GET", W + "/switches", trials.switches),
    ("POST", W + "/switches/{id}", trials.set_switches),
    ("GET", W + "/cards", documents.cards),
    ("GET", W + "/cards/{id}", documents.card),
    ("GET", W + "/sources", documents.sources),
    ("GET", W + "/sources/{id}", documents.source),
    ("GET", W + "/docs", documents.docs),
    ("GET", W + "/memory", memory.notes),
    ("POST", W + "/memory/{id}", memory.decide),
    ("GET", W + "/conversations", conversations.own),
    ("GET", W + "/conversations/{id}", conversations.conversation),
    ("GET", W + "/events", log.events),
    ("GET", W + "/log", log.state),
    ("POST", W + "/log/verify", log.verify),
    ("POST", W + "/log/audit", log.audit),
)


def frame(request: PageRequest, path: str) -> dict[str, object]:
    """What surrounds a page. It must still come out when the page itself was refused."""
    name = path.removeprefix(f"{ROOT}/{request.workspace}/").partition("/")[0]
    section = next((one for one in SECTIONS if one.path == name), _RUNS)
    listed = moment = None
    with suppress(Refusal):
        listed = request.ask(workspaces.list_workspaces, as_of=None)
        if request.workspace and section.has_past and not request.form:
            moment = request.ask(positions.get_position, of_workspace=request.workspace)
    return {
        "request": request,
        "url": request.url,
        "here": path,
        "menu": _menu(request) if request.workspace else [],
        "section": section,
        "is_in_section": name not in ("find", "history"),
        "workspaces": listed.items if listed else (),
        "moment": moment,
    }


def _menu(request: PageRequest) -> list[Section]:
    return [section for section in SECTIONS if request.may(section.needs)]
