"""What the phrasing of a task says: that it is a name, a request, or in another language."""

import re

from domain.patterns import lazy
from domain.text.words import STOP_WORDS

_BARE_NAME = lazy(r"[\s`'\"$]*+(\w++)(?:\(\))?[\s`'\"?]*+")
_LOOKS_LIKE_NAME = lazy(r"[^_]_|[a-z\d][A-Z]|^[A-Z]{4,}$")
_WHERE_SET = lazy(
    r"""where\ (?:is|are|does|do)\ (?:the\ |an?\ )?`?(\w+(?:\ \w+){0,2}?)`?\ (?:gets?\ )?
        (?:set|assigned|computed|calculated|derived|generated|come\ from)\W*""",
    re.VERBOSE | re.IGNORECASE,
)
_WHO_CALLS = lazy(
    r"""(?:(?:who|what)\ (?:calls|uses|invokes)|where\ is(?=.*\ called\b)
          |(?:(?:find|list|show)\ )?(?:all\ )?(?:the\ )?callers\ of)
        \ `?([\w.]*\w)(?:\(\))?`?(?:\ called(?:\ from)?)?\W*""",
    re.VERBOSE | re.IGNORECASE,
)
_FLAG = lazy(r"(?<!\S)[`'\"]?--[a-z]")
_OF_FLAGS = "cli option flag args"
"""A flag that is not there yet belongs with the others, and these words find them."""
_NOT_ENGLISH = lazy(
    r"""(?<!\S)(?:el|la|los|las|del|una|que|por|con|para|cuando|como|está|al|se|uma|não|quando|em
      |le|les|des|du|une|est|pas|dans|pour|avec|sur|ne|der|die|das|und|ist|nicht|wenn|ein|eine|wird
      |bei|beim|mit|von|wie|il|di|che|della|gli|het|een|niet|van|wordt|yang|tidak|dan|bir|nie)
      (?=\s+\w)""",
    re.VERBOSE | re.IGNORECASE,
)
_QUESTION = lazy(r"\W*(?:how|where|what|which|who|explain|find|show)\b", re.IGNORECASE)
_REQUEST = lazy(
    r"""^\W*(?:add|allow|change|drop|implement|improve|make|move|remove|rename|replace|support
            |update|use|feat|feature|refactor)\b
      | n['’]t\b
      | \b(?:is|are|was|has|does|not|no|never|cannot|should|must|keeps?|still|after|instead|fix|bug
            |fails?|crash(?:es)?|breaks?|broken|wrong(?:ly)?|incorrect(?:ly)?|missing|ignores)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_FEW_WORDS = 8


def bare_name(text: str) -> str:
    """The name in code that is all that the text says, if it is."""
    match = _BARE_NAME.fullmatch(text)
    return match[1] if match and _LOOKS_LIKE_NAME.search(match[1]) else ""


def sought_value(text: str) -> str:
    """What the text asks the origin of: `session_id`, in "Where is the session id computed?"."""
    match = _WHERE_SET.fullmatch(text.strip())
    name = match[1].replace(" ", "_") if match else ""
    return name if _LOOKS_LIKE_NAME.search(name) else ""


def called_name(text: str) -> str:
    """The name whose callers are all that the text asks for, if they are."""
    match = _WHO_CALLS.fullmatch(text.strip())
    is_topic = match and match[1].isalpha() and match[1].islower() and "call" not in text.lower()
    return match[1] if match and not is_topic and match[1].lower() not in STOP_WORDS else ""


def is_request(title: str) -> bool:
    """Whether it reports a fault or asks for a change, as a question or a bare topic does not."""
    return bool(_REQUEST.search(title)) and not _QUESTION.match(title)


def is_foreign(title: str) -> bool:
    """Whether it is in another language that is written in the same letters as English."""
    return len(set(_NOT_ENGLISH.findall(title))) > 1


def reworded(title: str, description: str) -> tuple[str, str]:
    """Without the words that could only match by accident, and with those that were implied."""
    if is_foreign(title):
        return _NOT_ENGLISH.sub("", title), _NOT_ENGLISH.sub("", description)
    is_brief = len(f"{title} {description}".split(maxsplit=_FEW_WORDS)) <= _FEW_WORDS
    return f"{title} {_OF_FLAGS}" if is_brief and _FLAG.search(title) else title, description
