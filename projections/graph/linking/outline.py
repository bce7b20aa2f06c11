"""One file's facts, arranged for looking names up."""

from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import astuple, replace

from domain.maps.clues import Action, Constant, RoutedClass
from domain.maps.facts import ARITY, IMPLIED, TOP_LEVEL, UNKNOWN, Facts, Import, PartKind, Trait

GLOBAL_IMPORTS = "*"
"""The key under which a file is declared if it has imports that hold in its whole project."""


class Symbol(NamedTuple):
    file: int
    part: int


def owners_in(facts: Facts) -> dict[int, int]:
    """The innermost part at each line."""
    return {
        line: index
        for index, part in enumerate(facts.parts)
        for line in range(part.lines[0], part.lines[1] + 1)
    }


class Outline:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.names: list[str] = []
        """Each part's qualified name."""
        self.defined: dict[str, int] = {}
        for index, part in enumerate(facts.parts):
            owner = part.receiver if part.parent == TOP_LEVEL else self.names[part.parent]
            own = f"{part.name}{ARITY}{part.type_parameters}" if part.type_parameters else part.name
            self.names.append(name := f"{owner}.{own}" if owner else own)
            is_constructor = owner.rpartition(".")[2].partition(ARITY)[0] == part.name
            # The last definition wins, as with overloads, but a type never hides a value.
            if part.kind == PartKind.TYPE:
                self.defined.setdefault(name, index)
            elif part.kind != PartKind.PASSAGE and not is_constructor:
                self.defined[name] = index
        self.aliases: dict[str, list[Import]] = {}
        for one in facts.imports:
            self.aliases.setdefault("*" if one.name == "*" else one.alias, []).append(one)
        self.bases: dict[int, list[str]] = {}
        for reference in facts.references:
            if reference.use == "base":
                self.bases.setdefault(reference.part, []).append(reference.name)

    @cached_property
    def members(self) -> dict[str, list[int]]:
        """The parts that belong to something, by their own names."""
        members: dict[str, list[int]] = {}
        for index, part in enumerate(self.facts.parts):
            if part.receiver or part.parent != TOP_LEVEL:
                members.setdefault(part.name, []).append(index)
        return members

    @cached_property
    def spellings(self) -> dict[tuple[int, str], list[str]]:
        """The names that each part uses, by their last steps."""
        spellings: dict[tuple[int, str], list[str]] = {}
        for one in self.facts.references:
            spellings.setdefault((one.part, one.name.rpartition(".")[2]), []).append(one.name)
        return spellings

    @cached_property
    def steps(self) -> set[str]:
        """Every step of every name that the file uses."""
        names = (one.name for one in self.facts.references)
        return {step.partition(ARITY)[0] for name in names for step in name.split(".")}

    @cached_property
    def declared(self) -> dict[str, list[int]]:
        """The parts that other files find without going through a class, by their keys."""
        declared: dict[str, list[int]] = {}
        for index, part in enumerate(self.facts.parts):
            if Trait.EXTENSION in part.traits:
                declared.setdefault(f"{UNKNOWN}.{part.name}", []).append(index)
            is_named = part.kind not in (PartKind.PASSAGE, PartKind.TEST)
            if is_named and (part.parent == TOP_LEVEL or Trait.PROTOTYPE in part.traits):
                declared.setdefault(self.key(index), []).append(index)
        if any(one.is_global for one in self.facts.imports):
            declared[GLOBAL_IMPORTS] = [TOP_LEVEL]
        return declared

    def key(self, index: int) -> str:
        """A part's name, after its class's if it has one: all that an out-of-line method tells."""
        part = self.facts.parts[index]
        is_extension = Trait.EXTENSION in part.traits
        return part.name if is_extension else ".".join(self.names[index].split(".")[-2:])

    def scope_at(self, part: int, line: int) -> tuple[int, bool, str]:
        """The same for any two places where every name means the same."""
        namespace = self.namespace_at(line) if self.facts.namespaces else ""
        if part in self._scopes:
            return part, False, namespace
        return self.facts.parts[part].parent, True, namespace

    @cached_property
    def _scopes(self) -> set[int]:
        """The parts that give some name a meaning of their own."""
        parts = self.facts.parts
        kinds = (PartKind.CLASS, PartKind.TYPE)
        typed = (index for index, one in enumerate(parts) if one.receiver or one.kind in kinds)
        return {TOP_LEVEL, *typed, *(one.parent for one in parts)}

    def namespace_at(self, line: int) -> str:
        """The full name of the namespace that a line is in. Line 0 stands for the whole file."""
        starts, names = self._namespaces
        return names[bisect_right(starts, line) - 1 if line else min(1, len(names) - 1)]

    @cached_property
    def _namespaces(self) -> tuple[list[int], list[str]]:
        """Each line at which the namespace changes, and what it becomes."""
        package = next((one.module for one in self.facts.imports if one.line == IMPLIED), "")
        changes, around = [(0, package)], [(2**31, package)]
        for name, (first, last) in [*map(astuple, self.facts.namespaces), ("", (2**31, 0))]:
            while around[-1][0] < first:
                changes.append((around.pop()[0] + 1, around[-1][1]))
            if last:
                around.append((min(last, around[-1][0]), f"{around[-1][1]}.{name}".strip(".")))
                changes.append((first, around[-1][1]))
        return [line for line, _ in changes], [name for _, name in changes]

    def interface(self) -> object:
        """All that the links of other files can depend on. Most edits leave it as it was."""
        facts, namespace_at = self.facts, self.namespace_at
        inherited = [one for one in facts.clues if isinstance(one, Action | Constant | RoutedClass)]
        owners = owners_in(facts) if inherited else {}
        lines = [0, *(one.lines[0] for one in facts.parts), *(one.line for one in facts.imports)]
        unplaced = {"lines": (0, 0), "signature": (0, 0), "summary": "", "comment_lines": 0}
        return (
            facts.language,
            [replace(one, **unplaced) for one in facts.parts],
            [replace(one, line=int(one.line != IMPLIED)) for one in facts.imports],
            self.bases,
            [(owners.get(one.line), replace(one, line=0)) for one in inherited],
            list(map(namespace_at, lines)),
        )

    def member(self, part: int, name: str) -> int | None:
        return self.defined.get(f"{self.names[part]}.{name}")
