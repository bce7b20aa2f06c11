"""`runs`: the flight recorder."""

from typing import Annotated

import typer

from api.cli.options import Format, FormatOption, WorkspaceOption, desk, text_argument
from api.cli.output import counts, remark, show, table
from api.cli.packs import ExplainOption, show_pack
from api.settings import read_settings
from application import citations, runs, selections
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
) -> None:
    """List runs, newest first, or look into one.

    Example: satchel runs --limit 5
    """
    if context.invoked_subcommand:
        return
    with desk(workspace) as at:
        listed = at.call(runs.list_runs, runs.ListRuns(limit, workspace=workspace))
    rows = [
        (run.id, run.started_at.strftime(_TIME), run.workflow, run.selections, run.title[:70])
        for run in listed.runs
    ]
    text = table(("RUN", "STARTED (UTC)", "WORKFLOW", "PACKS", "TASK"), rows) if rows else ""
    show(listed, text, format)
    if listed.more or not rows:
        remark("There are older runs: raise --limit." if rows else "No runs yet: try satchel pack.")


@app.command("show")
def show_run(
    run: RunArgument, format: FormatOption = Format.TEXT, workspace: WorkspaceOption = DEFAULT
) -> None:
    """List the packs that a run was given.

    Example: satchel runs show run-k2a5q7f3xe
    """
    with desk(workspace) as at:
        usage = at.call(runs.get_context_usage, runs.GetContextUsage(run, workspace=workspace))
    rows = [
        (s.id, s.time.strftime(_TIME), s.agent, s.role, s.revision, s.hash[:12], counts(s.included))
        for s in usage.selections
    ]
    heads = ("SELECTION", "TIME (UTC)", "AGENT", "ROLE", "REVISION", "HASH", "ITEMS")
    older = f"and {usage.older:,} older\n" if usage.older else ""
    show(usage, table(heads, rows) + older, format)


@app.command("pack")
def show_selection(
    selection: Annotated[str, typer.Argument(help="A selection's id.")],
    explain: ExplainOption = False,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
) -> None:
    """Print an earlier pack exactly as it was.

    Example: satchel runs pack sel-q7f3xek2a5
    """
    with desk(workspace) as at:
        request = selections.GetSelection(selection, workspace=workspace)
        pack = at.call(selections.get_selection, request)
    show_pack(pack, explain, format)


@app.command("cite")
def check_citations(
    run: RunArgument,
    answer: Annotated[str, typer.Argument(help="An agent's answer, or - to read it from stdin.")],
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
) -> None:
    """Say which citations in an answer the run was given. Fails if any was invented.

    Example: satchel runs cite run-k2a5q7f3xe - < answer.md
    """
    text = text_argument(answer, "The answer", read_settings())
    with desk(workspace) as at:
        request = citations.CheckCitations(run, text, workspace=workspace)
        checked = at.call(citations.check_citations, request)
    rows = [(one, "delivered") for one in checked.delivered]
    rows += [(one, "invented") for one in checked.invented]
    show(checked, table(("CITATION", "STATE"), rows), format)
    if checked.invented:
        raise Refusal(f"The run was never given {', '.join(checked.invented)}.")
