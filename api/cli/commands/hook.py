"""`hook`: the command that an editor runs at each event of a session."""

import sys

import typer

from api import hook_call
from api.checkouts.client import wire_client
from api.cli.options import Format, with_shared_options
from api.cli.output import remark, show
from api.cli.target_options import Target
from api.editors.editor import Editor
from api.editors.hook import answer
from api.editors.known import EDITORS
from application.checkouts.client import CheckoutClient
from domain.errors import Refusal

app = typer.Typer(
    help="Answer an event of an editor's session.\n\nExample: satchel hook claude-code",
    no_args_is_help=True,
)


def _add(editor: Editor) -> None:
    def hook(target: Target) -> None:
        def connect() -> CheckoutClient:
            return wire_client(target.client(is_patient=False), settings, target.workspace)

        try:
            limits = (settings := target.settings).limits
            data = sys.stdin.buffer.read(limits.request_bytes + 1)
            limits.check("request_bytes", "The hook's input", len(data))
            show(None, answer(editor, data, settings, connect), Format.TEXT)
        except Exception as error:  # exit 2 would block the prompt or the tool, and 1 interrupt
            problem = str(error) if isinstance(error, Refusal) else repr(error)
            hook_call.note_failure(editor.name, problem)
            remark(f"satchel: {problem}")

    hook.__doc__ = (
        f"Read an event of {editor.title}'s on stdin, and answer it. Always exits 0.\n\n"
        f"Example: satchel hook {editor.name} < event.json"
    )
    lenient = {"ignore_unknown_options": True, "allow_extra_args": True}
    app.command(editor.name, context_settings=lenient)(with_shared_options(hook))


for _editor in EDITORS.values():
    _add(_editor)
