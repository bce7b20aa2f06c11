"""The state of the log and its read models. It is most needed when the store is damaged."""

from collections.abc import Iterator

from api.console.rendering import View
from api.console.visit import Visit
from application import feed, positions, rebuilding, verification, workspaces
from domain.errors import Gone, Refusal, Unavailable
from domain.events import Unreadable

LISTED_EVENTS = 25

DAMAGE = (Unavailable, Gone)
"""How a read fails when an event cannot be decoded, or leads to a blob that is not there."""


def state(
    visit: Visit,
    verified: verification.Verified | None = None,
    audited: rebuilding.Rebuilt | None = None,
) -> View:
    damage = _check_workspace(visit)
    lag = visit.ask(positions.get_lag)
    return View(
        "log",
        damage=damage,
        lag=lag,
        verified=verified,
        audited=audited,
        latest=list(_events(visit, max(lag.head - LISTED_EVENTS, 0), lag.head)),
        listed=LISTED_EVENTS,
    )


def verify(visit: Visit) -> View:
    head = visit.form.get("head", "").strip() or None
    return state(visit, verified=visit.ask(verification.verify, head=head))


def audit(visit: Visit) -> View:
    return state(visit, audited=visit.ask(rebuilding.audit_read_models))


def _check_workspace(visit: Visit) -> Refusal | None:
    """Refuse an unknown workspace. If damage hides which ones there are, give that instead."""
    try:
        visit.ask(workspaces.list_workspaces)
        visit.ask(workspaces.get_workspace)
    except DAMAGE as damage:
        return damage
    return None


def _events(visit: Visit, after: int, until: int) -> Iterator[feed.CloudEvent | Unreadable]:
    while after < until:
        try:
            page = visit.ask(feed.list_events, after=after, as_of=until)
        except Unreadable as unreadable:
            yield unreadable
            after = unreadable.position
        else:
            yield from page.events
            after = page.next if page.events else until
