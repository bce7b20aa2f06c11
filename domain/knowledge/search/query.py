"""The query language: words, "phrases", AND, OR, NOT and brackets."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

from domain.patterns import lazy
from domain.text import scripts, words
from domain.text.memo import memoized

DEEPEST = 32

_OPERATOR = lazy(r'"|\b(AND|OR|NOT)\b')
_DANGLING = lazy(r"(^|\(|\b(AND|OR|NOT)\b)\s*(AND\b|OR\b|\)|$)")
_QUOTED = lazy(r'"[^"]*"')
_ASKS_ORIGIN = lazy(
    r"\b(c[oa]mes? from|origin(s|ated?)?|provenance|lineage|history of|why (did|do|was|were)"
    r"|(who|where|when)\b.{0,80}\b(decided?|discuss(ed)?|agreed?|validated?))\b",
    re.IGNORECASE,
)


class Phrase(NamedTuple):
    """Words that stand together. One word as typed, such as `foo-bar`, can be several."""

    text: str

    @property
    def can_be_inside_a_term(self) -> bool:
        """The index has Chinese and Japanese in pairs, and a Thai compound as one word."""
        return scripts.is_unspaced(self.text) or (len(self.text) == 1 and not self.text.isascii())


class Not(NamedTuple):
    clause: "Clause"


class All(NamedTuple):
    clauses: tuple["Clause", ...]


class AnyOf(NamedTuple):
    clauses: tuple["Clause", ...]


Clause = Phrase | Not | All | AnyOf


@dataclass(frozen=True)
class Parsed:
    sought: str
    """The words that rank a result, which are all but those under NOT."""
    condition: Clause | None
    """What a result must meet. With none, any of the words will do."""

    @cached_property
    def terms(self) -> list[str]:
        """The index has Chinese and Japanese in pairs, so one character is no term."""
        return words.terms(self.sought) if len(self.literal) > 1 else []

    @property
    def literal(self) -> str:
        return self.sought.strip(' "')

    @cached_property
    def literals(self) -> list[str]:
        """What is sought as that very text, since the index may have no term for it."""
        if not self.terms:
            return [self.literal] * bool(self.literal)
        return sorted(set(filter(scripts.is_unspaced, words.tokens(self.sought))))

    def admits(self, text: str) -> bool:
        """Whether a text meets the condition. Words are compared by their stems."""
        if self.condition is None:
            return True
        readings = {text, text.replace(scripts.SOFT_HYPHEN, " ")}
        return _holds(self.condition, "".join(map(_spaced, readings)), scripts.folded(text))


def parse(query: str) -> Parsed:
    """Whatever is not well formed is plain words."""
    query = re.sub("[“”„]", '"', scripts.composed(query).replace(scripts.SOFT_HYPHEN, ""))
    if _OPERATOR.search(query) and _is_well_formed(query):
        with suppress(RecursionError, IndexError):  # Whoosh trips over `NOT NOT`
            if condition := _clause(_parser().parse(query, normalize=False)):
                return Parsed(" ".join(_sought(condition)), condition)
    return Parsed(query, None)


def asks_origin(query: str) -> bool:
    return bool(_ASKS_ORIGIN.search(query))


def _holds(clause: Clause, spaced: str, folded: str) -> bool:
    match clause:
        case Phrase(text):
            is_inside = clause.can_be_inside_a_term and scripts.folded(text) in folded
            return is_inside or _spaced(text) in spaced
        case Not(inner):
            return not _holds(inner, spaced, folded)
        case All(clauses):
            return all(_holds(one, spaced, folded) for one in clauses)
        case AnyOf(clauses):
            return any(_holds(one, spaced, folded) for one in clauses)


def _spaced(text: str) -> str:
    return f" {' '.join(filter(None, map(_stems, words.tokens(text))))} "


@memoized
def _stems(token: str) -> str:
    """Stop words and single letters have no term, and stand for themselves."""
    return " ".join(next(iter(words.terms_of(word)), word) for word in words.words_of(token))


def _is_well_formed(query: str) -> bool:
    bare, depth = _QUOTED.sub("phrase", query).replace("()", ""), 0
    for bracket in re.findall("[()]", bare):
        depth += 1 if bracket == "(" else -1
        if not 0 <= depth <= DEEPEST:
            return False
    return depth == 0 and '"' not in bare and not _DANGLING.search(bare)


@cache
def _parser() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Whoosh's source has escapes that newer Pythons warn about
        from whoosh import qparser

    operators = qparser.OperatorsPlugin(AndNot=None, AndMaybe=None, Require=None)
    plugins = [qparser.WhitespacePlugin(), qparser.PhrasePlugin(), qparser.GroupPlugin(), operators]
    return qparser.QueryParser("text", None, plugins, group=qparser.DisMaxGroup)


def _clause(node: Any) -> Clause | None:
    """Whoosh's query as a clause, without the parts that have no words."""
    kind = type(node).__name__
    if kind in ("Term", "Phrase"):
        text = node.text if kind == "Term" else " ".join(node.words)
        return Phrase(text) if words.words(text) else None
    clauses = [one for one in map(_clause, node.children()) if one is not None]
    if not clauses:
        return None
    if kind == "Not":
        return Not(clauses[0])
    if kind == "Or":
        return AnyOf(tuple(clauses))
    # Side by side, words are alternatives, but `a NOT b` still means without b.
    refused = [one for one in clauses if isinstance(one, Not)]
    wanted = tuple(one for one in clauses if not isinstance(one, Not))
    if kind == "And" or not wanted:
        return All(tuple(clauses))
    return All((AnyOf(wanted), *refused)) if refused else AnyOf(wanted)


def _sought(clause: Clause, wanted: bool = True) -> Iterator[str]:
    if isinstance(clause, Phrase):
        yield from [clause.text] * wanted
    elif isinstance(clause, Not):
        yield from _sought(clause.clause, not wanted)
    else:
        for inner in clause.clauses:
            yield from _sought(inner, wanted)
