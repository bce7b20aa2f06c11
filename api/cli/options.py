"""The options that commands share, and what they lead to."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated

import typer

from api.cli.progress import progress_bar
from api.desk import Desk
from api.local import LocalClient
from api.settings import Settings, read_settings
from api.wiring import wire
from domain.errors import Invalid
from infrastructure.decoding import decode


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
WorkspaceOption = Annotated[str, typer.Option("--workspace", help="The workspace to use.")]
RevOption = Annotated[
    str | None, typer.Option("--rev", help="Read this git revision, not the working tree.")
]


@contextmanager
def desk(workspace: str, settings: Settings | None = None) -> Iterator[Desk]:
    settings = settings or read_settings()
    with progress_bar() as progress:
        yield Desk(LocalClient(wire(settings, progress)), settings, workspace, progress)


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
