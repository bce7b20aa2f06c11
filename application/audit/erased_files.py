"""Telling whether what Satchel put together from many files has anything of an erased one."""

from collections.abc import Set

from domain.maps.clues import (
    Access,
    Constant,
    Container,
    Mount,
    Outside,
    Prefix,
    Route,
    Service,
    Table,
)
from domain.maps.facts import Facts
from domain.packs.candidate import Candidate
from domain.text import words
from domain.text.paths import name_of
from projections.packs.generated_docs import OWN_WORDS, TITLES

_PURPOSE, _SYMBOLS, _ENDPOINTS, _DATA, _DEPENDENCIES, _TESTS = TITLES


class ErasedFiles:
    """Generated text does not say where a word is from. This keeps those that could be theirs."""

    def __init__(self) -> None:
        self._prose: set[str] = set()
        self._symbols: set[str] = set()
        self._routes: set[str] = set()
        self._names: set[str] = set()
        """The words of tables, services and outside systems."""

    def add(self, text: str, facts: Facts) -> None:
        self._prose.update(_words(text))
        self._symbols.update(map(facts.qualified_name, range(len(facts.parts))))
        for clue in facts.clues:
            match clue:
                case Route(path=it) | Mount(prefix=it) | Prefix(prefix=it) | Constant(value=it):
                    self._routes.update(_words(it))
                case Table(name=it) | Access(table=it) | Outside(name=it) | Container(system=it):
                    self._names.update(_words(it) - OWN_WORDS)
                case Service(name=it, summary=summary):
                    self._names.update(_words(it))
                    self._prose.update(_words(summary))

    def are_named_in(self, one: Candidate, paths: Set[str]) -> bool:
        """`paths` are those of the erased files in the candidate's version."""
        match one.kind:
            case "edge":  # its name is those of both ends, and closes with its target's path
                ends, _, path = one.name.rpartition(" in ")
                return path in paths or self._has_route(ends.partition(" handles ")[2])
            case "endpoint":
                return self._has_route(one.name)
            case "service" | "data-entity" | "outside-system":
                return self._has_name(one.name)
            case "doc":
                return self._has_name(one.name.partition(" of service ")[2])
        return False

    def are_quoted_in(self, doc: Candidate, section: str, paths: Set[str]) -> bool:
        title, entries = doc.name.partition(" of ")[0], section.replace("- ", "", 1).split("\n- ")
        if title == _PURPOSE:
            return _words(section) <= self._prose
        if title == _SYMBOLS:
            files = {f"{name_of(path)})" for path in paths}
            named = (entry.partition(" (") for entry in entries)
            return any(symbol in self._symbols and file in files for symbol, _, file in named)
        if title == _TESTS:
            return not paths.isdisjoint(entries)
        return self._has_route(section) if title == _ENDPOINTS else self._has_name(section)

    def _has_route(self, text: str) -> bool:
        """A route's path may be joined from the prefixes and constants of other files."""
        return not self._routes.isdisjoint(_words(text))

    def _has_name(self, text: str) -> bool:
        return not self._names.isdisjoint(_words(text))


def _words(text: str) -> set[str]:
    return set(words.tokens(text.lower()))
