"""The options that commands share, and what they lead to."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated

import typer
from msgspec.structs import replace

from api.cli.progress import progress_bar
from api.desk import Desk
from api.local import LocalClient
from api.settings import Settings, read_settings
from api.wiring import wire
from application.context import AsOf, Client
from domain.errors import Invalid
from domain.identity import DEFAULT
from infrastructure.decoding import decode
from projections.index import Progress, unobserved


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
WorkspaceOption = Annotated[str, typer.Option("--workspace", help="The workspace to use.")]
RevOption = Annotated[
    str | None, typer.Option("--rev", help="Read this git revision, not the working tree.")
]


ServerOption = Annotated[
    str | None, typer.Option("--server", help="Use this server, not the local store.")
]
AsOfOption = Annotated[
    str | None, typer.Option("--as-of", help="Answer as at this log position or ISO 8601 time.")
]


def client(
    settings: Settings, server: str | None, org: str = DEFAULT, progress: Progress = unobserved
) -> Client:
    if address := server or settings.server:
        from api.remote import RemoteClient

        return RemoteClient(address, settings.token)
    return LocalClient(wire(settings, progress), org)


@contextmanager
def desk(
    workspace: str, server: str | None = None, settings: Settings | None = None
) -> Iterator[Desk]:
    settings = settings or read_settings()
    settings = replace(settings, server=server or settings.server)
    with progress_bar() as progress:
        yield Desk(client(settings, None, progress=progress), settings, workspace, progress)


def moment(as_of: str | None) -> AsOf:
    """A time that names no zone is in UTC, like every time that Satchel prints."""
    if as_of is None or as_of.isdecimal():
        return None if as_of is None else int(as_of)
    try:
        time = datetime.fromisoformat(as_of)
    except ValueError:
        raise Invalid(
            f"--as-of is {as_of!r}: give a position, or a time like 2026-03-10T12:00Z."
        ) from None
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def text_argument(argument: str, what: str, settings: Settings) -> str:
    """The argument's text, or that of standard input if the argument is `-`."""
    if argument == "-":
        data = sys.stdin.buffer.read(settings.limits.task_bytes + 1)
    else:
        data = argument.encode(errors="surrogateescape")
    settings.limits.check("task_bytes", what, len(data))
    if (text := decode(data)) is None:
        raise Invalid(f"{what} is binary data, not text.")
    return text
