"""C and C++. A header could be either, and the C++ grammar reads both."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from domain.maps.facts import SELF, Import
from infrastructure.languages import Language, Text, line_of
from infrastructure.languages.c.includes import IncludeResolver
from infrastructure.languages.c.macros import without_macros
from infrastructure.languages.spelling import dotted

if TYPE_CHECKING:
    from tree_sitter import Node

_RARER_EXTENSIONS = (".c++", ".h++", ".inl", ".ipp", ".tpp", ".cu", ".cuh", ".cppm", ".ixx", ".ino")


def imports(node: "Node", text: Text) -> Iterator[Import]:
    """An `#include`, which keeps its angle brackets, a `using` or a namespace's alias."""
    line = line_of(node)
    if path := node.child_by_field_name("path"):
        yield Import(module=text(path).strip('" '), name="", alias="", line=line)
        return
    module = dotted(text(node.named_children[-1])) if node.named_children else ""
    name = module.rpartition(".")[2]
    if alias := text(node.child_by_field_name("name")):
        yield Import(module=module, name=name, alias=alias, line=line)
    elif any(child.type in ("namespace", "enum") for child in node.children):
        yield Import(module=module, name="*", alias="", line=line)
    elif name:
        yield Import(module=module, name=name, alias=name, line=line)


LANGUAGES = (
    Language(
        name="c",
        extensions=(".c",),
        grammar="tree_sitter_c:language",
        queries=("c/c.scm",),
        imports=imports,
        resolver=IncludeResolver,
        code=without_macros,
        salvage=without_macros,
    ),
    Language(
        name="c",
        extensions=(".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".hxx", *_RARER_EXTENSIONS),
        grammar="tree_sitter_cpp:language",
        queries=("c/c.scm", "c/cpp.scm"),
        imports=imports,
        resolver=IncludeResolver,
        code=without_macros,
        salvage=without_macros,
        receivers={"this": SELF},
    ),
)
