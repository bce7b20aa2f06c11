"""Recognising a task that only asks for one's own changes to be reviewed."""

import re

REVIEW = "Review my changes"
"""The task of a caller who gives changes and no task."""

_LONGEST = 120
_WORK = r"(?:branch|changes?|diff|edits|work|pr|pull request|mr|merge request)"
_WHICH = r"(?:(?:my|our|the|this|these|current|local|latest|recent|uncommitted|pending|code) )"
_REVIEW = re.compile(
    rf"""(?:(?:please|can|could|would|you)\ )*
         (?:(?:code\ )?review|check|look\ (?:at|over)|go\ over|summari[sz]e
           |(?:do|give\ me)\ a\ (?:code\ )?review\ of)
         \ (?:(?-x:{_WHICH}+{_WORK})|changes|what\ (?:i|we)(?:\ have|\ ve)?\ changed)
         (?:\ (?:on|in|of)\ (?-x:{_WHICH}+{_WORK}))?
         (?:\ (?:please|for\ me|so\ far))*""",
    re.VERBOSE,
)


def is_review(task: str) -> bool:
    """Whether it says that and nothing else, so that its words say nothing about the code."""
    task = task.strip()
    return len(task) <= _LONGEST and bool(
        _REVIEW.fullmatch(" ".join(re.findall(r"\w+", task.lower())))
    )
