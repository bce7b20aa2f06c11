"""`verify`, `rebuild`, `replay`, `diff` and `erase`."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated

import typer

from api.cli.options import (
    Format,
    FormatOption,
    ServerOption,
    WorkspaceOption,
    client,
    desk,
    text_argument,
)
from api.cli.output import show, table
from api.cli.progress import progress_bar
from api.local import LocalClient
from api.settings import read_settings
from api.wiring import wire
from application.context import Context, Req, Res
from domain.comparison import Items
from domain.errors import Invalid, Refusal
from domain.identity import DEFAULT
from domain.pack.block import one_line

EveryOrgOption = Annotated[
    str | None, typer.Option("--org", help="By default all or, on a server, the token's own.")
]
SelectionArgument = Annotated[str, typer.Argument(help="A selection's id.")]

_CAUSES = {
    "erased_content": "text has been erased since",
    "newer_rule": "the pack rule is newer",
    "unexplained": "nothing on record explains it, so run satchel verify and satchel rebuild",
}


def _for_each(
    org: str | None, server: str | None, use_case: Callable[[Context, Req], Res], request: Req
) -> list[Res]:
    settings = read_settings()
    if server or settings.server:
        return [client(settings, server)(use_case, request)]
    with progress_bar() as progress:
        services = wire(settings, progress)
        names = [org] if org else services.log.organizations() or [DEFAULT]
        return [LocalClient(services, name)(use_case, request) for name in names]


def verify(
    head: Annotated[
        str | None, typer.Option(help="A head that an earlier check printed, kept elsewhere.")
    ] = None,
    org: EveryOrgOption = None,
    format: FormatOption = Format.TEXT,
    server: ServerOption = None,
) -> None:
    """Check that no event or blob has been touched, and print each organization's head.

    Example: satchel verify --org acme
    """
    from application import verification

    results = _for_each(org, server, verification.verify, verification.Verify(head))
    lines = []
    for one in results:
        state = "intact" if one.intact else "NOT INTACT"
        checked = f"{one.events:,} events, {one.blobs:,} blobs"
        lines.append(f"{one.organization}: {state}; {checked}; head {one.head}")
        lines += (
            f"  position {f.position}: {f.problem} {f.blob or ''}".rstrip() for f in one.faults
        )
    show({"items": results}, "".join(f"{one_line(line)}\n" for line in lines), format)
    if not all(one.intact for one in results):
        raise typer.Exit(1)


def rebuild(
    audit: Annotated[
        bool, typer.Option("--audit", help="Only compare, and fail if anything differs.")
    ] = False,
    org: EveryOrgOption = None,
    format: FormatOption = Format.TEXT,
    server: ServerOption = None,
) -> None:
    """Build the read models again beside the live ones, and replace whatever differs.

    Example: satchel rebuild --audit
    """
    from application import rebuilding

    use_case = rebuilding.audit_read_models if audit else rebuilding.rebuild_read_models
    results, lines = _for_each(org, server, use_case, rebuilding.Rebuild()), []
    for one in results:
        state = "identical" if one.identical else "DIFFERENT" if audit else "mended"
        lines.append(f"{one.organization}: {state} at position {one.position}")
        lines += (f"  {d.model}, workspace {d.workspace}: {d.what}" for d in one.differences)
    show({"items": results}, "".join(f"{one_line(line)}\n" for line in lines), format)
    if audit and not all(one.identical for one in results):
        raise typer.Exit(1)


def replay(
    selection: SelectionArgument,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
) -> None:
    """Compute a recorded selection again. Fails unless it comes out identical.

    Example: satchel replay sel-q7f3xek2a5
    """
    from application import replays

    with desk(workspace, server) as at:
        result = at.call(replays.replay, replays.Replay(selection, workspace=workspace))
    text = f"identical: {result.recorded_hash}\n" if result.identical else _listed(result.items)
    show(result, text, format)
    if causes := "; ".join(_CAUSES[cause] for cause in result.causes):
        raise Refusal(f"{selection} comes out differently: {causes}.")


def diff(
    selection: SelectionArgument,
    other: SelectionArgument,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
) -> None:
    """Say how two selections differ, and what happened between them.

    Example: satchel diff sel-q7f3xek2a5 sel-b2m4xw6c3d
    """
    from application import replays

    with desk(workspace, server) as at:
        result = at.call(replays.diff, replays.Diff(selection, other, workspace=workspace))
    lines = [f"asked with other {', '.join(result.inputs)}"] * bool(result.inputs)
    lines += [*map(str, result.events), *["and more"] * result.more_events]
    text = "The blocks are identical.\n" if result.identical else _listed(result.items)
    show(result, text + "".join(f"{one_line(line)}\n" for line in lines), format)


def _listed(items: Items | None) -> str:
    rows = [
        (change, one.before, one.after, one.citation, one.path, one.name)
        for change in Items.__struct_fields__
        for one in (getattr(items, change) if items else ())
    ]
    return table(("CHANGE", "WAS", "NOW", "CITATION", "PATH", "NAME"), rows) if rows else ""


def erase(
    entity: Annotated[
        str | None, typer.Argument(help="Such as card/pay-17 or source/handbook.")
    ] = None,
    version: Annotated[int | None, typer.Option(min=1, help="Only this revision of it.")] = None,
    repository: Annotated[str | None, typer.Option(help="The repository of --path.")] = None,
    path: Annotated[str | None, typer.Option(help="Every version of this file.")] = None,
    containing: Annotated[
        str | None, typer.Option(help="Every body that holds this. With -, it is read from stdin.")
    ] = None,
    before: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d"], help="Free the packs and maps unused since this day."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
) -> None:
    """Erase a text and all that was derived from it, for good. The log still verifies.

    Example: satchel erase --containing - --dry-run < leaked.txt
    """
    from application import erasing, erasure_plan, retention

    if before and (entity or path or containing):
        raise Invalid("--before goes by age alone. Erase a named text by itself.")
    text = containing and text_argument(containing, "The text", read_settings()).strip("\r\n")
    with desk(workspace, server) as at:
        if before:
            old = retention.EraseBefore(before.date(), dry_run, workspace=workspace)
            done = at.call(retention.erase_before, old)
        else:
            named = erasure_plan.Erase(
                entity, version, repository, path, text, dry_run, workspace=workspace
            )
            done = at.call(erasing.erase, named)
    remove, take = ("would remove", "would erase") if dry_run else ("removed", "erased")
    removed = "".join(f"{remove} {one}\n" for one in done.removed)
    show(done, f"{removed}{take} {done.blobs:,} blobs\n", format)
