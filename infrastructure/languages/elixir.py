"""Elixir. A module is found where convention puts it: `Shop.LineItem` in `shop/line_item.ex`."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from domain.maps.facts import SELF, TOP_LEVEL, Facts, Import, Part, PartKind
from domain.maps.visibility import is_declared_public
from domain.text.interpreters import INTERPRETERS
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.by_name import nearest_first
from infrastructure.languages.elixir_docs import documented
from projections.graph.linking.resolver import Resolver, Tree

if TYPE_CHECKING:
    from tree_sitter import Node

_OWN_ATTRIBUTE = re.compile(rb"(doc|typedoc|spec|impl|deprecated|tag)")
_ATTRIBUTE = re.compile(r"[ \t]{0,80}@")
_MODULES = re.compile(r"((?:__MODULE__|[A-Z]\w*)(?:\.[A-Z]\w*)*)(?:\.\{([^{}]*))?")
_RENAMED = re.compile(r"\bas: +(\w+)")
_ONLY = re.compile(r"\bonly: +\[([^]]*)")
_SOURCE_ROOT = re.compile(r"(?:.*/)?(?:lib|test/support)/")


def imports(node: "Node", text: Text) -> Iterator[Import]:
    """`require` and `use` bind no name. `amend` finds their modules as it does any other."""
    keyword, arguments = text(node.children[0]), text(node.children[1]).lstrip("( ")
    if not (written := _MODULES.match(arguments)):
        return
    inner = re.findall(r"[\w.]+", written[2] or "")
    renamed, only = _RENAMED.search(arguments), _ONLY.search(arguments)
    for module in [f"{written[1]}.{name}" for name in inner] or [written[1]]:
        if keyword == "alias" or renamed:
            alias = renamed[1] if renamed else module.rpartition(".")[2]
            yield Import(module=module, name="", alias=alias, line=line_of(node))
        elif keyword == "import":
            for name in re.findall(r"([\w?!]+):", only[1]) if only else ["*"]:
                yield Import(module=module, name=name, alias=name.strip("*"), line=line_of(node))


def extent(node: "Node") -> tuple["Node", "Node"]:
    """A definition starts at the attributes that describe it."""
    first, before = node, node.prev_named_sibling
    while before and (before.is_extra or _is_own_attribute(before)):
        first = first if before.is_extra else before
        before = before.prev_named_sibling
    return first, node


def _is_own_attribute(node: "Node") -> bool:
    call = node.child_by_field_name("operand")
    name = call.child_by_field_name("target") if call else None
    return bool(name and _OWN_ATTRIBUTE.fullmatch(name.text or b""))


def amend(path: str, text: str, facts: Facts) -> Facts:
    lines = text.split("\n")
    # `defimpl Size, for: Cart` defines `Size.Cart`.
    parts = [
        replace(part, name=part.name.replace(" ", ".")) if part.kind == PartKind.CLASS else part
        for part in documented(facts.parts, lines)
    ]
    # In an attribute, `map()` is a type and `limit` is the attribute's own name.
    references = (
        use
        for use in facts.references
        if use.name[0].isupper() or not _ATTRIBUTE.match(lines[use.line - 1])
    )
    facts = _with_clauses_joined(replace(facts, references=tuple(references)), parts)
    return replace(facts, imports=(*_modules_used(facts), *_exports(facts, lines)))


def _with_clauses_joined(facts: Facts, described: Sequence[Part]) -> Facts:
    """A function is one symbol, however many clauses it has. One with its own `@doc` is another."""
    parts: list[Part] = []
    moved = {TOP_LEVEL: TOP_LEVEL}
    for index, part in enumerate(described):
        last, parent = parts[-1] if parts else None, moved[part.parent]
        is_bare = part.kind == PartKind.FUNCTION and part.lines == facts.parts[index].lines
        if (
            last
            and is_bare
            and (last.kind, last.name, last.parent) == (part.kind, part.name, parent)
        ):
            parts[-1] = replace(last, lines=(last.lines[0], part.lines[1]))
        else:
            parts.append(replace(part, parent=parent))
        moved[index] = len(parts) - 1
    references = {(moved[one.part], one.name): one for one in reversed(facts.references)}
    kept = (replace(one, part=part) for (part, _), one in reversed(references.items()))
    return replace(facts, parts=tuple(parts), references=tuple(kept))


def _modules_used(facts: Facts) -> Iterator[Import]:
    """Naming a module is enough to use it, so each that is named is as good as imported."""
    classes = [part for part in facts.parts if part.kind == PartKind.CLASS]
    aliases = {"__MODULE__": classes[0].name if classes else ""}

    def in_full(written: str) -> str:
        head, dot, rest = written.partition(".")
        return aliases.get(head, head) + dot + rest

    for one in facts.imports:
        module = in_full(one.module)
        if not one.name:
            aliases[one.alias] = module
        yield replace(one, module=module, name=one.name or module)
    seen = {*aliases, *(part.name for part in classes)}
    alias_lines = {one.line for one in facts.imports}
    uses = (use for use in facts.references if use.line not in alias_lines)
    for use in sorted(uses, key=lambda use: use.line):
        if (written := _MODULES.match(use.name)) and written[1] not in seen:
            seen.add(written[1])
            module = in_full(written[1])
            yield Import(module=module, name=module, alias=written[1], line=use.line)


def _exports(facts: Facts, lines: Sequence[str]) -> Iterator[Import]:
    """What `import` makes known: the public functions of the file's first module."""
    for index, part in enumerate(facts.parts):
        is_member = part.parent == 0 and part.kind == PartKind.FUNCTION
        if is_member and is_declared_public("elixir", part, lambda: lines):
            name = facts.qualified_name(index)
            yield Import(module="", name=name, alias=part.name, line=part.lines[0])


class ElixirResolver(Resolver):
    """The path may have folders that the name lacks, such as Phoenix's `controllers`."""

    has_implied_self = True

    def __init__(self, tree: Tree) -> None:
        self._steps: dict[str, dict[str, list[str]]] = {}
        for path in tree.paths:
            if path.endswith(".ex") and (root := _SOURCE_ROOT.match(path)):
                steps = re.split("[/.]", path[root.end() : -3].replace("_", "").lower())
                self._steps.setdefault(steps[-1], {})[path] = steps

    def files(self, place: str, module: str) -> Sequence[str]:
        wanted = module.lower().split(".")
        namesakes = self._steps.get(wanted[-1], {})
        fitting = nearest_first(place, (p for p in namesakes if _fits(wanted, namesakes[p])))
        return sorted(fitting, key=lambda path: len(namesakes[path]))[:1]


def _fits(wanted: Sequence[str], steps: Sequence[str]) -> bool:
    left = iter(steps)
    return wanted[0] == steps[0] and all(step in left for step in wanted)


LANGUAGES = (
    Language(
        name="elixir",
        extensions=(".ex", ".exs"),
        grammar="tree_sitter_elixir:language",
        queries=("elixir.scm",),
        imports=imports,
        resolver=ElixirResolver,
        receivers={"__MODULE__": SELF},
        comment=("#",),
        interpreters=INTERPRETERS[".exs"],
        extent=extent,
        amend=amend,
    ),
)
