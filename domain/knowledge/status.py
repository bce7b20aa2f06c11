"""The statuses that a page can have, and which one a written status means."""

import re
from operator import itemgetter

from domain.knowledge.page import slug

_PATTERN = ("candidate", "recommended", "standard", "deprecated")
STATUSES = {
    "decision": ("proposed", "accepted", "superseded", "rejected"),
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
UNSETTLED = frozenset({"proposed", "draft", "candidate", "contested"})

_SYNONYMS = {
    **dict.fromkeys(("superceded", "replaced"), "superseded"),
    **dict.fromkeys(("obsolete", "archived", "retired"), "deprecated"),
    **dict.fromkeys(("completed", "complete"), "done"),
    **dict.fromkeys(("approved", "adopted"), "accepted"),
    "canceled": "cancelled",
    "withdrawn": "retracted",
    "declined": "rejected",
}
_DATED_LINE = re.compile(r"^[^\w\n]{0,8}(\d{4}-\d\d-\d\d)[^\w\n]{0,8}(.*)", re.M)
_STRUCK = re.compile(r"~~[^~]*~~")
_ENDING = re.compile(
    r"(?:^|[,;.:(→>]|\d{4}-\d\d-\d\d)[^\w\n]{0,8}(super[sc]eded|deprecated|rejected|replaced)"
    r"[^\w\n]{0,8}(by\b|on\b|in\b(?! part)|\d|$)",
    re.I | re.M,
)


def status_of(written: str) -> str:
    """The first word decides, as in "Superseded by ADR 7"."""
    word = slug(_deciding_words(written)).partition("-")[0]
    return _SYNONYMS.get(word, word)


def _deciding_words(written: str) -> str:
    """An ending counts even after the word "Accepted", unless a later date accepts it again."""
    said = _STRUCK.sub("", written)
    dated = _DATED_LINE.findall(said)
    if dated and (last := max(reversed(dated), key=itemgetter(0))[1]).lower().startswith("accept"):
        said = last + "\n" + _DATED_LINE.sub("", said)
    ending = _ENDING.search(said)
    return ending[1] if ending else _DATED_LINE.sub(r"\2", said, count=1).strip()
