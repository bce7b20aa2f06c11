"""`runs`: the flight recorder."""

from typing import Annotated

import typer

from api.cli.options import (
    AsOfOption,
    Format,
    FormatOption,
    ServerOption,
    WorkspaceOption,
    desk,
    moment,
    text_argument,
)
from api.cli.output import counts, remark, show, table
from api.cli.packs import ExplainOption, show_pack
from api.settings import read_settings
from application import citations, recorder, records, runs
from domain.errors import Refusal
from domain.identity import DEFAULT

_TIME = "%Y-%m-%d %H:%M:%S"

RunArgument = Annotated[str, typer.Argument(help="A run's id.")]

app = typer.Typer()


@app.callback(invoke_without_command=True)
def list_runs(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, help="How many runs to list.")] = 20,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
    as_of: AsOfOption = None,
) -> None:
    """List runs, newest first, or look into one.

    Example: satchel runs --limit 5
    """
    if context.invoked_subcommand:
        return
    with desk(workspace, server) as at:
        listed = at.call(
            runs.list_runs, runs.ListRuns(limit=limit, workspace=workspace, as_of=moment(as_of))
        )
    rows = [
        (
            run.id,
            run.started_at.strftime(_TIME),
            run.status,
            run.workflow,
            run.selections,
            (run.title or run.card)[:70],
        )
        for run in listed.items
    ]
    text = (
        table(("RUN", "STARTED (UTC)", "STATUS", "WORKFLOW", "PACKS", "TASK"), rows) if rows else ""
    )
    show(listed, text, format)
    if listed.next or not rows:
        remark("There are older runs: raise --limit." if rows else "No runs yet: try satchel pack.")


@app.command("show")
def show_run(
    run: RunArgument,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
    as_of: AsOfOption = None,
) -> None:
    """List the packs that a run was given.

    Example: satchel runs show run-k2a5q7f3xe
    """
    with desk(workspace, server) as at:
        usage = at.call(
            recorder.get_context_usage, runs.GetRun(run, workspace=workspace, as_of=moment(as_of))
        )
    rows = [
        (
            s.id,
            s.time.strftime(_TIME),
            s.agent,
            s.role,
            s.revision,
            s.hash and s.hash[:12],
            _contents(s),
        )
        for s in usage.selections
    ]
    heads = ("SELECTION", "TIME (UTC)", "AGENT", "ROLE", "REVISION", "HASH", "ITEMS")
    older = f"and {usage.older:,} older\n" if usage.older else ""
    show(usage, table(heads, rows) + older, format)


def _contents(selection: recorder.SelectionSummary) -> str:
    if selection.deleted or selection.included is None:
        return "deleted" if selection.deleted else "imported"
    return counts(selection.included)


@app.command("pack")
def show_selection(
    selection: Annotated[str, typer.Argument(help="A selection's id.")],
    explain: ExplainOption = False,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
    as_of: AsOfOption = None,
) -> None:
    """Print an earlier pack exactly as it was.

    Example: satchel runs pack sel-q7f3xek2a5
    """
    with desk(workspace, server) as at:
        request = records.GetSelection(selection, workspace=workspace, as_of=moment(as_of))
        pack = at.call(records.get_selection, request)
    show_pack(pack, explain, format)


@app.command("cite")
def check_citations(
    run: RunArgument,
    answer: Annotated[str, typer.Argument(help="An agent's answer, or - to read it from stdin.")],
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
    as_of: AsOfOption = None,
) -> None:
    """Say which citations in an answer the run was given. Fails if any was invented.

    Example: satchel runs cite run-k2a5q7f3xe - < answer.md
    """
    text = text_argument(answer, "The answer", read_settings())
    with desk(workspace, server) as at:
        request = citations.CheckCitations(run, text, workspace=workspace, as_of=moment(as_of))
        checked = at.call(citations.check_citations, request)
    rows = [(one, "delivered") for one in checked.delivered]
    rows += [(one, "invented") for one in checked.invented]
    show(checked, table(("CITATION", "STATE"), rows), format)
    if checked.invented:
        raise Refusal(f"The run was never given {', '.join(checked.invented)}.")
