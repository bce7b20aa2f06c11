"""What sort of turn a prompt is, from its words alone."""

import re

from domain.packs.task import read_task
from domain.packs.weights import SURE_MENTION
from domain.patterns import lazy
from domain.sessions.events import TurnKind
from domain.text import words
from domain.text.paths import Purpose

_CHATTER = frozenset(
    words.tokens(
        """ll re ok okay yes yep yeah yup nope sure fine good great nice perfect cool awesome
        excellent lovely thanks thank thx ty cheers hi hello hey bye morning sorry oh ah hmm wow
        looks look sounds seems right correct works worked working lgtm agreed agree makes sense go
        ahead continue proceed carry keep going next resume try again retry done stop wait hold
        never mind nevermind undo revert back let lets now all both everything one option first
        second last way up out lot well really today commit push ship merge changes change pr open
        create fix apply implement plan"""
    )
)
"""A prompt of only these and stop words acknowledges, or asks for a chore. It names no subject."""
_RUNNING = lazy(r"\b(?:re-?)?run (?:all )?(?:the )?(?:tests?|linter|build|checks|it|them)\b", re.I)
_REFERS_BACK = lazy(
    r"""\b(?:it|them|there|the\ same|as\ well)\b(?!\ (?:is|are|was|should|seems?)\b)
      | \b(?:that|this|those|these)\b
        (?=\W*$|[,.;?!]|\ (?:and|or|too|in|to|for|with|so|into|work|break|one|change|fix|function
                            |method|class|code|file|case|test|endpoint|logic|behaviou?r)s?\b)
      | ^\W*(?:(?:and|now|ok|okay|great|thanks|good)\W+)*(?:also|and|what\ about|same)\b
      | \b(?:add|write|update)\ (?:an?\ |the\ |some\ )?(?:\w+\ )?(?:tests?|docs)\W*$
      | \btoo\W*$""",
    re.VERBOSE | re.IGNORECASE,
)
_SOUGHT = {
    Purpose.TEST: {"test", "tests", "spec", "specs"},
    Purpose.PROSE: {"docs", "document", "documentation", "readme", "changelog", "manual"},
}
_OWN_SUBJECT_WORDS = 7
"""A prompt with more words of substance says enough by itself, whatever its pronouns mean."""
_LONGEST_CHARACTERS = 300


def kind_of(prompt: str) -> TurnKind:
    if len(prompt) > _LONGEST_CHARACTERS:
        return "task"
    spoken = words.words(_RUNNING.sub("", prompt))
    said = [one for one in spoken if words.says_something(one) and one not in _CHATTER]
    if not said:
        return "small_talk"
    if len(said) > _OWN_SUBJECT_WORDS or not _REFERS_BACK.search(prompt):
        return "task"
    names_code = max(read_task(prompt, "").names.values(), default=0) >= SURE_MENTION
    return "task" if names_code else "follow_up"


def sought_by(follow_up: str) -> Purpose | None:
    """What a follow-up wants to add to, if that is the tests or the documentation."""
    said = set(words.words(follow_up))
    return next((purpose for purpose, names in _SOUGHT.items() if said & names), None)
