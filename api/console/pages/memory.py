"""The notes that agents propose, and a person's decision on each."""

from typing import get_args

from starlette.responses import Response

from api.console.page_request import PageRequest
from api.console.pages.search import records
from api.console.rendering import View, with_form
from application.entities import kinds, memories
from domain.entities.memory import Status
from domain.errors import Invalid

DECISIONS = {
    "approve": (memories.approve_memory, "approved"),
    "reject": (memories.reject_memory, "rejected"),
    "retire": (memories.retire_memory, "retired"),
}
"""Each button's call, and the status that it leads to."""


def notes(request: PageRequest) -> View:
    status = request.query.get("status", "proposed")
    return with_form(
        "memory",
        lambda: records(request, kind="memory", status=status),
        shown=status,
        statuses=get_args(Status),
        may_decide=request.may_change(memories.approve_memory),
    )


def decide(request: PageRequest) -> Response:
    """The decision is on the version that was shown, so nobody approves words they never read."""
    if (decision := DECISIONS.get(request.form.get("decision", ""))) is None:
        raise Invalid(f"`decision` must be one of {', '.join(DECISIONS)}.")
    (use_case, status), id = decision, request.path["id"]

    def is_done() -> bool:
        """One step on and with this status, it still has the words that were shown."""
        note = request.ask(kinds.MEMORIES.get, id=id)
        return (note.version, note.status) == (request.number("version") + 1, status)

    request.change(use_case, is_done, id=id)
    return request.go("memory", status=request.query.get("status"))
