"""`pack`, `index` and `open`."""

from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from api.cli.options import (
    AsOfOption,
    Format,
    FormatOption,
    RevOption,
    ServerOption,
    WorkspaceOption,
    desk,
    moment,
    text_argument,
)
from api.cli.output import counts, remark, show, table
from api.desk import open_checkout
from api.settings import read_settings
from application import citations, local
from application.map_reports import MapReport
from application.selections import Pack
from domain.identity import DEFAULT
from domain.pack.block import one_line

LISTED_FILES = 20

ExplainOption = Annotated[
    bool, typer.Option("--explain", help="Show each signal's share of each item's score.")
]


def pack(
    task: Annotated[str, typer.Argument(help="What is to be done, or - to read it from stdin.")],
    repo: Annotated[
        Path | None, typer.Option(help="The folder to map. By default, the repository around here.")
    ] = None,
    rev: RevOption = None,
    paths: Annotated[
        list[str] | None, typer.Option(help="A file or folder that matters. May be repeated.")
    ] = None,
    budget: Annotated[
        int | None, typer.Option(min=0, help="The most bytes of items. By default, 12000.")
    ] = None,
    today: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="The date that counts as today.")
    ] = None,
    explain: ExplainOption = False,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
) -> None:
    """Print what an agent should read for a task, and record it.

    Example: satchel pack "Refresh tokens are not rotated on logout" --paths auth/
    """
    settings = read_settings()
    text = text_argument(task, "The task", settings)
    local.split_task(text)
    checkout = open_checkout(settings, repo, rev)
    with desk(workspace, server, settings) as at:
        packed = at.pack(checkout, text, paths or (), budget, today.date() if today else None)
    show_pack(packed, explain, format)


def show_pack(pack: Pack, explain: bool, format: Format) -> None:
    show(pack, pack.block + (_explanation(pack) if explain else ""), format)
    if not pack.items:
        remark("Nothing fits the budget." if pack.omitted else "Nothing matched the task.")
    if pack.order == "model_failed":
        remark("The model gave no usable choice, so this is the rule's order.")
    if format == Format.TEXT:
        items = "1 item" if len(pack.items) == 1 else f"{len(pack.items)} items"
        remark(
            f"{items}, {pack.size_bytes:,} of {pack.budget_bytes:,} bytes; "
            f"{pack.selection}, revision {pack.revision} in {pack.run}"
        )


def _explanation(pack: Pack) -> str:
    lines = [""]
    for item in pack.items:
        lines.append(one_line(f"{item.score:6.2f}  [{item.citation}] {item.path} {item.name}"))
        shares = ", ".join(f"{signal} {share:+.2f}" for signal, share in item.signals.items())
        lines.append(f"        {item.reason}: {shares}")
    return "\n".join(lines) + "\n"


def index(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="By default, the repository around here."),
    ] = None,
    rev: RevOption = None,
    name: Annotated[
        str | None, typer.Option(help="The repository's name. By default, its folder's.")
    ] = None,
    ref: Annotated[
        str | None, typer.Option(help="The ref to record it under. By default, the branch.")
    ] = None,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
) -> None:
    """Map a repository, and report what is in the map and what was left out.

    Example: satchel index ~/src/shop --rev v2.1
    """
    settings = read_settings()
    checkout = open_checkout(settings, folder, rev)
    with desk(workspace, server, settings) as at:
        report = at.index(checkout, name, ref)
    show(report, _summary(report), format)


def _summary(report: MapReport) -> str:
    reasons = Counter(skipped.reason.value for skipped in report.skipped)
    text = (
        f"{report.repository}, version {report.version}\n"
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


def open_citation(
    citation: Annotated[str, typer.Argument(help="As it stands in a pack.")],
    selection: Annotated[
        str | None, typer.Option(help="By default, the latest selection that delivered it.")
    ] = None,
    format: FormatOption = Format.TEXT,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
    as_of: AsOfOption = None,
) -> None:
    """Print the whole text behind a citation, as it was when it was delivered.

    Example: satchel open K7f3k2a5q:L40
    """
    request = citations.OpenCitation(
        citation.strip("[] "), selection, workspace=workspace, as_of=moment(as_of)
    )
    with desk(workspace, server) as at:
        cited = at.call(citations.open_citation, request)
    show(cited, cited.text, format)
    if format == Format.TEXT and cited.lines:
        remark(one_line(f"{cited.path}:{cited.lines[0]}-{cited.lines[1]} in {cited.selection}"))
