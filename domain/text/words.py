"""Turning text into search terms. The index and the task go through the same functions."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import chain, groupby

from domain.text import scripts
from domain.text.memo import memoized

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Whoosh's source has escapes that newer Pythons warn about
    from whoosh.lang.porter import stem

LONGEST_TOKEN = 80
PHRASE_WORDS = 4

ENGLISH_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """about also am an and are as at be because been being but by can cannot could did do does
        doesn doing don for from had has have he her here him his how however if in into is isn it
        its just me might more much must my no nor not of on onto or our please she should so some
        such than that the their them then there these they this those though thus to too us ve
        very was we were what when where whether which while who whom why will with won would yet
        you your""",
    )
)
_HINDI = """का की के को में से पर ने लिए है हैं था थी थे हो और या कि जो तो ही भी नहीं यह वह ये वे इस उस
    हम आप मैं क्या कैसे क्यों कब कहाँ कौन सकता सकती सकते"""
_THAI = """การ ความ ที่ ซึ่ง และ หรือ แต่ ของ ใน กับ จาก ด้วย โดย เป็น คือ มี ได้ ให้ จะ ว่า นี้ นั้น ก็ ไม่
    เมื่อ ถ้า เรา อะไร อย่างไร ทำไม"""
STOP_WORDS = ENGLISH_STOP_WORDS.union(_HINDI.split(), _THAI.split())

_TOKEN = re.compile(r"\w+")
_WORD_BOUNDARY = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_+")

_STEMMED_ENDINGS = (*"eilsy", "ant", "ator", "ed", "ent", "er", "ic", "ing", "ion", "ism", "ou")
"""Porter's rules, which are slow, change no word that ends otherwise."""

_BLANKED = bytes(byte if _TOKEN.match(chr(byte)) else ord(" ") for byte in range(256))
_BLANKED_IN_ASCII = _BLANKED[:128] + bytes(range(128, 256))
_BLANKED_IN_LINES = _BLANKED[: ord("\n")] + b"\n" + _BLANKED[ord("\n") + 1 :]


def tokens(text: str) -> list[str]:
    """The runs of letters with their marks, digits and underscores in a text."""
    if text.isascii():  # the same result, several times faster
        return text.encode().translate(_BLANKED).decode().split()
    found: list[str] = []
    for is_ascii, lines in groupby(text.split("\n"), str.isascii):
        run = scripts.composed(" ".join(lines))
        found += tokens(run) if is_ascii else scripts.token_pattern().findall(run)
    return found


def rough_tokens(text: str) -> list[str]:
    """Cut only at ASCII, which is far quicker. `terms_of_rough` gives the terms of each."""
    return text.encode().translate(_BLANKED_IN_ASCII).decode().split()


def tokens_by_line(lines: Sequence[str]) -> list[list[str]]:
    if not (text := "\n".join(lines)).isascii():
        return list(map(tokens, lines))
    return list(map(str.split, text.encode().translate(_BLANKED_IN_LINES).decode().split("\n")))


def placed_tokens(text: str, wanted: Set[str]) -> Iterator[tuple[int, str]]:
    """The place and spelling of each token that has one of these terms, in no order."""
    if not text.isascii():
        for token in scripts.token_pattern().finditer(text):
            if not wanted.isdisjoint(terms_of(token[0])):
                yield token.start(), token[0]
        return
    blanked = f" {text} ".encode().translate(_BLANKED).decode()
    for spelled in set(blanked.split()):
        if not wanted.isdisjoint(terms_of(spelled)):
            at = -1
            while (at := blanked.find(f" {spelled} ", at + 1)) >= 0:
                yield at, spelled


def _words_of(token: str) -> tuple[str, ...]:
    """`parseHTTPDate` gives parse, http, date. Accents go, and text without spaces is divided."""
    if token.isascii():
        return tuple(_split_identifier(token)) if len(token) <= LONGEST_TOKEN else ()
    pieces = (one for one in scripts.pieces(scripts.plain(token)) if len(one) <= LONGEST_TOKEN)
    return tuple(word for piece in pieces for word in _split_identifier(piece))


words_of = memoized(_words_of)


def _split_identifier(token: str) -> list[str]:
    pieces = token.split("_") if token[1:].islower() else _WORD_BOUNDARY.split(token)
    return [word.casefold() for word in pieces if word]


@memoized
def terms_of(token: str) -> tuple[str, ...]:
    """The stem of each word that says something and, for a compound, of the whole as well.

    A soft hyphen may stand within one word or between two, so both readings count.
    """
    if token.isascii() and token.isalpha() and token.islower():  # most are one plain word
        return (_stem(token),) if says_something(token) and len(token) <= LONGEST_TOKEN else ()
    words = _words_of(token)
    whole = ["".join(words)] if len(words) > 1 and all(map(str.isascii, words)) else []
    halves = token.split(scripts.SOFT_HYPHEN) if scripts.SOFT_HYPHEN in token else []
    apart = (word for half in halves for word in words_of(half))
    return tuple(map(_stem, filter(says_something, (*words, *whole, *apart))))


def terms_of_rough(rough: str) -> Sequence[str]:
    return terms_of(rough) if rough.isascii() else terms(rough)


def says_something(word: str) -> bool:
    if word.isdigit():
        return 3 <= len(word) <= 4  # status and error codes
    return word not in STOP_WORDS and (len(word) > 1 or not word.isascii())


def _stem(word: str) -> str:
    return _stemmed(word) if word.endswith(_STEMMED_ENDINGS) and word.isascii() else word


_stemmed: Callable[[str], str] = memoized(stem)


def terms(text: str) -> list[str]:
    return list(chain.from_iterable(map(terms_of, tokens(text))))


def words(text: str) -> list[str]:
    return [word for token in tokens(text) for word in words_of(token)]


def stems(spoken: Iterable[str]) -> list[str]:
    """The terms of words that are already divided."""
    return list(chain.from_iterable(map(terms_of, spoken)))


def phrases(text: str) -> list[str]:
    """Every run of four words: enough to recognize a message whose placeholders are filled in."""
    found = tokens(text.lower())
    return list(map(" ".join, zip(*(found[i:] for i in range(PHRASE_WORDS)), strict=False)))
