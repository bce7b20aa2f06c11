"""The state of the log and its read models."""

from api.console.rendering import View
from api.console.visit import Visit
from application import positions, rebuilding, verification, workspaces


def state(
    visit: Visit,
    verified: verification.Verified | None = None,
    audited: rebuilding.Rebuilt | None = None,
) -> View:
    visit.ask(workspaces.get_workspace)
    return View("log", lag=visit.ask(positions.get_lag), verified=verified, audited=audited)


def verify(visit: Visit) -> View:
    head = visit.form.get("head", "").strip() or None
    return state(visit, verified=visit.ask(verification.verify, head=head))


def audit(visit: Visit) -> View:
    return state(visit, audited=visit.ask(rebuilding.audit_read_models))
