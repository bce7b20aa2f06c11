"""For languages whose names are matched across the repository, and not followed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from domain.maps.facts import Facts, Import, Part
from domain.text.paths import ancestors_of, joined, name_of
from infrastructure.languages import Text, line_of
from projections.graph.linking.resolver import Resolver, Tree

if TYPE_CHECKING:
    from tree_sitter import Node

SUMMARY_CHARACTERS = 160


def included(node: "Node", text: Text) -> Iterator[Import]:
    """Reads the string that names a file to be loaded."""
    yield Import(
        module=text(node).strip("\"'<>").removeprefix("/"), name="*", alias="", line=line_of(node)
    )


def with_summaries(facts: Facts, text: str, prose: re.Pattern[str]) -> Facts:
    """Summarise each symbol by the first line of its comment that is `prose`, and no directive."""
    lines = text.split("\n")

    def summarised(part: Part) -> Part:
        comment = lines[part.lines[0] - 1 - part.comment_lines : part.lines[0] - 1]
        first = next(filter(None, map(prose.match, comment)), None)
        return replace(
            part, summary=first[1].rstrip("] \t\r")[:SUMMARY_CHARACTERS] if first else ""
        )

    return replace(facts, parts=tuple(map(summarised, facts.parts)))


class ByName(Resolver):
    """An included file lies beside the one that includes it, or else ends in the same path."""

    has_implied_self = True
    matches_by_name = True
    suffix = ""

    def __init__(self, tree: Tree) -> None:
        self._named: dict[str, list[str]] = {}
        for path in tree.paths:
            self._named.setdefault(name_of(path), []).append(path)

    def files(self, place: str, module: str) -> Sequence[str]:
        module = module.removesuffix(self.suffix) + self.suffix
        namesakes = self._named.get(name_of(module), [])
        if (beside := joined(place, module)) in namesakes:
            return [beside]
        return nearest_first(place, (p for p in namesakes if f"/{p}".endswith(f"/{module}")))[:1]


def nearest_first(folder: str, paths: Iterable[str]) -> list[str]:
    around = {folder, *ancestors_of(folder)}
    return sorted(paths, key=lambda path: (-len(around.intersection(ancestors_of(path))), path))
