"""`memory`: the notes that agents are given once a person has approved them."""

from collections.abc import Callable
from typing import Annotated

import typer
from msgspec.structs import replace

from api.checkouts.client import checkout_around
from api.cli.options import Format, FormatOption, RepoOption, text_argument, with_shared_options
from api.cli.output import remark, remarks, show, table
from api.cli.target_options import Target, TargetInTime
from application.core.context import Context
from application.entities import kinds, memories
from application.entities.memories import DecideMemory, MemoryState
from domain.entities.memory import Level, Status

app = typer.Typer()


@app.callback(invoke_without_command=True)
@app.command("list")
@with_shared_options
def list_notes(
    target: TargetInTime,
    context: typer.Context,
    status: Annotated[
        Status | None, typer.Option(help="By default, those proposed and those approved.")
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """List the notes that agents are given, and those that await a decision.

    Example: satchel memory list --status proposed
    """
    if context.invoked_subcommand:
        return
    notes, listing = [], kinds.MEMORIES.types.signature("page")[0]
    for one in [status] if status else ["proposed", "approved"]:
        request = listing(status=one)
        notes += (page := target.call(kinds.MEMORIES.page, request)).items
        while page.next:
            notes += (
                page := target.call(kinds.MEMORIES.page, replace(request, after=page.next))
            ).items
    rows = [
        (it.id, it.status, f"{it.scope} {it.scope_id}", " ".join(it.text.split())) for it in notes
    ]
    show({"items": notes}, table(("NOTE", "STATUS", "SCOPE", "TEXT"), rows) if rows else "", format)
    if not rows:
        remark("No notes. Add one with satchel memory propose.")


@app.command("propose")
@with_shared_options
def propose(
    target: Target,
    text: Annotated[str, typer.Argument(help="The note, or - to read it from stdin.")],
    scope: Annotated[
        Level | None,
        typer.Option(help="By default the workflow of the repository here, or else the workspace."),
    ] = None,
    scope_id: Annotated[str | None, typer.Option(help="Which one of that scope.")] = None,
    repo: RepoOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Propose a note, and print its id.

    Example: satchel memory propose "Amounts are whole cents, never floats."
    """
    note = text_argument(text, "The note")
    is_for_here = scope in (None, "workflow") and not scope_id
    if is_for_here and (checkout := checkout_around(target.settings, repo)):
        with target.checkout_client() as client:
            state = client.propose(checkout, note)
    else:
        level = scope or ("workflow" if scope_id else "workspace")
        state = target.call(memories.propose_memory, memories.ProposeMemory(note, level, scope_id))
    show(state, f"{state.id}\n", format)
    remarks([*state.warnings, f"To put it in force: satchel memory approve {state.id}"])


def _add_decision(name: str, use_case: Callable[[Context, DecideMemory], MemoryState]) -> None:
    def decide(
        target: Target,
        id: Annotated[str, typer.Argument(metavar="NOTE", help="A note's id.")],
        format: FormatOption = Format.TEXT,
    ) -> None:
        state = target.call(use_case, DecideMemory(id=id))
        show(state, f"{state.id} is {state.status}.\n", format)

    decide.__doc__ = f"{use_case.__doc__}\n\nExample: satchel memory {name} mem-k2a5q7f3xe"
    app.command(name)(with_shared_options(decide))


_add_decision("approve", memories.approve_memory)
_add_decision("reject", memories.reject_memory)
_add_decision("retire", memories.retire_memory)
