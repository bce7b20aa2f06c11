"""`apply`."""

from pathlib import Path
from typing import Annotated

import typer

from api.cli.change_text import of_changes
from api.cli.options import Format, FormatOption, with_shared_options, yaml_argument
from api.cli.output import lines, remark, remarks, show
from api.cli.target_options import Organization


@with_shared_options
def apply(
    organization: Organization,
    file: Annotated[Path, typer.Option("--file", "-f", help="The YAML file, or - for stdin.")],
    workspace: Annotated[
        str | None, typer.Option(help="By default, the one that the file names.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would change, and be superseded.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Declare a workspace: all of the file takes effect, or none of it.

    Example: satchel apply -f examples/workspace.yaml
    """
    from api.calls.declaration import batch_of
    from api.calls.routes import preview_batch, run_batch

    batch = batch_of(yaml_argument(file), workspace)
    if dry_run:
        preview = organization.client()(preview_batch, batch)
        text = of_changes(preview.changes, has_happened=False) or "Nothing to change.\n"
        remarks(preview.warnings)
        show(
            preview,
            text + lines(f"would be superseded: {it}" for it in preview.superseded_runs),
            format,
        )
        return
    done = organization.client()(run_batch, batch)
    for command, result in zip(batch.commands, done.results, strict=True):
        for warning in result.get("warnings", ()):
            remark(f"{command.path}: {warning}")
    start = done.position - done.appended
    pairs = zip(batch.commands, done.results, strict=True)
    changed = [
        command.path.lstrip("/") or "workspace"
        for command, result in pairs
        if result["position"] > start
    ]
    show(done, "".join(f"saved {path}\n" for path in changed) or "Nothing to change.\n", format)
