"""Whether a pack matches a prompt well enough to be shown without being asked for.

Most of a conversation is not about code, and in a large repository any word is in some text.
"""

from collections.abc import Sequence

from domain.knowledge.relevance import telling_terms
from domain.packs import weights as w
from domain.packs.candidate import Candidate

LEADING_ITEMS = 3

_POINTING = frozenset({*w.EXACT, w.PATH_IN_TITLE, w.FILE_GIVEN, w.QUALIFIED})
"""The exact signals, and those that only add weight to one of them."""
_EVIDENCE = {one.name: one for one in vars(w).values() if isinstance(one, w.Signal) and one.reason}
"""Every signal but the priors, by name."""


def is_strong(items: Sequence[Candidate], prompt: str, *, is_reranked: bool) -> bool:
    """Whether the prompt points at a leading item, or has the words of its path and name.

    Where a model chose the leading items, their signals are not why they lead, and do not count.
    """
    terms = set(telling_terms(prompt))
    enough = min(2, len(terms) or 1)
    return any(
        (not is_reranked and (is_pointed_at(item) or _leads(item)))
        or len(terms.intersection(telling_terms(f"{item.path} {item.name}"))) >= enough
        for item in items[:LEADING_ITEMS]
    )


def _leads(item: Candidate) -> bool:
    """Whether it is there for the kind of task, as a branch's changes are for a review."""
    return any(one.name in item.signals for one in w.LEADING)


def is_pointed_at(item: Candidate) -> bool:
    """Whether an exact signal leaves no doubt of it, or is the largest part of its evidence."""
    shares = {_EVIDENCE[name]: share for name, share in item.signals.items() if name in _EVIDENCE}
    is_sure = any(shares.get(one, 0) >= round(one.weight * w.SURE_MENTION, 3) for one in w.EXACT)
    return is_sure or max(shares, key=shares.__getitem__, default=None) in _POINTING
