"""What one file uses: the symbols that its names mean, and the files that it imports."""

from collections.abc import Iterator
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


def uses_in(names: Names, file: int) -> Iterator[Use]:
    facts, resolver = names.outline(file).facts, names.resolver(file)
    first_uses: dict[int, int] = {}
    for reference in facts.references:
        for use in _meanings(names, file, reference):
            if isinstance(use.target, Symbol):
                other = use.target.file
                first_uses[other] = min(use.line, first_uses.get(other, use.line))
            yield use
    for line, other in _loaded(names, file, first_uses):
        yield Use(TOP_LEVEL, line, Symbol(other, TOP_LEVEL), is_sure=True)
    for index, part in enumerate(facts.parts if resolver.has_includes else ()):
        if part.kind == PartKind.FUNCTION and Trait.PROTOTYPE not in part.traits:
            for prototype in names.declarations.prototypes(Symbol(file, index)):
                yield Use(index, part.lines[0], prototype, is_sure=True)


def is_guessable(part: Part, resolver: Resolver) -> bool:
    """Whether a name that could not be followed may mean this part."""
    if Trait.PROTOTYPE in part.traits or (
        Trait.PRIVATE in part.traits and part.parent == TOP_LEVEL
    ):
        return False
    if part.kind == PartKind.FUNCTION and (part.receiver or part.parent != TOP_LEVEL):
        return True
    return resolver.matches_by_name and part.kind not in (PartKind.PASSAGE, PartKind.TEST)


def _meanings(names: Names, file: int, reference: Reference) -> Iterator[Use]:
    resolver, (part, written, use, line) = names.resolver(file), astuple(reference)
    scope = part
    if use == "base" and part != TOP_LEVEL:
        scope = names.outline(file).facts.parts[part].parent  # a member cannot be its class's base
    target, is_whole, head = names.follow(Symbol(file, scope), written, line, is_type=use == "type")
    is_member = not is_whole and use == "call"
    extensions = (
        _extensions(names, file, reference, target) if is_member and resolver.platform else []
    )
    meant = _definitions(names, file, target)
    yield from (Use(part, line, *one) for one in meant + extensions)
    if resolver.platform and not resolver.has_includes:
        # No import names a file, so a file depends on those whose declarations it names.
        named = (meant if head == target else _definitions(names, file, head)) + extensions
        yield from (
            Use(TOP_LEVEL, line, Symbol(one.file, TOP_LEVEL), True)
            for one, is_sure in named
            if is_sure
        )
    is_loose = resolver.matches_by_name or (resolver.has_implied_self and use == "call")
    is_unknown = (is_member and not isinstance(target, Module)) or (is_loose and target is None)
    if is_unknown and not any(is_sure for _, is_sure in extensions):
        name = written.rpartition(".")[2]
        yield Use(part, line, name.partition(ARITY)[0] or name)


def _definitions(names: Names, file: int, found: Symbol | Module | None) -> list[Meaning]:
    if not isinstance(found, Symbol):
        return []
    return (
        names.declarations.meant(file, found) if names.resolver(file).platform else [(found, True)]
    )


def _extensions(
    names: Names, file: int, call: Reference, owner: Symbol | Module | None
) -> list[Meaning]:
    """What a method that was not found may be. `owner` is as far as its name could be followed."""
    *_, receiver, name = ["", *call.name.split(".")]
    outline = names.outline(file)
    ancestry = names.ancestry(owner) if isinstance(owner, Symbol) else []

    def fits(extension: Symbol) -> bool:
        """Whether the file shows a value of the extended type, and that has no such method."""
        extended = names.ancestry(extension)[1:]
        is_evident = not extended or name in outline.aliases or extended[0] in ancestry
        is_likely = is_evident or names.part(extended[0]).name in outline.steps
        return is_likely and not names.member(extension, name)

    meant = _definitions(names, file, names.namespaces.extension(file, call.line, name, receiver))
    return [(one, is_sure and fits(one)) for one, is_sure in meant]


def _loaded(names: Names, file: int, first_uses: dict[int, int]) -> Iterator[tuple[int, int]]:
    """Each file that this one imports, after the line that shows it."""
    resolver = names.resolver(file)
    for one in () if resolver.imports_only_name else names.outline(file).facts.imports:
        files = names.imported_files(file, one)
        if resolver.has_packages:
            # Of a package's files, those that are used. If it is loaded anyway, at least the first.
            files = tuple(filter(first_uses.__contains__, files)) or files[: one.line != IMPLIED]
        yield from ((one.line or first_uses[other], other) for other in files)
