"""Serving a few functions as tools on stdio. Each one's types and docstring describe it."""

from collections.abc import Callable, Sequence
from importlib.metadata import version
from inspect import getdoc
from typing import Any, NamedTuple, get_type_hints

import anyio
import anyio.to_thread
import msgspec
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from domain.errors import NotFound, Refusal
from domain.values import invalid


class Answer(NamedTuple):
    text: str
    """What a model reads."""
    data: object
    """The same for a program, as the HTTP API gives it."""


Tool = Callable[[Any], Answer]

_TEXT_ONLY = ("claude-code", "codex-mcp-client")
"""These give their model any structured content in place of the text, at four times the size."""


def serve(tools: Sequence[Tool]) -> None:
    by_name = {tool.__name__: tool for tool in tools}
    one_at_a_time = anyio.CapacityLimiter(1)  # so that two calls never index the same edit

    async def list_tools(context: object, parameters: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in tools])

    async def call_tool(
        context: ServerRequestContext, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            if (tool := by_name.get(call.name)) is None:
                raise NotFound("tool", call.name)
            arguments = _bound(tool, call.arguments or {})
            text, data = await anyio.to_thread.run_sync(tool, arguments, limiter=one_at_a_time)
        except Refusal as refusal:
            return types.CallToolResult(
                content=[types.TextContent(text=str(refusal))], is_error=True
            )
        client = context.session.client_params
        is_text_only = client and client.client_info.name in _TEXT_ONLY
        return types.CallToolResult(
            content=[types.TextContent(text=text)],
            structured_content=None
            if is_text_only
            else msgspec.json.decode(msgspec.json.encode(data)),
        )

    async def run() -> None:
        server = Server(
            "satchel", version=version("satchel"), on_list_tools=list_tools, on_call_tool=call_tool
        )
        async with stdio_server() as (read, write):  # it also turns stray output away from stdout
            await server.run(read, write, server.create_initialization_options())

    anyio.run(run)


def _described(tool: Tool) -> types.Tool:
    shape = get_type_hints(tool)["arguments"]
    schema = msgspec.json.schema(shape)["$defs"][shape.__name__]
    return types.Tool(name=tool.__name__, description=getdoc(tool), input_schema=schema)


def _bound(tool: Tool, arguments: dict[str, Any]) -> object:
    try:
        return msgspec.convert(arguments, get_type_hints(tool)["arguments"])
    except msgspec.ValidationError as error:
        raise invalid(error) from error
