"""Whether a symbol is public by its language's convention."""

import re
from collections.abc import Callable, Sequence

from domain.maps.facts import Part

_LANGUAGES_WITH_A_KEYWORD = ("csharp", "java", "javascript", "rust")
_KEYWORD = re.compile(r"\b(exports?|pub|public)\b")


def is_declared_public(language: str, part: Part, read_lines: Callable[[], Sequence[str]]) -> bool:
    """By a keyword in its signature, by a capital in Go, and elsewhere by no leading underscore.

    `read_lines` gives the text of the symbol's file, and is called only if that is needed.
    """
    if language in _LANGUAGES_WITH_A_KEYWORD:
        first, last = part.signature
        return any(map(_KEYWORD.search, read_lines()[first - 1 : last]))
    if language == "go":
        return part.name[:1].isupper()
    return not part.name.startswith("_")
