"""`ingest`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from api.cli.options import Format, FormatOption, RepoOption, spread
from api.cli.output import remark, remarks, show
from api.cli.places import Place
from api.desk import checkout_around
from domain.errors import Invalid
from domain.identity import DEFAULT
from domain.wiki.page import slug
from domain.wording import counted

OF_REPOSITORY = "repository:"


@spread
def ingest(
    place: Place,
    paths: Annotated[list[Path], typer.Argument(help="Files and folders.")],
    collection: Annotated[
        str | None, typer.Option(help="Share them in this collection, beyond one repository.")
    ] = None,
    kind: Annotated[
        str | None, typer.Option(help="What they are, such as decision or meeting-summary.")
    ] = None,
    origin: Annotated[
        str | None, typer.Option(help="A name for the path that holds on every machine.")
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove what was ingested from these paths.")
    ] = False,
    repo: RepoOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Add documents to what agents may read. Run again, it records only what changed.

    Example: satchel ingest docs/ notes/kickoff.docx --collection handbook
    """
    from api.ingest import Ingestion

    kind = kind and slug(kind)
    with place.desk() as at:
        checkout = None if at.settings.server else checkout_around(at.settings, repo)
        name = (at.name if remove or collection else at.identify)(checkout) if checkout else None
        own = f"{OF_REPOSITORY}{name}" if name else DEFAULT
        into = Ingestion(at, collection or own, None if collection else name, kind, origin)
        others = into.other_holders(paths)
        shared = sorted(one for one in others - {DEFAULT} if not one.startswith(OF_REPOSITORY))
        if shared and not collection:
            raise Invalid(f"Some of this is in {', '.join(shared)}. Name one with --collection.")
        report = into.remove(paths) if remove else into.add(paths)
        # Or the first copy would go stale, and be read by those whom the collection keeps out.
        for earlier in sorted(others & {own, DEFAULT}) if collection else ():
            moved = Ingestion(at, earlier, origin=origin).remove(paths).removed
            remark(f"Removed {counted(moved, 'earlier copy')} from {earlier}.")
        remarks(f"Some of this is in {one} too, and stays there." for one in shared)
    text = (
        f"{report.collection}: {report.added:,} added, {report.changed:,} changed, "
        f"{report.removed:,} removed, {report.unchanged:,} unchanged\n"
    )
    skipped = sorted(Counter(note.reason for note in report.skipped).items())
    show(report, text + "".join(f"skipped {n:,}: {reason}\n" for reason, n in skipped), format)
    remarks(f"{note.path}: {note.reason}" for note in report.problems)
    if report.problems:
        raise typer.Exit(1)
