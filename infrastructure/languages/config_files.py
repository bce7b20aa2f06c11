"""Reading a repository's JSON and TOML, which may hold anything at all."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from projections.graph.linking.resolver import Tree

Json = dict[str, Any]

MOST_DOTS = 500
"""In one line of TOML. The parser's time grows with the square of a dotted key's length."""


class Malformed(Exception):
    """The file is not in its format. The index report lists it as a parse failure."""


def parse_json(text: str) -> Json:
    """A file's object, comments and trailing commas allowed."""
    import json

    import json5

    for parse in (json.loads, json5.loads):
        with suppress(ValueError, RecursionError):
            return as_object(parse(text.strip() or "{}"))
    raise Malformed


def parse_toml(text: str) -> Json:
    import tomllib

    if all(line.count(".") <= MOST_DOTS for line in text.split("\n")):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(text)
    raise Malformed


def read_config(tree: Tree, path: str, parse: Callable[[str], Json] = parse_json) -> Json:
    """A file that is missing or malformed sets nothing."""
    try:
        return parse(tree.text(path) or "")
    except Malformed:
        return {}


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
