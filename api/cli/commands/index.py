"""`index`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from api.checkouts.client import open_checkout
from api.cli.options import Format, FormatOption, RevOption, with_shared_options
from api.cli.output import counts, remark, show, table
from api.cli.target_options import Target
from application.maps.reports import MapReport
from domain.errors import Invalid

LISTED_FILES = 20


@with_shared_options
def index(
    target: Target,
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="DIR", help="By default, the repository around here."),
    ] = None,
    rev: RevOption = None,
    name: Annotated[
        str | None, typer.Option(help="The repository's name. By default, its folder's.")
    ] = None,
    ref: Annotated[
        str | None, typer.Option(help="The ref to record it under. By default, the branch.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="With --name, join that repository though it differs.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Map a repository, and report what is in the map and what was left out.

    Example: satchel index ~/src/shop --rev v2.1
    """
    if force and not name:
        raise Invalid("--force needs --name, to say which repository this checkout is of.")
    checkout = open_checkout(target.settings, folder, rev)
    with target.checkout_client() as client:
        taken = None if name else client.find(checkout).instead_of
        report = client.index(checkout, name, ref, force=force)
    show(report, _summary(report), format)
    if taken:
        remark(
            f"Another repository or workflow is called {taken}, so this is {report.repository}. "
            f"If they are one repository, index again with --name {taken} --force."
        )


def _summary(report: MapReport) -> str:
    reasons = Counter(skipped.reason.value for skipped in report.skipped)
    text = (
        f"{report.repository} at {report.ref}, version {report.version}\n"
        f"nodes: {counts(report.nodes)}\nedges: {counts(report.edges)}\n"
        f"left out or read only as text: {counts(reasons)}\n"
    )
    if report.skipped:
        rarest_first = sorted(report.skipped, key=lambda one: (reasons[one.reason], one.reason))
        rows = [(one.reason, one.path) for one in rarest_first[:LISTED_FILES]]
        text += "\n" + table(("REASON", "PATH"), rows)
    if len(report.skipped) > LISTED_FILES:
        text += f"and {len(report.skipped) - LISTED_FILES:,} more; --format json lists them all\n"
    return text
