"""Lua."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from domain.maps.facts import SELF, TOP_LEVEL, Facts, Import
from domain.text.interpreters import INTERPRETERS
from domain.text.paths import ancestors_of, name_of
from infrastructure.languages import Language, Text, ancestors, line_of
from infrastructure.languages.by_name import ByName, nearest_first, with_summaries

if TYPE_CHECKING:
    from tree_sitter import Node

_RETURNED = re.compile(r"^return +(?:setmetatable *\( *)?(\w+)\s*(?:[,;]|--|\Z)", re.MULTILINE)
_PROSE = re.compile(r"\s*--++(?:\[=*\[)?-*+\s*+(?!luacheck:|stylua:)([^-@\s].*)")
_ROOTS = ("lua", "src", "lib")


def imports(node: "Node", text: Text) -> Iterator[Import]:
    """`local a = require("b").c` makes `c` of `b` known as `a`."""
    module = text(node.child_by_field_name("arguments")).strip("()[]'\" \t\r\n")
    around, name, alias = list(ancestors(node, 3)), "", ""
    if around and around[0].type == "dot_index_expression":
        name = text(around.pop(0).child_by_field_name("field"))
    if [one.type for one in around[:2]] == ["expression_list", "assignment_statement"]:
        alias = text(around[1].children[0]) if around[0].named_child_count == 1 else ""
    yield Import(module=module, name=name, alias=alias, line=line_of(node))


def amend(path: str, text: str, facts: Facts) -> Facts:
    """A module is the table that its file returns, so that table's functions are its names."""
    returned = _RETURNED.findall(text)[-1:]
    exports = (
        Import(module="", name=f"{part.receiver}.{part.name}", alias=part.name, line=part.lines[0])
        for part in facts.parts
        if part.parent == TOP_LEVEL and part.receiver in returned
    )
    return replace(with_summaries(facts, text, _PROSE), imports=(*facts.imports, *exports))


class LuaResolver(ByName):
    """Looks in each folder around the importer, and then in those that usually hold modules."""

    def files(self, place: str, module: str) -> Sequence[str]:
        stem = module.removesuffix(".lua").replace(".", "/").lstrip("/")
        around = {place, *ancestors_of(place)}
        for ending in (f"/{stem}.lua", f"/{stem}/init.lua"):
            paths = [p for p in self._named.get(name_of(ending), []) if f"/{p}".endswith(ending)]
            roots = {path: f"/{path}".removesuffix(ending)[1:] for path in paths}
            rooted = [path for path in paths if name_of(roots[path]) in _ROOTS]
            if found := rooted or [path for path in paths if roots[path] in around]:
                return nearest_first(place, found)[:1]
        return ()


LANGUAGES = (
    Language(
        name="lua",
        extensions=(".lua",),
        grammar="tree_sitter_lua:language",
        queries=("lua.scm",),
        imports=imports,
        resolver=LuaResolver,
        receivers={"self": SELF},
        comment=("--",),
        interpreters=INTERPRETERS[".lua"],
        amend=amend,
    ),
)
