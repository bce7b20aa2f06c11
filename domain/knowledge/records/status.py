"""The statuses that a page can have."""

_PATTERN = ("candidate", "recommended", "standard", "deprecated")
STATUSES = {
    "decision": ("proposed", "accepted", "deferred", "superseded", "rejected"),
    "pattern": _PATTERN,
    "anti-pattern": _PATTERN,
    "claim": ("proposed", "supported", "contested", "superseded", "retracted"),
    "commitment": ("open", "done", "cancelled", "superseded"),
    "question": ("proposed", "open", "answered", "superseded", "rejected"),
    "concept": (),
    "skill": (),
    "experience-event": (),
}
"""The types of page that can govern a task, each with the statuses that are its own."""
COMMON_STATUSES = ("draft", "stable", "deprecated", "expired")

ENDED = frozenset({"superseded", "retracted", "rejected", "deprecated", "expired", "cancelled"})
"""A page with one of these is withdrawn."""
NEVER_IN_FORCE = frozenset({"rejected", "retracted", "cancelled"})
UNSETTLED = frozenset({"proposed", "draft", "deferred", "candidate", "contested"})
