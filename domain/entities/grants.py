"""What an agent may do and read. Only configuration counts: no text anywhere changes it."""

from collections.abc import Iterable

from domain.entities.configuration import Grants, ToolPolicy

SEARCH_TOOL = "knowledge_search"
HANDOFF = "handoff"
BEFORE_PUBLISH = "before_publish"
PUBLISHING = ("commit", "draft_pull_request")


def tool_denial(grants: Grants, policy: ToolPolicy, tool: str) -> str | None:
    """Why a tool may not be used, as a code, or None if it may."""
    if tool in policy.denied:
        return "tool_denied_by_policy"
    granted = grants.knowledge_search if tool == SEARCH_TOOL else tool in grants.tools
    return None if granted else "tool_not_granted"


def action_denial(grants: Grants, action: str, at: str, workflow: str | None = None) -> str | None:
    """Whatever is not known to be granted is refused, merging above all."""
    if action == HANDOFF and at != BEFORE_PUBLISH:
        declared = bool(grants.routes) if workflow is None else workflow in grants.routes
        return None if declared else "route_not_declared"
    return None if action in PUBLISHING and grants.commits else "action_not_granted"


def readable(existing: Iterable[str], *narrowings: tuple[str, ...] | None) -> tuple[str, ...]:
    """The collections that every narrowing leaves. None of them can widen another."""
    allowed = set(existing).intersection(*(one for one in narrowings if one is not None))
    return tuple(sorted(allowed))
