"""Many commands, of which all take effect or none."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from api.calls.route import WORKSPACE, Method, Route
from application.core.context import Context, Request
from application.core.session import Reading
from application.history.configuration import changes_in_streams, superseded_by
from application.history.revisions import EntityChange
from domain.entities.kind import Removed, Saved
from domain.errors import Invalid, Refusal
from domain.log.envelope import Scope
from domain.values import Count, Value


class Command(Value, frozen=True):
    method: Method
    path: str
    """What follows the workspace in the call's own path, such as `/cards/42`."""
    body: dict[str, Any] = {}
    if_match: Count | None = None


class Batch(Request, frozen=True):
    commands: Annotated[tuple[Command, ...], Meta(min_length=1)]


class Batched(Struct, frozen=True):
    results: tuple[dict[str, Any], ...]
    appended: int
    """How many events there were. 0 means that nothing needed changing."""
    position: int


def run_commands(routes: Sequence[Route], context: Context, request: Batch) -> Batched:
    context.services.limits.check("batch_commands", "The batch", len(request.commands))
    writer, start = context.services.writer, WORKSPACE.format(workspace=request.workspace)
    calls, results, routes = [], [], [route for route in routes if route.batchable]
    for number, command in enumerate(request.commands, 1):
        with _blamed(number, command):
            calls.append(_bound(routes, context, start + command.path.rstrip("/"), command))
    with writer.writing():
        before = writer.head()
        streams = [route.stream_of(bound) for route, bound in calls if route.stream_of]
        writer.read_ahead(Scope(context.caller.organization, request.workspace), streams)
        for number, (route, bound) in enumerate(calls, 1):
            with _blamed(number, request.commands[number - 1]):
                results.append(msgspec.to_builtins(route.use_case(context, bound)))
        return Batched(tuple(results), writer.head() - before, writer.head())


class Preview(Struct, frozen=True):
    changes: tuple[EntityChange, ...]
    superseded_runs: tuple[str, ...]
    warnings: tuple[str, ...]


class _Undo(Exception):
    pass


def preview_commands(routes: Sequence[Route], context: Context, request: Batch) -> Preview:
    """Carry the commands out, look at what they did, and roll them back."""
    services = context.aside().services
    with suppress(_Undo), services.writer.writing():
        before = Reading(context, request.workspace)
        done = run_commands(routes, replace(context, services=services), request)
        after = Reading(context, request.workspace)
        events = list(after.all_events(after=before.position, until=after.position))
        entities = (one.stream for one in events if isinstance(one.event, Saved | Removed))
        changes = tuple(changes_in_streams(before, after, list(dict.fromkeys(entities))))
        raise _Undo
    pairs = zip(request.commands, done.results, strict=True)
    warnings = (f"{one.path}: {it}" for one, result in pairs for it in result.get("warnings", ()))
    return Preview(changes, tuple(superseded_by(before, events)), tuple(warnings))


@contextmanager
def _blamed(number: int, command: Command) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        where = f"Command {number} ({command.method} {command.path[:200]})"
        refusal.args = (f"{where}: {refusal} Nothing in the batch took effect.",)
        raise


def _bound(
    routes: Sequence[Route], context: Context, path: str, command: Command
) -> tuple[Route, Struct]:
    for route in routes:
        if route.method == command.method and (match := route.pattern.fullmatch(path)):
            route.admit(context.caller, match.groupdict())
            return route, route.bind(match.groupdict(), {}, command.body, command.if_match)
    raise Invalid("That is no command that a batch can hold.")
