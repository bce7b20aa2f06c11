"""The run history, and one run."""

from typing import get_args

import msgspec
from starlette.responses import Response

from api.console.bars import Bars
from api.console.page_request import PageRequest
from api.console.rendering import View, download, with_form
from application.audit import evidence
from application.history import run_lists, run_views, timelines, totals
from application.packs import stored
from domain.runs.events import Ending

FILTERS = ("words", "status", "card", "station", "workflow", "factory", "agent", "reason")
LISTED_RUNS = 50
LISTED_CHANGES = 100


def history(request: PageRequest) -> View:
    filters = request.typed(*FILTERS, "since", "until")

    def answer() -> dict[str, object]:
        page = request.typed("after", "before")
        return {"runs": request.ask(run_lists.list_runs, **filters, **page, limit=LISTED_RUNS)}

    request.require(run_lists.list_runs)
    return with_form("runs", answer, filters=filters, statuses=("running", *get_args(Ending)))


def run(request: PageRequest) -> View:
    id = request.path["run"]
    snapshot = request.ask(run_views.get_snapshot, run=id)
    participants = [
        (
            shown,
            Bars(shown.candidates),
            request.find(stored.get_selection, selection=shown.selection.id)
            if shown.candidates
            else None,
        )
        for shown in snapshot.participants
    ]
    return View(
        "run",
        run=snapshot.run,
        task=snapshot.title,
        start_position=snapshot.start_position,
        coverage=request.ask(totals.get_coverage, run=id),
        may_sign=request.may(evidence.get_evidence),
        usage=snapshot.context_usage,
        participants=participants,
        timeline=request.ask(timelines.get_timeline, run=id, after=request.query.get("after")),
    )


def changes(request: PageRequest) -> View:
    id, page = request.path["run"], {"offset": request.offset, "limit": LISTED_CHANGES}
    found = request.ask(run_lists.list_changes, run=id, **page)
    return View("changes", id=id, changes=found, size=LISTED_CHANGES)


def export(request: PageRequest) -> Response:
    snapshot = request.ask(run_views.get_snapshot, run=request.path["run"])
    return _file(snapshot.run.id, snapshot)


def signed(request: PageRequest) -> Response:
    id = request.path["run"]
    return _file(f"{id}.evidence", request.ask(evidence.get_evidence, run=id))


def _file(name: str, value: object) -> Response:
    text = msgspec.json.format(msgspec.json.encode(value))
    return download(f"{name}.json", "application/json", text)
