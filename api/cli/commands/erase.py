"""`erase`."""

from datetime import date
from typing import Annotated

import typer

from api.cli.options import Format, FormatOption, day_option, text_argument, with_shared_options
from api.cli.output import lines, show
from api.cli.target_options import Target
from domain.errors import Invalid
from domain.wording import counted


@with_shared_options
def erase(
    target: Target,
    entity: Annotated[
        str | None, typer.Argument(help="Such as card/pay-17 or source/handbook.")
    ] = None,
    version: Annotated[int | None, typer.Option(min=1, help="Only this revision of it.")] = None,
    repository: Annotated[str | None, typer.Option(help="The repository of --path.")] = None,
    path: Annotated[str | None, typer.Option(help="Every version of this file.")] = None,
    containing: Annotated[
        str | None,
        typer.Option(help="Every body in the workspace that holds this, or - for stdin."),
    ] = None,
    before: Annotated[date | None, day_option("Free the packs and maps unused since then.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Erase a text and all that was derived from it, for good. The log still verifies.

    Example: satchel erase --containing - --dry-run < leaked.txt
    """
    from application.audit import erasing, erasure_targets, retention

    if before and (entity or version or repository or path or containing):
        raise Invalid("--before goes by age alone. Erase a named text by itself.")
    text = containing and text_argument(containing, "The text").strip("\r\n")
    if before:
        done = target.call(retention.erase_before, retention.EraseBefore(before, dry_run))
    else:
        named = erasure_targets.Erase(
            entity=entity,
            version=version,
            repository=repository,
            path=path,
            containing=text,
            dry_run=dry_run,
        )
        done = target.call(erasing.erase, named)
    verbs = ("free" if before else "erase", "remove")
    take, remove = (f"would {verb}" if dry_run else f"{verb}d" for verb in verbs)
    printed = [f"found in {one}" for one in done.found_in]
    printed += (f"{remove} {one}" for one in done.removed)
    printed.append(f"{take} {counted(done.blobs, 'blob')} in workspace {target.workspace}")
    show(done, lines(printed), format)
