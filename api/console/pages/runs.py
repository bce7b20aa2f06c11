"""The run history, and one run."""

from typing import get_args

import msgspec
from starlette.responses import Response

from api.console.bars import Bars
from api.console.page_request import PageRequest
from api.console.rendering import View
from application.history import run_views
from application.packs import stored
from application.runs import status
from domain.runs.events import Ending

FILTERS = ("status", "workflow", "station", "card")
LISTED_RUNS = 50


def history(request: PageRequest) -> View:
    filters = {name: request.query.get(name) for name in FILTERS}
    listed = request.ask(
        status.list_runs, **filters, after=request.query.get("after"), limit=LISTED_RUNS
    )
    return View("runs", runs=listed, filters=filters, statuses=("running", *get_args(Ending)))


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
        usage=snapshot.context_usage,
        participants=participants,
        timeline=request.ask(run_views.get_timeline, run=id, after=request.query.get("after")),
    )


def export(request: PageRequest) -> Response:
    snapshot = request.ask(run_views.get_snapshot, run=request.path["run"])
    return Response(
        msgspec.json.format(msgspec.json.encode(snapshot)),
        headers={"Content-Disposition": f'attachment; filename="{snapshot.run.id}.json"'},
        media_type="application/json",
    )
