"""What one file uses: the symbols that its names mean, and the files that it imports."""

from collections.abc import Hashable, Iterator
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import astuple

from domain.maps.facts import ARITY, IMPLIED, TOP_LEVEL, Part, PartKind, Reference, Trait
from projections.graph.linking.declarations import Meaning
from projections.graph.linking.files import Module
from projections.graph.linking.names import Names
from projections.graph.linking.outline import Symbol
from projections.graph.linking.resolver import Resolver


class Use(NamedTuple):
    part: int
    line: int
    target: Symbol | str
    """The last step of a name that could not be followed, if it is worth a guess."""
    is_sure: bool = False


class _Sense(NamedTuple):
    """What a name means in one scope, whichever part uses it there."""

    targets: list[tuple[Symbol | str, bool]]
    named_files: list[int]
    """Where no import names a file: those that the whole file depends on by writing the name."""


def uses_in(names: Names, file: int) -> Iterator[Use]:
    outline, resolver = names.outline(file), names.resolver(file)
    senses: dict[Hashable, _Sense] = {}
    used: dict[int, int] = {}
    named: dict[int, int] = {}
    for reference in sorted(outline.facts.references, key=attrgetter("line")):
        part, line = reference.part, reference.line
        key = outline.scope_at(part, line), reference.name, reference.use
        if (sense := senses.get(key)) is None:
            sense = senses[key] = _sense(names, file, reference)
            for target, _ in sense.targets:
                if isinstance(target, Symbol):
                    used.setdefault(target.file, line)
            for other in sense.named_files:
                named.setdefault(other, line)
        for target, is_sure in sense.targets:
            yield Use(part, line, target, is_sure)
    for other, line in (*named.items(), *_imported(names, file, used)):
        yield Use(TOP_LEVEL, line, Symbol(other, TOP_LEVEL), is_sure=True)
    for index, one in enumerate(outline.facts.parts if resolver.has_includes else ()):
        if one.kind == PartKind.FUNCTION and Trait.PROTOTYPE not in one.traits:
            for prototype in names.declarations.prototypes(Symbol(file, index)):
                yield Use(index, one.lines[0], prototype, is_sure=True)


def is_guessable(part: Part, resolver: Resolver) -> bool:
    """Whether a name that could not be followed may mean this part."""
    is_hidden = Trait.PRIVATE in part.traits and part.parent == TOP_LEVEL
    if is_hidden or Trait.PROTOTYPE in part.traits:
        return False
    if part.kind == PartKind.FUNCTION and (part.receiver or part.parent != TOP_LEVEL):
        return True
    return resolver.matches_by_name and part.kind not in (PartKind.PASSAGE, PartKind.TEST)


def _sense(names: Names, file: int, reference: Reference) -> _Sense:
    resolver, (scope, written, use, line) = names.resolver(file), astuple(reference)
    if use == "base" and scope != TOP_LEVEL:
        scope = names.part(Symbol(file, scope)).parent  # a member cannot be its class's base
    target, is_whole, head = names.follow(Symbol(file, scope), written, line, is_type=use == "type")
    is_member = not is_whole and use == "call"
    meant, extensions, named = _definitions(names, file, target), [], []
    if resolver.platform and not resolver.has_includes:
        extensions = _extensions(names, file, reference, target) if is_member else []
        named = (meant if head == target else _definitions(names, file, head)) + extensions
    sense = _Sense([*meant, *extensions], [one.file for one, is_sure in named if is_sure])
    is_loose = resolver.matches_by_name or (resolver.has_implied_self and use == "call")
    is_unknown = (is_member and not isinstance(target, Module)) or (is_loose and target is None)
    if is_unknown and not any(is_sure for _, is_sure in extensions):
        name = written.rpartition(".")[2]
        sense.targets.append((name.partition(ARITY)[0] or name, False))
    return sense


def _definitions(names: Names, file: int, found: Symbol | Module | None) -> list[Meaning]:
    if not isinstance(found, Symbol):
        return []
    may_have_rivals = names.resolver(file).platform
    return names.declarations.meant(file, found) if may_have_rivals else [(found, True)]


def _extensions(
    names: Names, file: int, call: Reference, owner: Symbol | Module | None
) -> list[Meaning]:
    """What a method that was not found may be. `owner` is as far as its name could be followed."""
    *_, receiver, name = ["", *call.name.split(".")]
    outline = names.outline(file)

    def fits(extension: Symbol) -> bool:
        """Whether the file shows a value of the extended type, and that has no such method."""
        extended = names.ancestry(extension)[1:]
        ancestry = names.ancestry(owner) if isinstance(owner, Symbol) else []
        is_evident = not extended or name in outline.aliases or extended[0] in ancestry
        is_likely = is_evident or names.part(extended[0]).name in outline.steps
        return is_likely and not names.member(extension, name)

    meant = _definitions(names, file, names.namespaces.extension(file, call.line, name, receiver))
    return [(one, is_sure and fits(one)) for one, is_sure in meant]


def _imported(names: Names, file: int, first_uses: dict[int, int]) -> Iterator[tuple[int, int]]:
    """Each file that this one imports, with the line that shows it."""
    resolver = names.resolver(file)
    for one in () if resolver.imports_only_name else names.outline(file).facts.imports:
        files = names.imported_files(file, one)
        if resolver.has_packages:
            # Of a package's files, those that are used. If it is loaded anyway, at least the first.
            files = tuple(filter(first_uses.__contains__, files)) or files[: one.line != IMPLIED]
        yield from ((other, one.line or first_uses[other]) for other in files)
