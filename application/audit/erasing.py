"""Erasing a text, and all that was derived from it."""

from msgspec.structs import replace

from application.audit.erasure_plan import ErasurePlan
from application.audit.erasure_steps import Erasure, carry_out
from application.audit.erasure_targets import Erase
from application.core.context import Context
from application.core.session import reading
from domain.errors import Invalid, NotFound

LISTED = 100


def erase(context: Context, request: Erase) -> Erasure:
    """Erase bodies for good, with their passages, index entries and places in old packs."""
    ways = (request.entity, request.path, request.containing)
    if sum(way is not None for way in ways) != 1 or bool(request.path) != bool(request.repository):
        raise Invalid("Name one of: an entity; a repository with a path; or `containing`.")
    if request.version is not None and request.entity is None:
        raise Invalid("`version` is a revision of an entity. Name the entity, or leave it out.")
    if request.containing and request.containing.isspace():
        raise Invalid("`containing` is only white space, which nearly every text holds.")
    session = reading(context, request)
    plan = ErasurePlan(session, request)
    plan.catch_up(session.position)
    if not (plan.steps or request.containing):
        raise NotFound("text of", request.entity or request.path or "")
    if not plan.steps:
        raise NotFound("text like that in workspace", request.workspace)
    done = carry_out(context, request, plan, dry_run=request.dry_run)
    return replace(done, found_in=tuple(plan.found_in)[:LISTED])
