"""Reading a repository's JSON and TOML, which may hold anything at all."""

from typing import Any

from projections.graph.resolver import Tree

Json = dict[str, Any]

MOST_DOTS = 500
"""In one line of TOML. The parser's time grows with the square of a dotted key's length."""


def read_json(tree: Tree, path: str) -> Json:
    return parse_json(tree.text(path) or "")


def parse_json(text: str) -> Json:
    """A file's object, comments and trailing commas allowed. A broken file sets nothing."""
    import json

    import json5

    for parse in (json.loads, json5.loads):
        try:
            return as_object(parse(text))
        except (ValueError, RecursionError):
            continue
    return {}


def parse_toml(text: str) -> Json:
    """A file's tables. A broken file sets nothing."""
    import tomllib

    if any(line.count(".") > MOST_DOTS for line in text.split("\n")):
        return {}
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
