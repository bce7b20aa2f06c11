"""The notes that agents propose, and a person's decision on each."""

from typing import get_args

from starlette.responses import Response

from api.console.rendering import View
from api.console.visit import Visit
from application import memories, resources
from domain.errors import Invalid
from domain.memory import Status

DECISIONS = {
    "approve": (memories.approve_memory, "approved"),
    "reject": (memories.reject_memory, "rejected"),
    "retire": (memories.retire_memory, "retired"),
}
"""Each button's call, and the status that it leads to."""


def notes(visit: Visit) -> View:
    status = visit.query.get("status", "proposed")
    return View(
        "memory",
        notes=visit.ask(resources.MEMORIES.page, status=status, after=visit.query.get("after")),
        shown=status,
        statuses=get_args(Status),
        may_decide=visit.may_change(memories.approve_memory),
    )


def decide(visit: Visit) -> Response:
    """The decision is on the version that was shown, so nobody approves words they never read."""
    if (decision := DECISIONS.get(visit.form.get("decision", ""))) is None:
        raise Invalid(f"`decision` must be one of {', '.join(DECISIONS)}.")
    (use_case, status), id = decision, visit.path["id"]

    def is_done() -> bool:
        """One step on and with this status, it still has the words that were shown."""
        note = visit.ask(resources.MEMORIES.get, id=id)
        return (note.version, note.status) == (visit.number("version") + 1, status)

    visit.change(use_case, is_done, id=id)
    return visit.go("memory", status=visit.query.get("status"))
