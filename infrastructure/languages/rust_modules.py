"""What Rust's `mod` says: where a module's file is, and what a module written inline holds."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from domain.maps.facts import TOP_LEVEL, Facts, Import, Lines
from infrastructure.languages import Text, ancestors, line_of

if TYPE_CHECKING:
    from tree_sitter import Node

BESIDE = "./"
"""Starts a module's path that is from its declaring file's folder, and not from its parent's."""
MOST_PLACES = 8
"""Of an inline module that has a path for each of several conditions."""

_PATH = re.compile(r'[\[,]\s*path\s*=\s*r?#*"([^"]*)"')
_ATTRIBUTE = re.compile(r"#\[\s*(path|cfg_attr)\b")


def inline_modules(node: "Node") -> list["Node"]:
    """Those around a node, outermost first."""
    return [one for one in ancestors(node) if one.type == "mod_item"][::-1]


def declared(node: "Node", text: Text) -> Iterator[Import]:
    """For `mod a;` the module, once for each place where it may be. Else what is inside it."""
    chain = [*inline_modules(node), node]
    names = [text(one.child_by_field_name("name")) for one in chain]
    if body := node.child_by_field_name("body"):
        for item in body.named_children:
            if item.type != "mod_item" and (named := item.child_by_field_name("name")):
                name = text(named)
                yield Import("", name, ".".join((*names, name)), line_of(named))
        return
    places, usual = [""], "".join(f"{name}/" for name in names)
    for module, name in zip(chain, names, strict=True):
        paths, may_be_usual = _paths(module, text)
        steps = [path if module is chain[0] else path.removeprefix(BESIDE) for path in paths]
        steps += [name] if may_be_usual else []
        places = [f"{place}{step}/" for place in places[:MOST_PLACES] for step in steps]
    for place in places:
        path = "" if places == [usual] else place.removesuffix("/")
        # With no alias it is looked up afresh for each user, who may be in one of its places.
        alias = names[-1] if places == [usual] else ""
        yield Import("::".join(("self", *names)), "", alias, line_of(node), path=path)


def _paths(module: "Node", text: Text) -> tuple[list[str], bool]:
    """Those of a module's attributes, and whether they all depend on a condition."""
    paths, are_conditional, node = [], True, module.prev_named_sibling
    while node and (node.is_extra or node.type == "attribute_item"):
        if attribute := _ATTRIBUTE.match(written := text(node)):
            paths += [BESIDE + re.sub(r"\\+", "/", path) for path in _PATH.findall(written)]
            are_conditional &= attribute[1] == "cfg_attr"
        node = node.prev_named_sibling
    return paths[::-1], are_conditional


def tell_inline_namesakes_apart(path: str, text: str, facts: Facts) -> Facts:
    """What an inline module defines counts as its file's own, unless another has the same name.

    Then it is `module.name`, and so are the uses of that name within the module.
    """
    inside = {(one.name, one.line): one.alias for one in facts.imports if _is_inline(one)}
    if not inside:
        return facts
    modules: dict[int, str] = {}
    for index, part in enumerate(facts.parts):
        if part.parent == TOP_LEVEL and not part.receiver:
            head = range(part.lines[0], part.signature[1] + 1)
            whole = next(filter(None, (inside.get((part.name, line)) for line in head)), "")
            modules[index] = whole.rpartition(".")[0]
    homes = Counter(name for name, _ in {(facts.parts[at].name, modules[at]) for at in modules})
    parts, references = list(facts.parts), list(facts.references)
    renamed: set[str] = set()
    spans: dict[str, Lines] = {}
    for index, module in modules.items():
        if module:
            spans[module] = spans.get(module, parts[index].lines)[0], parts[index].lines[1]
        if module and homes[parts[index].name] > 1:
            parts[index] = replace(parts[index], receiver=module)
            renamed.add(f"{module}.{parts[index].name}")
    around = {line: one for one, (first, last) in spans.items() for line in range(first, last + 1)}
    for index, one in enumerate(references):
        module = around.get(one.line, "")
        if f"{module}.{one.name.partition('.')[0]}" in renamed:
            references[index] = replace(one, name=f"{module}.{one.name}")
    used = {one.name.partition(".")[0] for one in references if "." in one.name}
    imports = (
        one
        for one in facts.imports
        if not _is_inline(one) or (one.alias not in renamed and one.alias.partition(".")[0] in used)
    )
    return replace(facts, parts=tuple(parts), imports=tuple(imports), references=tuple(references))


def _is_inline(one: Import) -> bool:
    return not one.module
