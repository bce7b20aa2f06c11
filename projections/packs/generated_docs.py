"""The generated page of a service or a module, written from its map alone."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from itertools import islice

import numpy as np

from domain.identity import Hash
from domain.maps.facts import Facts
from domain.maps.visibility import is_declared_public
from domain.packs.block import Reader, one_line
from domain.packs.corpus import Bools, Ints, Relation, Shape
from domain.packs.exact import spread
from domain.text.paths import Purpose, name_of
from projections.graph.components.table import NOWHERE, Section
from projections.packs.view import View

TITLES = ("Purpose", "Public symbols", "Endpoints", "Data", "Dependencies", "Tests")
"""A section's position here, from 1, is the number in its citation."""
PURPOSE_CHARACTERS = 400
OWN_WORDS = frozenset({"depends", "used", "outside", "systems", "reads", "writes"})
"""The words of a page's labels, which come from no file."""

_SEARCHED_CHARACTERS = 4000
_INTRODUCTIONS = (
    *("README.md", "README.rst", "README", "README.txt", "readme.md", "__init__.py", "doc.go"),
    *("package-info.java", "lib.rs", "src/lib.rs", "mod.rs"),
)
_DOCUMENTATION = re.compile(
    r'\A(?:#.*\n|\n)*r?"""(?P<a>(?s:.*?))(?:"""|\Z)'
    r"|^(?P<b>(?://!.*\n)+)|^(?P<c>(?://.*\n)+)package "
    r"|/\*\*(?P<d>(?s:.*?))\*/\s*(?:@.*\s*)*package ",
    re.MULTILINE,
)
_PROSE = re.compile(r"[*_`]*\w[^\n|]*(?:\n(?![=~-]{3})[^\n]+)*")
_LISTED_SHAPES = (Shape.CLASS, Shape.FUNCTION, Shape.TYPE)


