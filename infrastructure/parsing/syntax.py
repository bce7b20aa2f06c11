"""Running a language's grammar and query over a text, within a time limit."""

import time
from functools import cache
from importlib.resources import files
from pkgutil import resolve_name

import tree_sitter
from tree_sitter import Node

from infrastructure import languages
from infrastructure.languages import Language

Match = dict[str, list[Node]]

_READ_BYTES = 1 << 16


class ParseFailure(Exception):
    pass


def matches(language: Language, source: bytes, seconds: float) -> tuple[list[Match], bool]:
    """Every match of the language's query, and whether the text has syntax errors."""
    grammar, query = _compiled(language.grammar, language.queries)
    deadline, processor_deadline = time.monotonic() + seconds, time.process_time() + seconds

    def is_late(*_: object) -> bool:
        # A busy machine must not fail a file, but processor time is too slow to read this often.
        return time.monotonic() > deadline and time.process_time() > processor_deadline

    try:
        # The time limit works only with a read callback, not with bytes.
        tree = tree_sitter.Parser(grammar).parse(
            lambda start, _: source[start : start + _READ_BYTES], progress_callback=is_late
        )
    except ValueError as error:
        raise ParseFailure from error
    found = tree_sitter.QueryCursor(query).matches(tree.root_node, progress_callback=is_late)
    if is_late():
        raise ParseFailure
    return [captures for _, captures in found], tree.root_node.has_error


@cache
def _compiled(
    name: str, queries: tuple[str, ...]
) -> tuple[tree_sitter.Language, tree_sitter.Query]:
    grammar = tree_sitter.Language(resolve_name(name)())
    source = "\n".join((files(languages) / query).read_text("utf-8") for query in queries)
    return grammar, tree_sitter.Query(grammar, source)
