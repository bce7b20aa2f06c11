"""The state of the log and its read models."""

from api.console.rendering import View
from api.console.visit import Visit
from application import feed, positions, rebuilding, verification, workspaces

LISTED_EVENTS = 25


def state(
    visit: Visit,
    verified: verification.Verified | None = None,
    audited: rebuilding.Rebuilt | None = None,
) -> View:
    visit.ask(workspaces.get_workspace)
    lag = visit.ask(positions.get_lag)
    latest = visit.ask(feed.list_events, after=max(lag.head - LISTED_EVENTS, 0)).events
    return View(
        "log", lag=lag, verified=verified, audited=audited, latest=latest, listed=LISTED_EVENTS
    )


def verify(visit: Visit) -> View:
    head = visit.form.get("head", "").strip() or None
    return state(visit, verified=visit.ask(verification.verify, head=head))


def audit(visit: Visit) -> View:
    return state(visit, audited=visit.ask(rebuilding.audit_read_models))
