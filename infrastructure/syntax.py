"""Running a language's grammar and queries over a text, within a time limit."""

import time
from functools import cache
from importlib.resources import files
from pkgutil import resolve_name

import tree_sitter
from tree_sitter import Node

from infrastructure.languages import Language

Match = dict[str, list[Node]]

_READ_BYTES = 1 << 10
"""Small, because a query reads this much again for each name that one of its predicates tests."""
_TEXT_BYTES = 640


class ParseFailure(Exception):
    pass


class Syntax:
    """One file's tree. The time limit covers the parse and every query after it."""

    def __init__(self, language: Language, source: bytes, seconds: float) -> None:
        self.source = source
        self._grammar = language.grammar
        parser = tree_sitter.Parser(_grammar(language.grammar))
        deadline, processor_deadline = time.monotonic() + seconds, time.process_time() + seconds

        def is_late(*_: object) -> bool:
            # A busy machine must not fail a file, but processor time is slow to read this often.
            return time.monotonic() > deadline and time.process_time() > processor_deadline

        self._is_late = is_late
        try:
            # The time limit works only with a read callback, not with bytes.
            self._root = parser.parse(
                lambda start, _: source[start : start + _READ_BYTES], progress_callback=is_late
            ).root_node
        except ValueError as error:
            raise ParseFailure from error
        self.has_errors = self._root.has_error

    @property
    def root(self) -> Node:
        return self._root

    def matches(self, package: str, queries: tuple[str, ...]) -> list[Match]:
        """Every match of the queries in these files of a package."""
        cursor = tree_sitter.QueryCursor(_query(self._grammar, package, queries))
        found = cursor.matches(self._root, progress_callback=self._is_late)
        if self._is_late():
            raise ParseFailure
        return [captures for _, captures in found]

    def text(self, node: Node | None) -> str:
        """The text of a name. However large the node, only so much is read."""
        if node is None:
            return ""
        start = node.start_byte
        return self.source[start : min(node.end_byte, start + _TEXT_BYTES)].decode(errors="ignore")


@cache
def _grammar(name: str) -> tree_sitter.Language:
    return tree_sitter.Language(resolve_name(name)())


@cache
def _query(grammar: str, package: str, queries: tuple[str, ...]) -> tree_sitter.Query:
    source = "\n".join((files(package) / query).read_text("utf-8") for query in queries)
    return tree_sitter.Query(_grammar(grammar), source)
