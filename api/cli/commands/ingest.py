"""`ingest`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import replace

from api.checkouts.client import checkout_around
from api.cli.options import Format, FormatOption, RepoOption, with_shared_options
from api.cli.output import remark, remarks, show
from api.cli.target_options import Target
from domain.errors import Invalid
from domain.identity import DEFAULT
from domain.knowledge.page import slug
from domain.knowledge.unmatched import choices
from domain.wording import counted
from infrastructure.repository.checkout import printable

if TYPE_CHECKING:
    from api.checkouts.ingest import Report

OF_REPOSITORY = "repository:"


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
    from api.checkouts.ingest import Ingestion

    kind = kind and slug(kind)
    with target.checkout_client() as at:
        checkout = None if at.settings.server else checkout_around(at.settings, repo)
        name_of = at.name if remove or collection else at.identify
        name = name_of(checkout) if checkout else None
        own = f"{OF_REPOSITORY}{name}" if name else DEFAULT
        into = Ingestion(at, collection or own, None if collection else name, kind, origin)
        holders = into.holders(paths)
        others = set[str]().union(*holders.of_path.values()) - {into.collection}
        shared = sorted(one for one in others - {DEFAULT} if not one.startswith(OF_REPOSITORY))
        if shared and not collection:
            raise Invalid(f"Some of this is in {', '.join(shared)}. Name one with --collection.")
        report = into.remove(paths) if remove else into.add(paths)
        problems = list(report.problems)
        # Or the first copy would go stale, and be read by those whom the collection keeps out.
        for earlier in sorted(others & {own, DEFAULT}) if collection else ():
            moved = into.remove_copies(paths, earlier)
            remark(f"Removed {counted(moved.removed, 'earlier copy')} from {earlier}.")
            problems += (replace(one, path=f"{one.path}, in {earlier}") for one in moved.problems)
        remarks(f"Some of this is in {one} too, and stays there." for one in shared)
    show(report, _summary(report), format)
    if collection and collection not in holders.collections:
        state = "is new" if report.added else "does not exist"
        there_are = choices("other collection", holders.collections, collection)
        remarks([f"The collection {collection!r} {state}. {there_are}"])
    remarks(
        f"Nothing in {report.collection} came from {printable(str(path))}."
        for path, held_in in holders.of_path.items()
        if remove and report.collection not in held_in
    )
    remarks(f"{note.path}: {note.reason}" for note in problems)
    if problems:
        raise typer.Exit(1)


def _summary(report: "Report") -> str:
    kept = f", {report.kept:,} kept" if report.kept else ""
    skipped = sorted(Counter(note.reason for note in report.skipped).items())
    return (
        f"{report.collection}: {report.added:,} added, {report.changed:,} changed, "
        f"{report.removed:,} removed, {report.unchanged:,} unchanged{kept}\n"
    ) + "".join(f"skipped {count:,}: {reason}\n" for reason, count in skipped)
