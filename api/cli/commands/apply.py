"""`apply`."""

from pathlib import Path
from typing import Annotated

import typer

from api.cli.options import Format, FormatOption, file_argument, with_shared_options
from api.cli.output import remark, show
from api.cli.target_options import Organization
from api.settings import read_settings
from domain.errors import Invalid
from infrastructure.decoding import decode


@with_shared_options
def apply(
    organization: Organization,
    file: Annotated[Path, typer.Option("--file", "-f", help="The YAML file, or - for stdin.")],
    workspace: Annotated[
        str | None, typer.Option(help="By default, the one that the file names.")
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Declare a workspace: all of the file takes effect, or none of it.

    Example: satchel apply -f examples/workspace.yaml
    """
    from api.calls.declaration import batch_of
    from api.calls.routes import run_batch
    from infrastructure.yaml_text import BadYaml, load_yaml

    settings = read_settings()
    with file_argument(file) as stream:
        data = stream.read(settings.limits.request_bytes + 1)
    settings.limits.check("request_bytes", str(file), len(data))
    if (text := decode(data)) is None:
        raise Invalid(f"{file} is binary data, not YAML.")
    try:
        batch = batch_of(load_yaml(text, settings.limits), workspace)
    except BadYaml as error:
        raise Invalid(f"{file}, {error}.") from error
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
