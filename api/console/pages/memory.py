"""The notes that agents propose, and a person's decision on each."""

from typing import get_args

from starlette.responses import Response

from api.console.rendering import View
from api.console.visit import Visit
from application import memories, resources
from domain.errors import Invalid
from domain.memory import Status

DECISIONS = {
    "approve": memories.approve_memory,
    "reject": memories.reject_memory,
    "retire": memories.retire_memory,
}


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
    visit.ask(decision, id=visit.path["id"], if_match=visit.number("version"))
    return visit.go("memory", status=visit.query.get("status"))
