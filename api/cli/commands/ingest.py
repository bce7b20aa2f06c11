"""`ingest`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from api.checkouts.client import checkout_around
from api.cli.options import Format, FormatOption, RepoOption, with_shared_options
from api.cli.output import remarks, show
from api.cli.target_options import Target

if TYPE_CHECKING:
    from application.checkouts.ingestion import Report


@with_shared_options
def ingest(
    target: Target,
    paths: Annotated[list[Path], typer.Argument(help="Files and folders.", readable=False)],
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
    from application.checkouts.ingest import ingest_paths
    from infrastructure.documents.formats import FileFormats
    from infrastructure.documents.locations import DiskLocation

    settings = target.settings
    with target.checkout_client() as client:
        outcome = ingest_paths(
            client,
            FileFormats(settings.limits),
            [DiskLocation(path, settings.limits) for path in paths],
            checkout=None if settings.server else checkout_around(settings, repo),
            collection=collection,
            kind=kind,
            origin=origin,
            remove=remove,
        )
    show(outcome.report, _summary(outcome.report), format)
    remarks(outcome.remarks)
    remarks(f"{note.path}: left out {note.reason}" for note in outcome.report.left_out)
    remarks(f"{note.path}: {note.reason}" for note in outcome.problems)
    if outcome.problems:
        raise typer.Exit(1)


def _summary(report: "Report") -> str:
    kept = f", {report.kept:,} kept" if report.kept else ""
    skipped = sorted(Counter(note.reason for note in report.skipped).items())
    return (
        f"{report.collection}: {report.added:,} added, {report.changed:,} changed, "
        f"{report.removed:,} removed, {report.unchanged:,} unchanged{kept}\n"
    ) + "".join(f"skipped {count:,}: {reason}\n" for reason, count in skipped)
