"""The run history, and one run."""

from typing import get_args

import msgspec
from starlette.responses import Response

from api.console.bars import Bars
from api.console.rendering import View
from api.console.visit import Visit
from application import recorder, records, runs
from domain.run_events import Ending

FILTERS = ("status", "workflow", "station", "card")
LISTED_RUNS = 50


def history(visit: Visit) -> View:
    filters = {name: visit.query.get(name) for name in FILTERS}
    listed = visit.ask(runs.list_runs, **filters, after=visit.query.get("after"), limit=LISTED_RUNS)
    return View("runs", runs=listed, filters=filters, statuses=("running", *get_args(Ending)))


def run(visit: Visit) -> View:
    id = visit.path["run"]
    snapshot = visit.ask(recorder.get_snapshot, run=id)
    participants = [
        (
            shown,
            Bars(shown.candidates),
            visit.find(records.get_selection, selection=shown.selection.id)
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
        timeline=visit.ask(recorder.get_timeline, run=id, after=visit.query.get("after")),
    )


def export(visit: Visit) -> Response:
    snapshot = visit.ask(recorder.get_snapshot, run=visit.path["run"])
    return Response(
        msgspec.json.format(msgspec.json.encode(snapshot)),
        headers={"Content-Disposition": f'attachment; filename="{snapshot.run.id}.json"'},
        media_type="application/json",
    )
