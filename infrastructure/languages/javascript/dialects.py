"""JavaScript and TypeScript, with JSX."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.maps.facts import SELF, SUPER, UNKNOWN, Import
from domain.text.interpreters import INTERPRETERS
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.javascript.node_modules import GENERATED_MODULES, NodeResolver

if TYPE_CHECKING:
    from tree_sitter import Node

_Binding = tuple[str, str]
"""The name taken from a module, and the name that it is given."""


def imports(node: "Node", text: Text) -> Iterator[Import]:
    source = node.child_by_field_name("source")
    match node.type:
        case "call_expression":
            arguments = node.child_by_field_name("arguments")
            source = next(iter(arguments.named_children), None) if arguments else None
            if source is None or source.type != "string":
                return
            bindings = list(_required(node, text))
        case "assignment_expression":
            bindings = list(_assigned_to_exports(node, text))
        case "object_pattern" | "array_pattern":
            # They are no symbols, yet they hide what a framework would import under their names.
            bindings = [(UNKNOWN, name) for name in _unpacked(node, text)]
        case _:
            bindings = list(_declared(node, text))
    module = text(source).strip("\"'")
    for name, alias in bindings or [("", "")]:
        if module or (name and name != alias):
            spelling = f"{module}?{name}" if module in GENERATED_MODULES else module
            yield Import(module=spelling, name=name, alias=alias, line=line_of(node))


def _declared(node: "Node", text: Text) -> Iterator[_Binding]:
    """The bindings of an import or export statement."""
    for child in node.children:
        match child.type:
            case "import_clause" | "named_imports" | "export_clause":
                yield from _declared(child, text)
            case "import_specifier" | "export_specifier":
                name = text(child.child_by_field_name("name"))
                yield name, text(child.child_by_field_name("alias")) or name
            case "namespace_import" | "namespace_export":
                yield "", text(child.children[-1])
            case "identifier" if node.type != "export_statement":
                yield "default" if node.type == "import_clause" else "", text(child)
            case "*":
                yield "*", ""
            case "default" if value := child.next_named_sibling:
                named = value if value.type == "identifier" else value.child_by_field_name("name")
                yield text(named), "default"


def _required(call: "Node", text: Text) -> Iterator[_Binding]:
    """The bindings made by `const ... = require(...)` or `await import(...)`."""
    holder, member = call.parent, ""
    if holder and holder.type in ("await_expression", "member_expression"):
        member = text(holder.child_by_field_name("property"))
        holder = holder.parent
    if holder and text(holder.child_by_field_name("left")) == "module.exports":
        yield from (("*", ""), ("default", "default"))
    pattern = holder.child_by_field_name("name") if holder else None
    if pattern and pattern.type == "identifier":
        yield member, text(pattern)
    elif pattern:
        yield from _properties(pattern, text)


def _unpacked(pattern: "Node", text: Text) -> Iterator[str]:
    """The names that a pattern binds, unless it unpacks a module."""
    value = pattern.parent and pattern.parent.child_by_field_name("value")
    stack = [] if text(value).startswith(("require(", "await import(")) else [pattern]
    while stack:
        node = stack.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield text(node)
        bound = node.child_by_field_name("left") or node.child_by_field_name("value")
        stack += [bound] if bound else node.named_children


def _assigned_to_exports(node: "Node", text: Text) -> Iterator[_Binding]:
    owner, _, name = text(node.child_by_field_name("left")).rpartition(".")
    value = node.child_by_field_name("right")
    if value is None:
        return
    if (owner, name) == ("module", "exports"):
        if value.type == "object":
            yield from ((local, exported) for exported, local in _properties(value, text))
        else:
            yield text(value) if value.type == "identifier" else "exports", "default"
    elif owner in ("exports", "module.exports") and value.type == "identifier":
        yield text(value), name


def _properties(node: "Node", text: Text) -> Iterator[tuple[str, str]]:
    """The keys of an object or an object pattern, each with the identifier that is its value."""
    for child in node.named_children:
        value = child.child_by_field_name("value")
        if child.type.startswith("shorthand_property"):
            yield text(child), text(child)
        elif value and value.type == "identifier":
            yield text(child.child_by_field_name("key")), text(value)


def _dialect(extensions: tuple[str, ...], grammar: str, *queries: str) -> Language:
    return Language(
        name="javascript",
        extensions=extensions,
        grammar=grammar,
        queries=("javascript/ecmascript.scm", *queries),
        imports=imports,
        resolver=NodeResolver,
        receivers={"this": SELF, "super": SUPER, "self": "globalThis"},
        interpreters=INTERPRETERS.get(extensions[0], ()),
    )


TYPESCRIPT = _dialect(
    (".ts", ".mts", ".cts"),
    "tree_sitter_typescript:language_typescript",
    "javascript/typescript.scm",
)
TSX = _dialect(
    (".tsx",),
    "tree_sitter_typescript:language_tsx",
    "javascript/typescript.scm",
    "javascript/jsx.scm",
)
LANGUAGES = (
    _dialect(
        (".js", ".jsx", ".mjs", ".cjs"),
        "tree_sitter_javascript:language",
        "javascript/javascript.scm",
        "javascript/jsx.scm",
    ),
    TYPESCRIPT,
    TSX,
)
