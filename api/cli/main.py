"""The `satchel` command. Results go to stdout and remarks to stderr."""

import io
import sys

import typer

from api.cli import (
    agents,
    audit,
    eval,
    knowledge,
    manifest,
    map,
    operations,
    packs,
    runs,
    store,
    ui,
)
from domain.errors import Invalid, Refusal

REFUSED, WRONG_USAGE = 1, 2

app = typer.Typer(
    help="The context engine and flight recorder for coding agents.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(packs.pack)
app.command()(packs.index)
app.command("eval")(eval.evaluate)
app.command("open")(packs.open_citation)
app.command()(knowledge.ingest)
app.command()(knowledge.search)
app.command()(manifest.manifest)
app.command()(knowledge.thread)
app.command()(knowledge.lint)
app.add_typer(map.app, name="map")
app.add_typer(runs.app, name="runs")
app.command("exec")(agents.execute)
app.command()(agents.mcp)
app.add_typer(agents.hook_app, name="hook")
for command in (audit.verify, audit.rebuild, audit.replay, audit.diff, audit.erase):
    app.command()(command)
app.command()(store.export)
app.command("import")(store.restore)
app.command()(store.relay)
app.command()(operations.serve)
app.command()(ui.ui)
app.command()(operations.apply)
app.add_typer(operations.token_app, name="token")


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # a block's hash is of these bytes
    try:
        app(prog_name="satchel")
    except Refusal as refusal:
        print(f"satchel: {refusal}", file=sys.stderr)
        sys.exit(WRONG_USAGE if isinstance(refusal, Invalid) else REFUSED)
