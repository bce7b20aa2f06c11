"""The OpenAPI document, from the route table and the use cases' own types."""

from collections.abc import Sequence
from typing import Any

import msgspec

from api.calls import problems
from api.calls.route import IF_MATCH, Route
from api.http import live
from api.http.examples import example_of
from domain.access.token import Role
from domain.entities.precondition import Precondition

Json = dict[str, Any]

_REFERENCE = "#/components/schemas/{name}"
_READ_ONLY = {"readOnly": True, "description": "May be sent back as it was read, and is ignored."}
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A retry with the same key takes effect once, and gets the same answer.",
    "schema": {"type": "string", "minLength": 1, "maxLength": 255},
}
_CONDITIONS = [
    {
        "name": name,
        "in": "header",
        "description": description,
        "schema": {"type": "string", "pattern": r'^(\*|(W/)?"[0-9]+"(, ?(W/)?"[0-9]+")*)$'},
    }
    for name, description in {
        "If-Match": 'The ETags, one of which it must have. `*` is any, and "0" none yet.',
        "If-None-Match": "The ETags that it must not have. `*` asks that there be none yet.",
    }.items()
]


def document(routes: Sequence[Route]) -> Json:
    types = [
        problems.Problem,
        *(one for route in routes for one in (route.request, route.response)),
    ]
    (problem, *references), schemas = msgspec.json.schema_components(types, ref_template=_REFERENCE)
    paths: Json = {}
    for route, request, response in zip(routes, references[::2], references[1::2], strict=True):
        whole = schemas[request["$ref"].rpartition("/")[2]]
        operation = _operation(route, whole, response, schemas)
        paths.setdefault(route.path, {})[route.method.lower()] = operation
    for request in references[::2]:
        schemas.pop(request["$ref"].rpartition("/")[2], None)  # spread over each call's parts
    del schemas[Precondition.__name__]  # it comes in headers
    return {
        "openapi": "3.1.0",
        "info": {"title": "Satchel", "version": "1"},
        "security": [{"token": []}],
        "paths": paths | _outside_the_table(),
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "responses": {
                "Problem": {
                    "description": "Refused. `detail` names the cause.",
                    "content": {problems.MEDIA_TYPE: {"schema": problem}},
                }
            },
        },
    }


def _operation(route: Route, request: Json, response: Json, schemas: Json) -> Json:
    properties, required = request["properties"], request.get("required", [])

    def parameter(name: str, place: str) -> Json:
        is_required = place == "path" or name in required
        described = {"name": name, "in": place, "required": is_required}
        example = {"example": example_of(properties[name], schemas, name)} if is_required else {}
        return described | {"schema": _never_null(properties[name])} | example

    def content(schema: Json, *, whole: bool) -> Json:
        example = example_of(schema, schemas, whole=whole)
        return {"application/json": {"schema": schema, "example": example}}

    steps = [step for step in route.path.split("/") if "{" not in step]
    operation: Json = {
        "operationId": route.name,
        "tags": [steps[min(3, len(steps) - 1)]],
        "summary": route.summary.partition("\n")[0],
        "description": f"Roles: {', '.join([Role.ADMIN, *sorted(route.roles)])}.",
        "parameters": [
            *(parameter(name, "path") for name in route.path_fields),
            *(parameter(name, "query") for name in route.query_fields),
            *([_KEY] if route.method != "GET" else []),
            *(_CONDITIONS if IF_MATCH in route.types else []),
        ],
        "responses": {
            "200": {"description": "Done.", "content": content(response, whole=True)},
            **{
                str(status.value): {"$ref": "#/components/responses/Problem"}
                for status in problems.STATUSES.values()
            },
        },
    }
    if route.body_fields:
        body = {
            "type": "object",
            "properties": {name: properties[name] for name in route.body_fields}
            | dict.fromkeys(route.read_only_fields, _READ_ONLY),
            "required": [name for name in required if name in route.body_fields],
            "additionalProperties": False,
        }
        operation["requestBody"] = {
            "required": bool(body["required"]),
            "content": content(body, whole=False),
        }
    return operation


def _never_null(schema: Json) -> Json:
    """Remove null from a parameter's schema, since an absent parameter is simply left out."""
    options = [one for one in schema.get("anyOf", ()) if one != {"type": "null"}]
    return schema if not options else options[0] if len(options) == 1 else {"anyOf": options}


def _outside_the_table() -> Json:
    refused = {"$ref": "#/components/responses/Problem"}

    def get(path: str, summary: str, media_type: str, example: object, **more: object) -> Json:
        schema = {"type": "string" if isinstance(example, str) else "object"}
        content = {media_type: {"schema": schema, "example": example}}
        responses = {"200": {"description": "Done.", "content": content}, "default": refused}
        call = {"operationId": path[1:], "tags": ["monitoring"], "summary": summary}
        return {path: {"get": call | {"responses": responses} | more}}

    json = "application/json"
    return (
        get("/healthz", "Whether the process is up.", json, {"status": "alive"}, security=[])
        | get("/readyz", "Whether it can serve.", json, {"status": "ready"}, security=[])
        | get("/metrics", "Prometheus metrics.", "text/plain", "satchel_log_position 42.0\n")
        | get(
            live.PATH,
            "Follow the events live. `Last-Event-ID` resumes.",
            live.MEDIA_TYPE,
            'id: 42\ndata: {"specversion":"1.0","id":"42"}\n\n',
            operationId="follow_events",
            tags=["events"],
            parameters=[
                {
                    "name": name,
                    "in": "query",
                    "schema": {"type": "integer" if name == "after" else "string"},
                }
                for name in ("after", "type", "stream", "actor", "since", "until", "only_workspace")
            ],
        )
    )
