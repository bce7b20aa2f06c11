"""From a query's matches to a file's facts. These captures mean the same in every language:

@definition.KIND   a symbol of that `PartKind`, with its @name and, if it has one, its @body
@wrapper           decorators or keywords that belong to the definition that they end in
@doc               a docstring, at the start of a body
@import            handed to the language's own reader
@call, @base       a dotted name that is called, or inherited from
@mention           any other use of a dotted name
@local             a name that, within its function, hides any other
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from tree_sitter import Node

from domain.facts import SELF, SUPER, TOP_LEVEL, UNKNOWN, Facts, Import, Part, PartKind, Reference
from domain.passages import passages
from domain.paths import Purpose, purpose_of
from infrastructure.languages import Language
from infrastructure.parsing.syntax import Match, ParseFailure, matches

SMALL_FUNCTION_LINES = 60
"""What is defined inside a function this short is read as part of it."""
LOOSE_CODE_LINES = 3
NAME_CHARACTERS = 160
DEEPEST_NESTING = 16

_USES: tuple[Literal["base", "call", "mention"], ...] = ("base", "call", "mention")
_DOTTED = re.compile(r"[\w$#]+(?:\.[\w$#]+)*")
_NOISE = re.compile(r"\s+|(?<=\bsuper)\([^()]*\)|[?!](?=\.)")
_FUNCTIONS = (PartKind.FUNCTION, PartKind.TEST)


@dataclass
class _Definition:
    kind: PartKind
    name: str
    start: int
    end: int
    first_line: int
    last_line: int
    body: Node | None
    parent: int = TOP_LEVEL
    locals: set[str] = field(default_factory=set)


def extract(path: str, text: str, language: Language, seconds: float) -> Facts:
    source = text.encode()
    found, has_errors = matches(language, source, seconds)
    facts = _Extraction(path, text.split("\n"), source, language, found).facts()
    if has_errors and not facts.imports and all(p.kind == PartKind.PASSAGE for p in facts.parts):
        raise ParseFailure
    return facts


class _Extraction:
    def __init__(
        self, path: str, lines: list[str], source: bytes, language: Language, found: Sequence[Match]
    ) -> None:
        self._is_test_file = purpose_of(path) == Purpose.TEST
        self._lines = lines
        self._source = source
        self._language = language
        self._captured: defaultdict[str, list[Node]] = defaultdict(list)
        for match in found:
            for name, nodes in match.items():
                self._captured[name] += nodes
        self._wrapper_starts = {node.end_byte: node for node in self._captured["wrapper"]}
        self._docs = sorted(self._captured["doc"], key=lambda node: node.start_byte)
        self._doc_starts = [node.start_byte for node in self._docs]
        self._definitions = _nested([self._definition(m) for m in found if "name" in m])
        self._starts = [definition.start for definition in self._definitions]

    def facts(self) -> Facts:
        statements = [
            (n, list(self._language.imports(n, self._text))) for n in self._captured["import"]
        ]
        imports = sorted({one for _, found in statements for one in found}, key=_order)
        symbols = [self._part(definition) for definition in self._definitions]
        loading = [node for node, found in statements if any(one.module for one in found)]
        return Facts(
            language=self._language.name,
            parts=(*symbols, *self._loose_code(symbols, loading)),
            imports=tuple(imports),
            references=tuple(self._references({one.alias for one in imports})),
        )

    def _text(self, node: Node | None) -> str:
        """The text of a name. However large the node, only so much is read."""
        if node is None:
            return ""
        end = min(node.end_byte, node.start_byte + 4 * NAME_CHARACTERS)
        return self._source[node.start_byte : end].decode(errors="ignore")

    def _definition(self, match: Match) -> _Definition:
        capture = next(name for name in match if name.startswith("definition."))
        kind, [node, *_] = PartKind(capture.partition(".")[2]), match[capture]
        name = " ".join(self._text(match["name"][0]).strip("\"'`").split())[:NAME_CHARACTERS]
        if self._is_test_file and kind == PartKind.FUNCTION and name.lower().startswith("test"):
            kind = PartKind.TEST
        wrapper = self._wrapper_starts.get(node.end_byte)
        whole = wrapper if wrapper and wrapper == node.parent else node
        end_row, end_column = node.end_point
        return _Definition(
            *(kind, name, whole.start_byte, whole.end_byte),
            first_line=whole.start_point[0] + 1,
            last_line=end_row + bool(end_column),
            body=match["body"][0] if "body" in match else None,
        )

    def _part(self, definition: _Definition) -> Part:
        first, body = definition.first_line, definition.body
        above = (self._lines[number].strip() for number in range(first - 2, -1, -1))
        comment = list(takewhile(lambda line: line.startswith(self._language.comment), above))
        docs = (line.strip("/*# \t") for line in (*self._doc(body), *reversed(comment)))
        return Part(
            kind=definition.kind,
            name=definition.name,
            lines=(first, definition.last_line),
            signature=(first, self._head_end(body) if body else first),
            parent=definition.parent,
            summary=next(filter(None, docs), "")[:NAME_CHARACTERS],
            comment_lines=len(comment),
        )

    def _head_end(self, body: Node) -> int:
        """The last line before a body begins, or the line on which its brace opens."""
        head = body.prev_sibling
        while head and head.is_extra:
            head = head.prev_sibling
        return (head.end_point[0] if head else body.start_point[0]) + 1

    def _doc(self, body: Node | None) -> list[str]:
        at = bisect_right(self._doc_starts, body.start_byte) if body else len(self._docs)
        if body and at < len(self._docs) and self._docs[at].start_point[0] == body.start_point[0]:
            return self._text(self._docs[at]).split("\n")
        return []

    def _owner(self, node: Node) -> int:
        """The innermost definition around a node."""
        start = node.start_byte
        index = bisect_right(self._starts, start) - 1
        while index != TOP_LEVEL and self._definitions[index].end <= start:
            index = self._definitions[index].parent
        return index

    def _references(self, imported: set[str]) -> Iterator[Reference]:
        for node in self._captured["local"]:
            owner = self._owner(node)
            if owner != TOP_LEVEL and self._definitions[owner].kind in _FUNCTIONS:
                self._definitions[owner].locals.add(self._text(node))
        for definition in self._definitions:
            if definition.parent != TOP_LEVEL:
                self._definitions[definition.parent].locals.discard(definition.name)
        seen = set()
        for use in _USES:
            for node in self._captured[use]:
                owner = self._owner(node)
                name = self._dotted(node, owner, imported)
                if name and (use == "call" or name[0] != UNKNOWN) and (owner, name) not in seen:
                    seen.add((owner, name))
                    yield Reference(owner, name, use, node.start_point[0] + 1)

    def _dotted(self, node: Node, owner: int, imported: set[str]) -> str | None:
        """The name used, as far as the text tells whose it is."""
        tail = self._source[max(node.start_byte, node.end_byte - NAME_CHARACTERS) : node.end_byte]
        name = tail.decode(errors="ignore")
        if not name.isidentifier():
            name = _NOISE.sub("", name)
        head, dot, rest = name.partition(".")
        if _DOTTED.fullmatch(name) and node.end_byte - node.start_byte <= NAME_CHARACTERS:
            if head in self._language.receivers:
                head = self._language.receivers[head]
                return f"{head}.{rest}" if dot or head not in (SELF, SUPER) else None
            if head in imported or not self._is_local(head, owner):
                return name
        member = name.rpartition(".")[2]
        return f"{UNKNOWN}.{member}" if dot and _DOTTED.fullmatch(member) else None

    def _is_local(self, name: str, owner: int) -> bool:
        while owner != TOP_LEVEL:
            if name in self._definitions[owner].locals:
                return True
            owner = self._definitions[owner].parent
        return False

    def _loose_code(self, symbols: Sequence[Part], imports: Sequence[Node]) -> Iterator[Part]:
        """Passages of what is neither a symbol nor an import, where that amounts to something."""
        spans = [(part.lines[0] - part.comment_lines, part.lines[1]) for part in symbols]
        spans += [(node.start_point[0] + 1, node.end_point[0] + 1) for node in imports]
        start = 1
        for first, last in sorted([*spans, (len(self._lines) + 1, 0)]):
            for passage in passages(self._lines, (start, first - 1), prose=False):
                if not symbols or self._code_lines(passage) >= LOOSE_CODE_LINES:
                    yield passage
            start = max(start, last + 1)

    def _code_lines(self, part: Part) -> int:
        lines = (line.strip() for line in self._lines[part.lines[0] - 1 : part.lines[1]])
        code = (line for line in lines if not line.startswith(self._language.comment))
        return sum(any(map(str.isalnum, line)) for line in code)


def _nested(definitions: Sequence[_Definition]) -> list[_Definition]:
    """The definitions that stand as symbols, in the order of the text, each with its parent."""
    kept: list[_Definition] = []
    around: list[int] = []
    # Where two patterns match one node, a variable is the less telling reading.
    for one in sorted(definitions, key=lambda d: (d.start, -d.end, d.kind == PartKind.VARIABLE)):
        while around and kept[around[-1]].end <= one.start:
            around.pop()
        outer = kept[around[-1]] if around else None
        if outer and (_absorbs(outer, one) or len(around) >= DEEPEST_NESTING):
            continue
        one.parent = around[-1] if around else TOP_LEVEL
        around.append(len(kept))
        kept.append(one)
    return kept


def _absorbs(outer: _Definition, inner: _Definition) -> bool:
    if (outer.start, outer.end) == (inner.start, inner.end) or outer.kind == PartKind.TEST:
        return True
    if (
        outer.kind == PartKind.FUNCTION
        and outer.last_line - outer.first_line < SMALL_FUNCTION_LINES
    ):
        outer.locals.add(inner.name)
        return True
    return False


def _order(one: Import) -> tuple[int, str, str, str]:
    return one.line, one.module, one.name, one.alias
