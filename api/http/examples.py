"""An example for any schema. Values go by the field's name, so they agree across calls."""

from typing import Any

Json = dict[str, Any]

_HASH = "9f2c" * 16
_BY_NAME: Json = {
    "workspace": "shop",
    "card": "pay-17",
    "run": "run-k2a5q7f3xe",
    "selection": "sel-q7f3xek2a5",
    "citation": "K7f3k2a5q:L40",
    "repository": "shop",
    "ref": "main",
    "path": "auth/tokens.py",
    "files": ["auth/tokens.py"],
    "title": "Refresh tokens are not rotated",
    "description": "A refresh token can be used twice.",
    "text": "Rotate a refresh token each time that it is used.",
    "query": "refresh token rotation",
    "component": "auth",
    "model": "small-model",
    "actor": "harness",
    "method": "PUT",
    "commands": [{"method": "PUT", "path": "/cards/pay-17", "body": {"title": "Rotate tokens"}}],
    "request": {"messages": [{"role": "user", "content": "Rotate the refresh token."}]},
    "at": "after_answer",
    "answer": "Tokens are rotated in [K7f3k2a5q:L40].",
    "budget_bytes": 12_000,
    "size_bytes": 912,
    "position": 42,
}
_BY_FORMAT = {"date-time": "2026-03-10T12:00:00Z", "date": "2026-03-10"}
_BY_TYPE: Json = {"string": "default", "integer": 1, "number": 1.5, "boolean": False, "null": None}
_TELLING = ("description", "title", "at", "request")
"""Optional fields without which an example of a request would show nothing."""


def example_of(schema: Json, schemas: Json, name: str = "", *, whole: bool = False) -> Any:
    """With `whole`, optional fields are shown too."""
    if "$ref" in schema:
        return example_of(schemas[schema["$ref"].rpartition("/")[2]], schemas, name, whole=whole)
    if "anyOf" in schema:
        options = (one for one in schema["anyOf"] if one.get("type") != "null")
        return example_of(next(options), schemas, name, whole=whole)
    if "enum" in schema:
        return _BY_NAME[name] if _BY_NAME.get(name) in schema["enum"] else schema["enum"][0]
    if "[0-9a-f]{64}" in schema.get("pattern", ""):
        return _HASH
    if "properties" in schema:
        shown = schema["properties"] if whole else (*schema.get("required", ()), *_TELLING)
        return {
            field: example_of(inner, schemas, field, whole=whole)
            for field, inner in schema["properties"].items()
            if field in shown
        }
    return _plain(schema, schemas, name, whole)


def _plain(schema: Json, schemas: Json, name: str, whole: bool) -> Any:
    kind, known = schema.get("type", "string"), _BY_NAME.get(name)
    if kind == "array":
        items = schema.get("prefixItems") or [schema.get("items", {})]
        if isinstance(known, list) and (
            isinstance(known[0], dict) or items[0] == {"type": "string"}
        ):
            return known
        return [example_of(item, schemas, whole=whole) for item in items]
    if kind == "object":
        return known if isinstance(known, dict) else {}
    if "contentEncoding" in schema:
        return "cHJpbnQoMSkK"
    usual = _BY_FORMAT.get(schema.get("format", "")) or _BY_TYPE[kind]
    return known if type(known) is type(usual) else usual
