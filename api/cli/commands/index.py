"""`index`."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import typer

from api.checkouts.client import open_checkout
from api.cli.options import Format, FormatOption, RevOption, with_shared_options
from api.cli.output import counts, remark, show, table
from api.cli.target_options import Target
from application.maps.reports import MapReport, Skipped
from domain.errors import Invalid
from domain.maps.version import Reason
from projections.graph.queries.gaps import kind_of_file

LISTED_ROWS = 20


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
    groups = _grouped(report.skipped)
    if groups:
        text += "\n" + table(("REASON", "PATH"), map(_row, groups[:LISTED_ROWS]))
    if more := sum(map(len, groups[LISTED_ROWS:])):
        text += f"and {more:,} more; --format json lists them all\n"
    elif len(groups) < len(report.skipped):
        text += "--format json lists them all\n"
    return text


def _grouped(skipped: Sequence[Skipped]) -> list[list[Skipped]]:
    """A row for each file or, if they are too many, for each reason and kind of file.

    Every reason gets its largest row before any gets a second, so that none is cut off.
    """
    groups: dict[Reason, dict[str, list[Skipped]]] = {}
    for one in skipped:
        kind = kind_of_file(one.path) if len(skipped) > LISTED_ROWS else one.path
        groups.setdefault(one.reason, {}).setdefault(kind, []).append(one)
    turns = zip_longest(
        *(sorted(kinds.values(), key=len, reverse=True) for kinds in groups.values())
    )
    rows = [group for turn in turns for group in turn if group]
    return sorted(rows[:LISTED_ROWS], key=lambda group: group[0].reason) + rows[LISTED_ROWS:]


def _row(group: Sequence[Skipped]) -> tuple[str, str]:
    first, kind = group[0], kind_of_file(group[0].path)
    return first.reason, f"{len(group):,} of {kind}, such as {first.path}" if group[
        1:
    ] else first.path
