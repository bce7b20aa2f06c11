"""`exec`, `mcp` and `hook`: the commands that connect an agent to Satchel."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from api.cli.options import Format, RepoOption, with_shared_options
from api.cli.output import remark, remarks, show
from api.cli.target_options import Target
from api.settings import read_settings
from domain.errors import Conflict
from domain.identity import DEFAULT

hook_app = typer.Typer(
    help="Answer an editor's prompt hook.\n\nExample: satchel hook claude-code",
    no_args_is_help=True,
)


@with_shared_options
def execute(
    target: Target,
    command: Annotated[list[str], typer.Argument(help="The agent's command, after --.")],
    card: Annotated[str, typer.Option(help="The card to work on.")],
    station: Annotated[str | None, typer.Option(help="By default, the card's own.")] = None,
    agent: Annotated[str, typer.Option(help="Who takes part.")] = DEFAULT,
    role: Annotated[str, typer.Option(help="Its role in the run.")] = "worker",
    model: Annotated[str, typer.Option(help="The model to name in the record.")] = "unknown",
    env: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A variable to pass on. May be repeated."),
    ] = None,
    lease: Annotated[
        int, typer.Option(min=1, max=86_400, help="Seconds for which a token outlives its runner.")
    ] = 60,
) -> None:
    """Run an agent on a card, with its brief and its search tool, and stop it if superseded.

    Example: satchel exec --card pay-17 --env OPENAI_API_KEY -- ./agent.sh
    """
    from api.runner.attempt import Runner
    from api.runner.home import inherited

    settings, environment = target.settings, inherited(env or ())
    with ExitStack() as stack:
        call, address = target.client(), settings.server
        if address is None:
            from api.http.serve import beside
            from api.wiring import wire

            address = stack.enter_context(beside(wire(settings)))
        runner = Runner(
            call=call,
            server=address,
            workspace=target.workspace,
            agent=agent,
            role=role,
            model=model,
            lease_seconds=lease,
            warn=remarks,
        )
        outcome = runner.run(card, station, command, environment)
    if outcome.changes:
        changes = "; ".join(map(str, outcome.changes))
        raise Conflict(f"Run {outcome.run} was superseded, so discard its work: {changes}.")
    raise typer.Exit(outcome.status)


@with_shared_options
def mcp(
    target: Target,
    repo: RepoOption = None,
    attempt: Annotated[
        Path | None, typer.Option(help="Serve only the search tool, as `exec` stages it.")
    ] = None,
) -> None:
    """Serve Satchel's tools to an editor, over stdio.

    Example: satchel mcp --repo ~/src/shop
    """
    from api.mcp.tools import serve

    if attempt:
        from api.mcp.attempt import AttemptTools

        serve([AttemptTools.from_file(attempt).knowledge_search])
        return
    from api.mcp.editor import EditorTools

    with target.checkout_client() as client:
        serve(EditorTools(client, target.settings, repo).all())


@hook_app.command(
    "claude-code", context_settings={"ignore_unknown_options": True, "allow_extra_args": True}
)
@with_shared_options
def claude_code(target: Target) -> None:
    """Read a UserPromptSubmit event and print a pack for its prompt. Always exits 0.

    Example: satchel hook claude-code < event.json
    """
    from api.checkouts.hook import Prompt, is_worth_showing, pack_for, withhold

    try:
        limits = read_settings().limits
        data = sys.stdin.buffer.read(limits.request_bytes + 1)
        limits.check("request_bytes", "The hook's input", len(data))
        submitted = msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"), type=Prompt)
        with target.checkout_client() as client:
            pack = pack_for(client, target.settings, submitted)
            if pack and is_worth_showing(pack):
                show(None, pack.block, Format.TEXT)
            elif pack:
                sys.stdout.close()  # once the run has ended, this prompt again would start another
                withhold(client, pack)
    except Exception as error:  # exit 2 would erase the user's prompt, and 1 interrupt them
        remark(f"satchel: {error}")
