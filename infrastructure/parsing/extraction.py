"""From a query's matches to a file's facts. These captures mean the same in every language:

@definition.KIND   a symbol of that `PartKind`, with its @name and, if it has one, its @body.
                   It may be several nodes in a row
@parameters        where its signature ends if it has no body, and otherwise at the name
@conversion        a C++ operator whose @name runs on into its parameters
@receiver          the type of a method that is written outside that type
@type_parameters   a type's list of them, where their number is part of its name
@trait.TRAIT       a definition that has that `Trait`
@namespace         a namespace's name. It lasts for its @body, or else until the next one
@wrapper           decorators or keywords that belong to the definition that they end in
@doc               a docstring, at the start of a body
@import            handed to the language's own reader
@call, @base       a dotted name that is called, or inherited from
@object            where a called name starts, if the grammar has no node for the whole of it
@mention           any other use of a dotted name
@mention.type      a type's name, which no variable or function can hide
@annotation        a type's name, perhaps without the language's `annotation_suffix`
@local, @field     a function's variable or a class's field, with its @type if that is written
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from msgspec.structs import replace
from tree_sitter import Node

from domain.maps.facts import Facts, Import, Namespace, Part, PartKind, Trait
from domain.maps.passages import passages
from domain.text.paths import Purpose, purpose_of
from infrastructure.frameworks import Source, clues_in
from infrastructure.languages import Language, line_of
from infrastructure.languages.spelling import dotted, type_name
from infrastructure.parsing.definitions import Definition, Definitions
from infrastructure.parsing.references import NAME_CHARACTERS, References
from infrastructure.parsing.salvage import parse
from infrastructure.parsing.summaries import summary_of
from infrastructure.syntax import Match, ParseFailure, Syntax

LOOSE_CODE_LINES = 3


def extract(path: str, text: str, language: Language, seconds: float) -> Facts:
    syntax = parse(language.code(text), language, seconds)
    facts = _Extraction(path, text.split("\n"), syntax, language).facts()
    if language.amend:
        facts = language.amend(path, text, facts)
    is_empty = not facts.imports and all(part.kind == PartKind.PASSAGE for part in facts.parts)
    if syntax.has_errors and is_empty and not (language.needs_no_symbols and facts.references):
        raise ParseFailure
    return replace(facts, clues=clues_in(Source(path=path, text=text, facts=facts, syntax=syntax)))


class _Extraction:
    def __init__(self, path: str, lines: list[str], syntax: Syntax, language: Language) -> None:
        self._is_test_file = purpose_of(path, is_script=True) == Purpose.TEST
        self._lines = lines
        self._syntax = syntax
        self._text = syntax.text
        self._language = language
        self._matches: defaultdict[str, list[Match]] = defaultdict(list)
        for match in syntax.matches("infrastructure.languages", language.queries):
            for capture in match:
                self._matches[capture].append(match)
        self._wrappers = {node.children[-1].id: node for node in self._captured("wrapper")}
        self._traits: defaultdict[int, set[Trait]] = defaultdict(set)
        for trait in Trait:
            for node in self._captured(f"trait.{trait}"):
                self._traits[node.id].add(trait)
        self._docs = sorted(self._captured("doc"), key=lambda node: node.start_byte)
        self._doc_starts = [node.start_byte for node in self._docs]

    def facts(self) -> Facts:
        read = self._language.imports
        statements = [(node, list(read(node, self._text))) for node in self._captured("import")]
        imports = sorted({one for _, found in statements for one in found}, key=_order)
        loaded = {(one.alias, one.line) for one in imports if one.module}
        definitions = Definitions(
            one
            for one in map(self._definition, self._matches["name"])
            if one.kind != PartKind.VARIABLE or (one.name, one.name_line) not in loaded
            if not {Trait.PRIVATE, Trait.PROTOTYPE}.issubset(one.traits)  # its body follows
        )
        symbols = list(map(self._part, definitions))
        loading = [node for node, found in statements if any(one.module for one in found)]
        aliases = {one.alias for one in imports}
        references = References(self._syntax.source, self._language, definitions, aliases)
        return Facts(
            language=self._language.name,
            parts=(*symbols, *self._loose_code(symbols, loading)),
            imports=tuple(imports),
            references=tuple(references.read(self._matches, self._text)),
            namespaces=tuple(self._namespaces()),
        )

    def _namespaces(self) -> Iterator[Namespace]:
        matches = sorted(self._matches["namespace"], key=lambda one: one["namespace"][0].start_byte)
        firsts = [line_of(match["namespace"][0]) for match in matches]
        spans = pairwise([*firsts, len(self._lines) + 1])
        for match, (first, following) in zip(matches, spans, strict=True):
            last = match["body"][0].end_point[0] + 1 if "body" in match else following - 1
            yield Namespace(dotted(self._text(match["namespace"][0])), (first, max(first, last)))

    def _captured(self, capture: str) -> list[Node]:
        return [match[capture][0] for match in self._matches[capture]]

    def _definition(self, match: Match) -> Definition:
        capture = next(name for name in match if name.startswith("definition."))
        kind = PartKind(capture.partition(".")[2])
        node, *following = match[capture]
        written = " ".join(self._text(one).strip("\"'`") for one in match["name"])
        name, receiver = " ".join(written.split())[:NAME_CHARACTERS], ""
        if "receiver" in match:
            receiver = self._text(match["receiver"][0])
        elif "::" in name.partition("operator")[0].rpartition(">")[2] and kind != PartKind.TEST:
            receiver = name.partition("operator ")[0] if "conversion" in match else name
            receiver = receiver.rpartition("::")[0]
            name, receiver = name[len(receiver) + 2 :], dotted(receiver)
        if "conversion" in match:
            name = name.partition("(")[0].strip()
        is_named_test = name.lower().startswith("test") and not name.isupper()
        if self._is_test_file and kind == PartKind.FUNCTION and is_named_test:
            kind = PartKind.TEST
        whole, last = self._language.extent(self._wrappers.get(node.id, node))
        last = following[-1] if following else last
        end_row, end_column = last.end_point
        return Definition(
            kind=kind,
            name=name,
            receiver=receiver and type_name(receiver).rpartition(".")[2],
            start=whole.start_byte,
            end=last.end_byte,
            first_line=line_of(whole),
            last_line=end_row + bool(end_column),
            name_line=line_of(match["name"][0]),
            head_line=match.get("parameters", match["name"])[-1].end_point[0] + 1,
            body=match["body"][0] if "body" in match else None,
            traits=tuple(sorted(self._traits.get(node.id, ()))),
            type_parameters=sum(one.named_child_count for one in match.get("type_parameters", ())),
        )

    def _part(self, definition: Definition) -> Part:
        first, body, kind = definition.first_line, definition.body, definition.kind
        above = (self._lines[number].strip() for number in range(first - 2, -1, -1))
        comment = list(takewhile(self._is_comment, above))
        prose = (line for line in reversed(comment) if not line.startswith("#["))
        if kind == PartKind.FUNCTION and (mark := self._language.test_mark):
            head = self._lines[first - 1 - len(comment) : definition.name_line]
            is_marked = any(re.match(mark, line[:NAME_CHARACTERS].lstrip()) for line in head)
            kind = PartKind.TEST if is_marked else kind
        return Part(
            kind=kind,
            name=definition.name,
            lines=(first, definition.last_line),
            signature=(first, self._head_end(body) if body else definition.head_line),
            parent=definition.parent,
            summary=summary_of((*self._doc(body), *prose))[:NAME_CHARACTERS],
            comment_lines=len(comment),
            receiver=definition.receiver,
            traits=definition.traits,
            type_parameters=definition.type_parameters,
        )

    def _is_comment(self, line: str) -> bool:
        return f"{line} ".startswith(self._language.comment)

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

    def _loose_code(self, symbols: Sequence[Part], imports: Sequence[Node]) -> Iterator[Part]:
        """Passages of what is neither a symbol nor an import, unless it is only a few lines."""
        spans = [(part.lines[0] - part.comment_lines, part.lines[1]) for part in symbols]
        spans += [(line_of(node), node.end_point[0] + 1) for node in imports]
        start = 1
        for first, last in sorted([*spans, (len(self._lines) + 1, 0)]):
            for passage in passages(self._lines, (start, first - 1), prose=False):
                if not symbols or self._code_lines(passage) >= LOOSE_CODE_LINES:
                    yield passage
            start = max(start, last + 1)

    def _code_lines(self, part: Part) -> int:
        lines = (line.strip() for line in self._lines[part.lines[0] - 1 : part.lines[1]])
        return sum(any(map(str.isalnum, line)) for line in lines if not self._is_comment(line))


def _order(one: Import) -> tuple[int, str, str, str, str]:
    return one.line, one.module, one.name, one.alias, one.path
