"""What a word is outside ASCII: its marks, its spellings, and scripts that have no spaces.

Each library is imported when such text is first met.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, cast

from domain.patterns import lazy

SOFT_HYPHEN = "\xad"

_CJK = "\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
"""Thai and Lao, Burmese, and Khmer."""
_RUN = lazy(f"([{_CJK}]+)|([{_UNSPACED}]+)|([^{_CJK}{_UNSPACED}]+)")
_HAS_UNSPACED = lazy(f"[{_UNSPACED}]")

_INVISIBLE = f"{SOFT_HYPHEN}\u200c\u200d\u2060"
"""These stand within a word, and change only how it is drawn or broken."""
_TOKEN = rf"[\p{{L}}\p{{N}}_][\p{{L}}\p{{N}}\p{{M}}_{_INVISIBLE}]*"
_OPTIONAL = (
    rf"(?V1)[{_INVISIBLE}\N{{ARABIC TATWEEL}}\N{{DEVANAGARI SIGN NUKTA}}"
    r"[\p{M}&&[\p{Inherited}\p{Arabic}\p{Hebrew}\p{Syriac}\p{Cyrillic}]--[\u3099\u309a]]]"
)
"""What people type or leave out at will, such as accents. Elsewhere a mark is part of a letter."""
_COMPOSED = {unicodedata.normalize("NFKD", letter): letter for letter in "\u0e33\u0eb3\u0edc\u0edd"}
"""Letters of Thai and Lao that normalizing takes apart, and that the dictionaries have whole."""


@cache
def _compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    import regex

    return cast(re.Pattern[str], regex.compile(pattern, flags))


class WordPattern:
    r"""A pattern whose `\w` also takes the marks on letters, which that of `re` does not."""

    def __init__(self, pattern: str, flags: int = 0) -> None:
        self._for_ascii = lazy(pattern, flags)
        self._source = pattern, flags

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self._for(text).finditer(text)

    def findall(self, text: str) -> list[Any]:
        return self._for(text).findall(text)

    def _for(self, text: str) -> re.Pattern[str]:
        return self._for_ascii if text.isascii() else _compiled(*self._source)


def token_pattern() -> re.Pattern[str]:
    return _compiled(_TOKEN)


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def folded(text: str) -> str:
    """The form in which one text is looked for within another."""
    return composed(text).casefold().replace("\u200b", "")


def is_unspaced(text: str) -> bool:
    """Whether any of it is in a script whose words only a dictionary can tell apart."""
    return bool(_HAS_UNSPACED.search(text))


def plain(token: str) -> str:
    """One spelling for all the ways to type a token: no accents, ligatures or wide letters."""
    if _is_plain(token):
        return token
    token = composed(_compiled(_OPTIONAL).sub("", unicodedata.normalize("NFKD", token)))
    for apart, letter in _COMPOSED.items():
        token = token.replace(apart, letter)
    return token


def _is_plain(token: str) -> bool:
    """Most words of the alphabets that come before Arabic in Unicode need no work."""
    return token.isalpha() and max(token) < "\u0600" and unicodedata.is_normalized("NFKD", token)


def runs(token: str) -> list[tuple[str, bool]]:
    """The token cut where its script changes, and whether `pieces` divides each run further."""
    return [(cjk or unspaced or other, not other) for cjk, unspaced, other in _RUN.findall(token)]


def pieces(token: str) -> Iterator[str]:
    """CJK text gives each pair of characters, and other text without spaces gives its words."""
    for cjk, unspaced, other in _RUN.findall(token):
        if cjk:
            yield from (cjk[start : start + 2] for start in range(max(len(cjk) - 1, 1)))
        elif unspaced:
            from icu4py.breakers import WordBreaker

            yield from WordBreaker(unspaced, "und")
        else:
            yield other
