"""The options and arguments that commands share."""

import inspect
import sys
from collections.abc import Callable
from datetime import date, datetime
from enum import StrEnum
from pathlib import Path
from typing import IO, Annotated, Any

import typer

from api.settings import read_settings
from domain.errors import Invalid, Refusal
from infrastructure.decoding import decode, plain


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def day_option(help: str) -> Any:
    def day(text: str) -> date:
        try:
            return datetime.strptime(text, "%Y-%m-%d").date()  # noqa: DTZ007
        except ValueError:
            raise typer.BadParameter(f"{text!r} is no date like 2026-03-10.") from None

    return typer.Option(parser=day, metavar="DATE", help=help)


FormatOption = Annotated[Format, typer.Option(help="How to print the result.")]
RepoOption = Annotated[
    Path | None, typer.Option(help="The repository's folder. By default, the one around here.")
]
RevOption = Annotated[
    str | None, typer.Option(help="Read this git revision, not the working tree.")
]
BudgetOption = Annotated[
    int | None, typer.Option(min=0, help="The most bytes of items. By default, 12000.")
]
TodayOption = Annotated[date | None, day_option("The date that counts as today.")]
ServerOption = Annotated[str | None, typer.Option(help="Use this server, not the local store.")]
OrgOption = Annotated[
    str | None,
    typer.Option(help="The organization. By default SATCHEL_ORG or, on a server, the token's."),
]
AsOfOption = Annotated[
    str | None, typer.Option(help="Answer as at this log position or ISO 8601 time.")
]
SinceOption = Annotated[str | None, typer.Option(help="A date, a time, or a span ago such as 7d.")]
UntilOption = Annotated[str | None, typer.Option(help="The same. A date takes in all of that day.")]
RunArgument = Annotated[str, typer.Argument(help="A run's id.")]
SelectionArgument = Annotated[str, typer.Argument(help="A selection's id.")]


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command's first parameter is a dataclass. Offer its fields as options instead."""
    first, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(first.annotation).parameters

    def run(**arguments: Any) -> None:
        command(first.annotation(**{name: arguments.pop(name) for name in shared}), **arguments)

    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__dict__["__signature__"] = inspect.Signature([*own, *shared.values()])
    run.__annotations__ = {one.name: one.annotation for one in (*own, *shared.values())}
    return run


def text_argument(argument: str, what: str) -> str:
    """The argument's text, or that of standard input if the argument is `-`."""
    limits = read_settings().limits
    if argument == "-":
        data = sys.stdin.buffer.read(limits.task_bytes + 1)
    else:
        data = argument.encode(errors="surrogateescape")
    limits.check("task_bytes", what, len(data))
    if argument != "-" and argument == data.decode(errors="replace"):
        return plain(argument)
    if (text := decode(data)) is None:
        raise Invalid(f"{what} is binary data, not text.")
    return text


def yaml_argument(file: Path) -> object:
    from infrastructure.yaml_text import BadYaml, load_yaml

    limits = read_settings().limits
    with file_argument(file) as stream:
        data = stream.read(limits.request_bytes + 1)
    limits.check("request_bytes", str(file), len(data))
    if (text := decode(data)) is None:
        raise Invalid(f"{file} is binary data, not YAML.")
    try:
        return load_yaml(text, limits)
    except BadYaml as error:
        raise Invalid(f"{file}, {error}.") from error


def file_argument(file: Path) -> IO[bytes]:
    """The file, or standard input if its name is `-`."""
    try:
        return sys.stdin.buffer if str(file) == "-" else file.open("rb")
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from error
