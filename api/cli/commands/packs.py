"""`pack` and `open`."""

from collections.abc import Iterator
from textwrap import wrap
from typing import Annotated

import typer

from api.checkouts.client import open_checkout
from api.cli.options import (
    BudgetOption,
    Format,
    FormatOption,
    RepoOption,
    RevOption,
    TodayOption,
    text_argument,
    with_shared_options,
)
from api.cli.output import lines, remark, remarks, show
from api.cli.target_options import Target, TargetInTime
from application.packs import citations, tasks
from application.packs.stored import Pack
from domain.maps.facts import place_of
from domain.wording import counted

_INDENT = " " * 8

ExplainOption = Annotated[
    bool, typer.Option("--explain", help="Show each signal's share of each item's score.")
]


@with_shared_options
def pack(
    target: Target,
    task: Annotated[
        str,
        typer.Argument(
            help="What is to be done, or - for stdin. Optional with --changes.", show_default=False
        ),
    ] = "",
    repo: RepoOption = None,
    rev: RevOption = None,
    paths: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="A file or folder that matters. May be repeated."),
    ] = None,
    changes: Annotated[
        str | None,
        typer.Option(
            metavar="[BASE]",
            help="Lead with what has changed since BASE, committed or not, and its callers and "
            "tests. By default, since the branch left the main one.",
        ),
    ] = None,
    budget: BudgetOption = None,
    today: TodayOption = None,
    explain: ExplainOption = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Print what an agent should read for a task, and record it.

    Example: satchel pack "Refresh tokens are not rotated on logout" --paths auth/
    """
    text = text_argument(task, "The task")
    if changes is None:
        tasks.require_task(text)
    checkout = open_checkout(target.settings, repo, rev)
    with target.checkout_client() as client:
        made = client.pack(checkout, text, paths or (), budget, today, changes)
    show_pack(made, explain, format)


def show_pack(pack: Pack, explain: bool, format: Format) -> None:
    show(pack, pack.block + lines(_explanation(pack) if explain else ()), format)
    if not pack.items:
        remark("Nothing fits the budget." if pack.omitted else "Nothing matched the task.")
    remarks(pack.warnings)
    if format == Format.TEXT:
        remark(
            f"{counted(len(pack.items), 'item')}, "
            f"{pack.size_bytes:,} of {pack.budget_bytes:,} bytes, "
            f"confidence {pack.confidence or 0:.2f}; "
            f"{pack.selection}, revision {pack.revision} in {pack.run}"
        )


def _explanation(pack: Pack) -> Iterator[str]:
    yield ""
    for item in pack.items:
        largest_first = sorted(item.signals.items(), key=lambda one: -one[1])
        shares = ", ".join(f"{signal} {share:+.2f}" for signal, share in largest_first)
        yield f"{item.score:6.2f}  [{item.citation}] {item.label}"
        yield from wrap(
            f"{item.reason}: {shares}", 100, initial_indent=_INDENT, subsequent_indent=_INDENT
        )


@with_shared_options
def open_citation(
    target: TargetInTime,
    citation: Annotated[str, typer.Argument(help="As it stands in a pack.")],
    selection: Annotated[
        str | None, typer.Option(help="By default, the latest selection that delivered it.")
    ] = None,
    run: Annotated[str | None, typer.Option(help="Look only at what this run was given.")] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Print the whole text behind a citation, as it was when it was delivered.

    Example: satchel open K7f3k2a5q:L40
    """
    request = citations.OpenCitation(citation=citation.strip("[] "), selection=selection, run=run)
    cited = target.call(citations.open_citation, request)
    show(cited, cited.text, format)
    if format == Format.TEXT and cited.lines:
        where = f"{cited.path or cited.source or cited.name}:{cited.lines[0]}-{cited.lines[1]}"
        where = place_of(cited.path or "", cited.lines, cited.cell) if cited.cell else where
        remarks([f"{where} in {cited.selection}" if cited.selection else where])
