"""The `satchel` command. Results go to stdout and remarks to stderr."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from api.cli.commands import (
    agents,
    apply,
    archive,
    audit,
    erase,
    eval,
    index,
    ingest,
    knowledge,
    manifest,
    map,
    packs,
    relay,
    replays,
    runs,
    serving,
    tokens,
)
from api.cli.help import GroupedCommands
from api.cli.optional_values import WithOptionalValues
from domain.errors import Invalid, Refusal
from infrastructure.descriptors import OutOfDescriptors, is_exhaustion

REFUSED, WRONG_USAGE = 1, 2

app = typer.Typer(
    cls=GroupedCommands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
COMMANDS: dict[str, Callable[..., None]] = {
    "pack": packs.pack,
    "open": packs.open_citation,
    "index": index.index,
    "eval": eval.evaluate,
    "ingest": ingest.ingest,
    "search": knowledge.search,
    "manifest": manifest.manifest,
    "thread": knowledge.thread,
    "lint": knowledge.lint,
    "mcp": agents.mcp,
    "exec": agents.execute,
    "ui": serving.ui,
    "serve": serving.serve,
    "apply": apply.apply,
    "verify": audit.verify,
    "rebuild": audit.rebuild,
    "replay": replays.replay,
    "diff": replays.diff,
    "erase": erase.erase,
    "export": archive.export,
    "import": archive.restore,
    "relay": relay.relay,
}
for name, command in COMMANDS.items():
    summary = (command.__doc__ or "").partition("\n")[0]
    app.command(name, cls=WithOptionalValues, short_help=summary)(command)
app.add_typer(map.app, name="map")
app.add_typer(runs.app, name="runs")
app.add_typer(agents.hook_app, name="hook")
app.add_typer(tokens.app, name="token")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"satchel {version('satchel')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The context engine and flight recorder for coding agents."""


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # a block's hash is of these bytes
    try:
        app(prog_name="satchel")
    except Refusal as refusal:
        print(f"satchel: {refusal}", file=sys.stderr)
        sys.exit(WRONG_USAGE if isinstance(refusal, Invalid) else REFUSED)
    except OSError as error:
        if not is_exhaustion(error):
            raise
        sys.exit(f"satchel: {OutOfDescriptors()}")
