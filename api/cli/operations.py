"""`serve`, `apply` and `token`."""

import sys
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from api.cli.options import Format, FormatOption, ServerOption, client
from api.cli.output import remark, show, table
from api.settings import read_settings
from api.wiring import wire
from application import tokens
from domain.errors import Invalid, Refusal
from domain.identity import DEFAULT
from infrastructure.decoding import decode

OrgOption = Annotated[
    str, typer.Option("--org", help="The organization. On a server, the token's own is used.")
]

token_app = typer.Typer(
    help="Issue, list and revoke tokens.\n\nExample: satchel token list --org acme",
    no_args_is_help=True,
)


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8420,
) -> None:
    """Serve the HTTP API and the console. The API's reference is at /docs.

    Example: satchel serve --port 8420
    """
    from api.console.door import Door
    from api.http import serve as server

    settings = read_settings()
    server.serve(wire(settings), host, port, Door(settings.console_hosts))


def apply(
    file: Annotated[Path, typer.Option("--file", "-f", help="The YAML file, or - for stdin.")],
    workspace: Annotated[
        str | None, typer.Option(help="By default, the one that the file names.")
    ] = None,
    org: OrgOption = DEFAULT,
    server: ServerOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Declare a workspace: all of the file takes effect, or none of it.

    Example: satchel apply -f workspace.yaml
    """
    from api.declaration import batch_of
    from api.routes import run_batch
    from infrastructure.yaml_text import BadYaml, load_yaml

    settings = read_settings()
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as stream:
            data = stream.read(settings.limits.request_bytes + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {file}: {error.strerror}.") from error
    settings.limits.check("request_bytes", str(file), len(data))
    if (text := decode(data)) is None:
        raise Invalid(f"{file} is binary data, not YAML.")
    try:
        batch = batch_of(load_yaml(text, settings.limits), workspace)
    except BadYaml as error:
        raise Invalid(f"{file}, {error}.") from error
    done = client(settings, server, org)(run_batch, batch)
    for command, result in zip(batch.commands, done.results, strict=True):
        for warning in result.get("warnings", ()):
            remark(f"{command.path}: {warning}")
    start = done.position - done.appended
    pairs = zip(batch.commands, done.results, strict=True)
    changed = [
        command.path.lstrip("/") or "workspace" for command, r in pairs if r["position"] > start
    ]
    show(done, "".join(f"saved {path}\n" for path in changed) or "Nothing to change.\n", format)


class StaffRole(StrEnum):
    ADMIN = "admin"
    EDITOR = "editor"
    HARNESS = "harness"
    AUDITOR = "auditor"


@token_app.command("create")
def create_token(
    role: Annotated[StaffRole, typer.Option(help="What it may do.")],
    org: OrgOption = DEFAULT,
    subject: Annotated[str | None, typer.Option(help="Who acts with it.")] = None,
    workspace: Annotated[
        list[str] | None, typer.Option(help="Limit it to this workspace. May be repeated.")
    ] = None,
    days: Annotated[
        int | None, typer.Option(min=1, max=36_500, help="Expire after so many.")
    ] = None,
    server: ServerOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Issue a token, and print it. It is never shown again.

    Example: satchel token create --org acme --role harness --days 90
    """
    expires_at = datetime.now(UTC) + timedelta(days) if days else None
    request = tokens.CreateToken(role.value, subject, tuple(workspace or ()) or None, expires_at)
    created = client(read_settings(), server, org)(tokens.create_token, request)
    show(created, f"{created.token}\n", format)


@token_app.command("list")
def list_tokens(
    org: OrgOption = DEFAULT, server: ServerOption = None, format: FormatOption = Format.TEXT
) -> None:
    """List the organization's tokens.

    Example: satchel token list --org acme
    """
    listed = client(read_settings(), server, org)(tokens.list_tokens, tokens.ListTokens())
    rows = [
        (
            *(one.id, one.subject, one.role, ",".join(one.workspaces or ["all"])),
            "revoked" if one.revoked_at else one.expires_at.date() if one.expires_at else "never",
        )
        for one in listed.items
    ]
    show(listed, table(("ID", "SUBJECT", "ROLE", "WORKSPACES", "EXPIRES"), rows), format)


@token_app.command("revoke")
def revoke_token(
    id: Annotated[str, typer.Argument(help="As `token list` shows it.")],
    org: OrgOption = DEFAULT,
    server: ServerOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Make a token useless, at once.

    Example: satchel token revoke 3fa9c2d41b7e8a05 --org acme
    """
    written = client(read_settings(), server, org)(tokens.revoke_token, tokens.RevokeToken(id))
    show(written, "", format)
