"""Serving a few functions as tools on stdio. Each one's types and docstring describe it."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib.metadata import version
from inspect import getdoc
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, get_type_hints
from urllib.parse import unquote

import anyio
import anyio.to_thread
import msgspec
from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from domain.errors import NotFound, Refusal
from domain.values import invalid
from projections.packs.index import Progress


class Answer(NamedTuple):
    text: str
    """What a model reads."""
    data: object
    """The same for a program, as the HTTP API gives it."""


class Call(NamedTuple):
    """A call of a tool, as the client made it."""

    tool: str
    arguments: dict[str, Any]
    roots: Sequence[Path]
    """The folders that the client is working in, if it says."""


Tool = Callable[[Any, Call], Answer]
Reporting = Callable[[Progress], AbstractContextManager[None]]
"""Sends the progress of slow work to a function, for as long as a block lasts."""
T = TypeVar("T")

PROGRESS_SECONDS = 0.5
ROOTS_SECONDS = 2

_TEXT_ONLY = ("claude-code", "codex-mcp-client")
"""These give their model any structured content in place of the text, at four times the size."""


def changes_state(tool: T) -> T:
    """Marks a tool that does more than read, and than put on record what it gave."""
    vars(tool)["changes_state"] = True
    return tool


def serve(
    tools: Sequence[Tool],
    instructions: str | None = None,
    reporting: Reporting = lambda _: nullcontext(),
) -> None:
    by_name = {tool.__name__: tool for tool in tools}
    one_at_a_time = anyio.CapacityLimiter(1)  # so that two calls never index the same edit

    async def list_tools(context: object, parameters: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_described(tool) for tool in tools])

    async def call_tool(
        context: ServerRequestContext, asked: types.CallToolRequestParams
    ) -> types.CallToolResult:
        progress = _progress_to(context)

        def run(tool: Tool, call: Call) -> Answer:
            with reporting(progress):
                return tool(_bound(tool, call.arguments), call)

        try:
            if (tool := by_name.get(asked.name)) is None:
                raise NotFound("tool", asked.name)
            call = Call(asked.name, asked.arguments or {}, await _roots(context))
            text, data = await anyio.to_thread.run_sync(run, tool, call, limiter=one_at_a_time)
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
            "satchel",
            version=version("satchel"),
            instructions=instructions,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
        )
        async with stdio_server() as (read, write):  # it also turns stray output away from stdout
            await server.run(read, write, server.create_initialization_options())

    anyio.run(run)


async def _roots(context: ServerRequestContext) -> list[Path]:
    """Asked at each call, since a session may have moved to another worktree."""
    client = context.session.client_params
    if client and client.capabilities.roots is not None:
        with suppress(MCPError, ValueError), anyio.move_on_after(ROOTS_SECONDS):
            answer = await context.session.send_request(
                types.ListRootsRequest(), types.ListRootsResult
            )
            return [Path(unquote(root.uri.path or "")) for root in answer.roots]
    return []


def _progress_to(context: ServerRequestContext) -> Progress:
    """The protocol wants a number that only grows, so it is the seconds that have passed."""
    loop, began = asyncio.get_running_loop(), time.monotonic()
    last = -math.inf

    def report(step: str, done: int, total: int) -> None:
        nonlocal last
        if (now := time.monotonic()) - last >= PROGRESS_SECONDS:
            last, message = now, f"{step}: {done:,} of {total:,}"
            sending = context.session.report_progress(round(now - began, 1), message=message)
            asyncio.run_coroutine_threadsafe(sending, loop)

    return report


def _described(tool: Tool) -> types.Tool:
    shape = get_type_hints(tool)["arguments"]
    schema = msgspec.json.schema(shape)["$defs"][shape.__name__]
    is_read_only = not getattr(tool, "changes_state", False)
    return types.Tool(
        name=tool.__name__,
        description=" ".join((getdoc(tool) or "").split()),
        input_schema=schema,
        annotations=types.ToolAnnotations(
            read_only_hint=is_read_only, destructive_hint=False, open_world_hint=False
        ),
    )


def _bound(tool: Tool, arguments: dict[str, Any]) -> object:
    try:
        return msgspec.convert(arguments, get_type_hints(tool)["arguments"])
    except msgspec.ValidationError as error:
        raise invalid(error) from error
