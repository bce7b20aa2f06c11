"""A run that an earlier release started, with fewer watches, is checked like any other."""

import pytest
from msgspec.structs import replace

from domain.runs import selection
from domain.runs.events import RunStarted, WatchesAdded
from domain.runs.selection import SelectionRecorded
from tests.support import SCOPE

TASK = "Rotate the refresh token"
SUCCESSOR = {"title": "New", "text": "---\nsupersedes: ADR-7\n---\nNever."}


def as_released(event):
    """The event as release 0.1.0 wrote it, for the run `old`."""
    if isinstance(event, SelectionRecorded):
        return replace(event, id="sel-old", run="old")
    if not isinstance(event, RunStarted | WatchesAdded):
        return event
    fields = ("title", "description", "fields", "checklist", "workflow", "station", "holds")
    watches = tuple(
        replace(one, fields=fields) if one.stream == "card/card" else one
        for one in event.watches
        if not one.stream.startswith(("work_order/", "node/"))
    )
    return (
        WatchesAdded(watches)
        if isinstance(event, WatchesAdded)
        else replace(event, watches=watches)
    )


@pytest.fixture
def run(api, store):
    api.put("/work-orders/order", title="Tokens")
    api.put("/nodes/board", name=TASK)
    api.put("/sources/rule", title="Rotation", text=f"---\nid: ADR-7\n---\n{TASK} daily.")
    api.put("/cards/card", title=TASK, work_order="order")
    model = api.start(id="model")
    api.post(f"{model}/selections")
    api.post(f"{model}/checkpoints")
    streams = {
        "run/model": "run/old",
        selection.stream("model", "default", "worker"): selection.stream(
            "old", "default", "worker"
        ),
    }
    for one in store.events():
        if one.stream in streams:
            events = [as_released(one.event)]
            store.services.writer.append(SCOPE, streams[one.stream], events, one.actor, one.time)
    return "/runs/old"


@pytest.mark.parametrize("checked_first", [False, True])
@pytest.mark.parametrize(
    ("method", "path", "body", "stream"),
    [
        ("PATCH", "/work-orders/order", {"description": "Do not."}, "work_order/order"),
        ("PATCH", "/cards/card", {"work_order": None}, "card/card"),
        ("DELETE", "/nodes/board", {}, "node/board"),
        ("PUT", "/sources/new", SUCCESSOR, "source/new"),
    ],
)
def test_it_is_superseded_by_what_it_did_not_watch(
    api, run, checked_first, method, path, body, stream
):
    if checked_first:
        assert api.post(f"{run}/checkpoints")["verdict"] == "current"

    api.call(method, path, **body)

    assert [one["stream"] for one in api.post(f"{run}/checkpoints")["changes"]] == [stream]
