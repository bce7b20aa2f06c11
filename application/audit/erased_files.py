"""Whether a component or a generated section, made from many files, draws on an erased one."""

from collections import defaultdict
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
from domain.packs.block import one_line
from domain.packs.candidate import Candidate, cite_section, section_number
from domain.packs.corpus import Shape
from domain.text import words
from domain.text.paths import name_of
from projections.graph.components.component import Component
from projections.packs.generated_docs import OWN_WORDS, TITLES

_PURPOSE, _SYMBOLS, _ENDPOINTS, _DATA, _DEPENDENCIES, _TESTS = range(1, len(TITLES) + 1)


class ErasedFiles:
    """Generated text does not record its sources, so this keeps what the files could add to it."""

    def __init__(self) -> None:
        self._prose: set[str] = set()
        self._symbols: defaultdict[str, set[str]] = defaultdict(set)
        """The qualified names in each file, by its path."""
        self._routes: set[str] = set()
        self._names: set[str] = set()
        """The words of tables, services and outside systems."""
        self._service_keys: set[str] = set()

    def add(self, path: str, text: str, facts: Facts) -> None:
        self._prose.update(_words(text))
        self._symbols[path].update(map(facts.qualified_name, range(len(facts.parts))))
        for clue in facts.clues:
            match clue:
                case Route(path=it) | Mount(prefix=it) | Prefix(prefix=it) | Constant(value=it):
                    self._routes.update(_words(it))
                case Table(name=it) | Access(table=it) | Outside(name=it) | Container(system=it):
                    self._names.update(_words(it) - OWN_WORDS)
                case Service():
                    self._add_service(clue)

    def are_named_in(self, one: Candidate) -> bool:
        """Whether a component's name, or that of a section's service, could come from the files."""
        match one.kind:
            case "endpoint":
                return self._has_route(one.name)
            case "service" | "data-entity" | "outside-system":
                return self._has_name(one.name)
            case "doc":
                number = section_number(one.citation)
                cited = (cite_section(one.repository, key, number) for key in self._service_keys)
                return one.citation in cited
        return False

    def are_quoted_in(self, doc: Candidate, section: str, paths: Set[str]) -> bool:
        """`paths` are those of the erased files in the version that the section describes."""
        number = section_number(doc.citation)
        if number == _PURPOSE:
            return _words(section) <= self._prose
        if number == _SYMBOLS:
            entries = {f"{one} ({name_of(path)})" for path in paths for one in self._symbols[path]}
            return _lists_any(section, entries)
        if number == _TESTS:
            return _lists_any(section, paths)
        return self._has_route(section) if number == _ENDPOINTS else self._has_name(section)

    def _add_service(self, service: Service) -> None:
        self._names.update(_words(service.name))
        self._prose.update(_words(service.summary))
        # The second is its name in a map where another service has taken the first.
        for name in (service.name, f"{service.name} ({service.folder})"):
            self._service_keys.add(Component(Shape.SERVICE, name).key)

    def _has_route(self, text: str) -> bool:
        """A route's path may be joined from the prefixes and constants of other files."""
        return not self._routes.isdisjoint(_words(text))

    def _has_name(self, text: str) -> bool:
        return not self._names.isdisjoint(_words(text))


def _lists_any(section: str, entries: Set[str]) -> bool:
    return not {f"- {one_line(entry)}" for entry in entries}.isdisjoint(section.split("\n"))


def _words(text: str) -> set[str]:
    return set(words.tokens(text.lower()))
