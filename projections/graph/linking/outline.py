"""One file's facts, arranged for looking names up."""

from functools import cached_property

from domain.maps.facts import TOP_LEVEL, Facts, Import, PartKind


class Outline:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.names: list[str] = []
        """Each part's qualified name."""
        self.defined: dict[str, int] = {}
        for index, part in enumerate(facts.parts):
            owner = part.receiver if part.parent == TOP_LEVEL else self.names[part.parent]
            self.names.append(name := f"{owner}.{part.name}" if owner else part.name)
            is_constructor = owner.rpartition(".")[2] == part.name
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
            if part.name != self.names[index]:
                members.setdefault(part.name, []).append(index)
        return members

    @cached_property
    def spellings(self) -> dict[tuple[int, str], list[str]]:
        """The names that each part uses, by their last steps."""
        spellings: dict[tuple[int, str], list[str]] = {}
        for one in self.facts.references:
            spellings.setdefault((one.part, one.name.rpartition(".")[2]), []).append(one.name)
        return spellings

    def member(self, part: int, name: str) -> int | None:
        return self.defined.get(f"{self.names[part]}.{name}")