class GeneratedDocs:
    """`entries` limits each list. Packs go without `summaries`, since they show the symbols."""

    def __init__(
        self,
        view: View,
        facts: Callable[[Hash | None], Facts],
        lines: Reader,
        entries: int,
        *,
        summaries: bool,
    ) -> None:
        self._view, self._components = view, view.component_table
        self._facts, self._lines = facts, lines
        self._entries, self._summaries = entries, summaries

    def sections(self, node: int) -> list[Section]:
        """The sections of a module's or a service's page that are not empty."""
        view, holds = self._view, np.append(self._components.holds(node), False)
        files, starts = np.flatnonzero(holds), np.append(view.file_nodes, self._components.first)
        inside = spread(starts[files], starts[files + 1])[1]
        steps = view.edges.steps(np.append(inside, node))
        crosses = ~holds[self._file_index[steps.node]] & (steps.node != node)
        leaving, arriving = (steps.edge[crosses & way] for way in (steps.outgoing, ~steps.outgoing))
        tests = steps.node[~steps.outgoing & (steps.relation == Relation.TESTS.value)]
        purpose, quotes = self._purpose(node)
        texts = (
            purpose,
            self._symbols(self._public(inside[self._is_top_level[inside]])),
            self._list(self._reached(leaving, Relation.HANDLES), self._name),
            self._grouped(leaving, Reads=Relation.READS, Writes=Relation.WRITES),
            self._dependencies(node, leaving, arriving),
            self._list(_commonest(self._file_index[tests]), self._path),
        )
        return [
            Section(number=number, title=title, text=text, quotes=quotes if number == 1 else None)
            for number, (title, text) in enumerate(zip(TITLES, texts, strict=True), 1)
            if text
        ]

    def _purpose(self, node: int) -> tuple[str, Hash | None]:
        component = self._components[node]
        for name in _INTRODUCTIONS:
            at = self._view.file_at(f"{component.folder}/{name}".removeprefix("/"))
            # The facts of an erased file name no text.
            blob = at is not None and self._facts(self._view.place_of(at)[0].facts).text
            if blob and (paragraph := _first_paragraph(name, "\n".join(self._lines(blob)[:200]))):
                return paragraph, blob
        return component.summary, None

    def _public(self, nodes: Ints) -> Ints:
        """The public ones among these symbols. A pack lists only those that another file uses.

        Another file may use a private name too. Only in JavaScript, which can export by assignment,
        does that make one public. A pack reads the text of only the most used.
        """

        def is_public(node: int) -> bool:
            file, index = self._view.place_of(node)
            part = (facts := self._facts(file.facts)).parts[index]
            if facts.language == "javascript" and self._users[node]:
                return not part.name.startswith("_")
            return is_declared_public(facts.language, part, partial(self._lines, facts.text))

        if self._summaries:
            return np.compress(list(map(is_public, nodes.tolist())), nodes)
        used = nodes[self._users[nodes] > 0]
        most_used = iter(used[np.argsort(-self._users[used], kind="stable")].tolist())
        listed = list(islice(filter(is_public, most_used), self._entries))
        return np.array([*listed, *most_used], int)

    def _symbols(self, nodes: Ints) -> str:
        def entry(node: int) -> str:
            file, index = self._view.place_of(node)
            part = (facts := self._facts(file.facts)).parts[index]
            summary = f": {part.summary}" if self._summaries and part.summary else ""
            return f"{facts.qualified_name(index)} ({name_of(file.path)}){summary}"

        return self._list(nodes[np.argsort(-self._users[nodes], kind="stable")].tolist(), entry)

    def _dependencies(self, node: int, leaving: Ints, arriving: Ints) -> str:
        edges, components = self._view.edges, self._components
        holders = (
            components.modules if components[node].shape == Shape.MODULE else components.services
        )
        holders = np.append(holders, NOWHERE)

        def others(among: Ints, ends: Ints) -> list[int]:
            sure = among[edges.certain[among] & (edges.relation[among] == Relation.DEPENDS_ON)]
            is_service = self._view.nodes.shape[(far := ends[sure])] == Shape.SERVICE.value
            return _commonest(np.where(is_service, far, holders[self._file_index[far]]))

        rows = (
            self._row("Depends on", others(leaving, edges.target)),
            self._row("Used by", others(arriving, edges.source)),
            self._row("Outside systems", self._reached(leaving, Relation.USES_EXTERNAL)),
        )
        return "\n".join(filter(None, rows))

    def _grouped(self, leaving: Ints, **relations: Relation) -> str:
        rows = (self._row(label, self._reached(leaving, one)) for label, one in relations.items())
        return "\n".join(filter(None, rows))

    def _reached(self, leaving: Ints, relation: Relation) -> list[int]:
        edges = self._view.edges
        return _commonest(edges.target[leaving[edges.relation[leaving] == relation]])

    def _row(self, label: str, nodes: Sequence[int]) -> str:
        return f"- {label}: {', '.join(self._cut(nodes, self._name))}" if nodes else ""

    def _list(self, items: Sequence[int], entry: Callable[[int], str]) -> str:
        return "\n".join(f"- {line}" for line in self._cut(items, entry))

    def _cut(self, items: Sequence[int], entry: Callable[[int], str]) -> Iterable[str]:
        yield from (one_line(entry(item)) for item in items[: self._entries])
        if len(items) > self._entries:
            yield f"and {len(items) - self._entries:,} more"

    def _name(self, node: int) -> str:
        return self._components[node].title

    def _path(self, file: int) -> str:
        return self._view.files[file].path

    @cached_property
    def _file_index(self) -> Ints:
        """Each node's file, as an index in the listing."""
        listed: Ints = np.cumsum(self._view.nodes.shape == Shape.FILE) - 1
        listed[self._components.first :] = NOWHERE
        return listed

    @cached_property
    def _users(self) -> Ints:
        """How many edges reach each node, or one of its members, from other files."""
        edges, file = self._view.edges, self._view.nodes.file
        used = edges.target[edges.certain & (file[edges.source] != file[edges.target])]
        owners = self._view.nodes.parent[used]
        return np.bincount(np.append(used, owners[owners != file[used]]), minlength=len(file))

    @cached_property
    def _is_top_level(self) -> Bools:
        nodes = self._view.nodes
        is_top = np.isin(nodes.shape, _LISTED_SHAPES) & (nodes.parent == nodes.file)
        return np.asarray(is_top & (nodes.purpose == Purpose.SOURCE))


def _commonest(values: Ints) -> list[int]:
    distinct, counts = np.unique(values[values != NOWHERE], return_counts=True)
    return list(distinct[np.argsort(-counts, kind="stable")].tolist())


def _first_paragraph(name: str, text: str) -> str:
    if not name.lower().startswith("readme"):
        found = _DOCUMENTATION.search(text[:_SEARCHED_CHARACTERS])
        text = re.sub(r"(?m)^[ \t]*(//!?|\*)? ?", "", "".join(found.groups(""))) if found else ""
    blocks = (re.sub(r"(?m)^#.*\n?", "", block).strip() for block in text.split("\n\n"))
    words = " ".join(next(filter(_PROSE.fullmatch, blocks), "").split())
    if len(words) > PURPOSE_CHARACTERS:
        return words[:PURPOSE_CHARACTERS].rpartition(" ")[0] + " …"
    return words
