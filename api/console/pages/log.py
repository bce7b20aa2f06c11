"""The state of the log and its read models. It is most needed when the store is damaged."""

from collections.abc import Iterator

from api.calls.problems import problem_of
from api.console.page_request import PageRequest
from api.console.rendering import View, with_form
from application.audit import feed, positions, rebuilding, verification
from application.entities import workspaces
from domain.errors import Gone, Invalid, Refusal, Unavailable
from domain.events import Unreadable

LISTED_EVENTS = 25
FILTERED_EVENTS = 100

DAMAGE = (Unavailable, Gone)
"""How a read fails when an event cannot be decoded, or leads to a blob that is not there."""


def state(
    request: PageRequest,
    verified: verification.Verified | None = None,
    audited: rebuilding.Rebuilt | None = None,
    refusal: Refusal | None = None,
) -> View:
    damage = _check_workspace(request)
    lag = request.ask(positions.get_lag)
    return View(
        "log",
        problem_of(refusal).status if refusal else 200,
        refusal=refusal,
        damage=damage,
        lag=lag,
        verified=verified,
        audited=audited,
        latest=list(_events(request, max(lag.head - LISTED_EVENTS, 0), lag.head)),
        listed=LISTED_EVENTS,
    )


def verify(request: PageRequest) -> View:
    head = request.form.get("head", "").strip() or None
    try:
        return state(request, verified=request.ask(verification.verify, head=head))
    except Invalid as refusal:
        return state(request, refusal=refusal)


def audit(request: PageRequest) -> View:
    return state(request, audited=request.ask(rebuilding.audit_read_models))


def events(request: PageRequest) -> View:
    filters = request.typed("type", "stream", "actor", "since", "until")

    def answer() -> dict[str, object]:
        page = {**request.typed("after"), "limit": FILTERED_EVENTS}
        found = request.ask(feed.list_events, **filters, **page, only_workspace=request.workspace)
        return {
            "found": found,
            "has_more": found.next < request.ask(positions.get_position).position,
        }

    request.ask(workspaces.get_workspace)
    return with_form("events", answer, filters=filters)


def _check_workspace(request: PageRequest) -> Refusal | None:
    """Refuse an unknown workspace. If damage hides which ones there are, give that instead."""
    try:
        request.ask(workspaces.list_workspaces)
        request.ask(workspaces.get_workspace)
    except DAMAGE as damage:
        return damage
    return None


def _events(request: PageRequest, after: int, until: int) -> Iterator[feed.CloudEvent | Unreadable]:
    while after < until:
        try:
            page = request.ask(feed.list_events, after=after, as_of=until)
        except Unreadable as unreadable:
            yield unreadable
            after = unreadable.position
        else:
            yield from page.events
            after = page.next if page.events else until
