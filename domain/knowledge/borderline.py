"""A second opinion on the pages just past a manifest's cut."""

from collections.abc import Sequence

from domain.knowledge.shortlist import Shortlist, Verdict

MOST_JUDGED = 5
MOST_PROMOTED = 2
LEAST_PROBABILITY = 0.5
NO_ANSWER = "no answer"


def borderline(pages: Shortlist) -> list[Verdict]:
    """Only those of the tier in which the cut fell, so that precedence is never overturned."""
    last = pages.selected[-1:] or pages.beyond[:1]
    return [one for one in pages.beyond[:MOST_JUDGED] if one.tier == last[0].tier]


def reconsidered(pages: Shortlist, probabilities: Sequence[float | None]) -> Shortlist:
    """Each borderline page has its probability, or None if the model gave none."""
    likely = {at: p for at, p in enumerate(probabilities) if p and p >= LEAST_PROBABILITY}
    promoted = sorted(likely, key=lambda at: -likely[at])[:MOST_PROMOTED]
    selected, beyond = list(pages.selected), []
    for at, (one, p) in enumerate(zip(pages.beyond, probabilities, strict=False)):
        if at in promoted:
            selected.append(one._replace(reason=f"judged-relevant (judged p={p:.2f})"))
        else:
            judgment = NO_ANSWER if p is None else f"p={p:.2f}"
            beyond.append(one._replace(reason=f"{one.reason} (judged: {judgment}, not promoted)"))
    return Shortlist(selected, beyond + pages.beyond[len(probabilities) :], pages.excluded)
