"""`report` and `whatif`: what the runs came to, and what they could have been given."""

import dataclasses
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, cast, get_args

import typer
from msgspec.structs import replace

from api.cli.options import (
    Format,
    FormatOption,
    SinceOption,
    UntilOption,
    with_shared_options,
    yaml_argument,
)
from api.cli.output import counts, lines, remark, remarks, show, table
from api.cli.target_options import TargetInTime
from application.history import totals, what_if
from application.history.totals import Dimension, Figures
from domain.errors import Invalid
from domain.identity import DEFAULT
from domain.wording import counted

_DIMENSIONS = get_args(Dimension)
NAMED_ITEMS = 5


class ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"


@with_shared_options
def report(
    target: TargetInTime,
    by: Annotated[str, typer.Option(help=f"Any of {','.join(_DIMENSIONS)}.")] = "",
    since: SinceOption = None,
    until: UntilOption = None,
    factory: Annotated[str | None, typer.Option(help="Only this factory's runs.")] = None,
    workflow: Annotated[str | None, typer.Option(help="Only this workflow's.")] = None,
    station: Annotated[str | None, typer.Option(help="Only this station's.")] = None,
    format: Annotated[ReportFormat, typer.Option(help="How to print it.")] = ReportFormat.TEXT,
) -> None:
    """Total runs, outcomes, tokens, cost, bytes sent and coverage.

    Example: satchel report --by day,station --since 30d
    """
    names = tuple(by.lower().replace(",", " ").split())
    if unknown := [one for one in names if one not in _DIMENSIONS]:
        raise Invalid(f"--by has {unknown[0]!r}. It takes any of {', '.join(_DIMENSIONS)}.")
    request = totals.GetReport(
        cast("Any", names),
        since,
        until,
        factory,
        workflow,
        station,
        limit=target.settings.limits.page_rows,
    )
    if format == ReportFormat.CSV:
        return show(None, target.call(totals.get_report_csv, request).csv, Format.TEXT)
    found = target.call(totals.get_report, request)
    while len(found.rows) < found.count:
        more = target.call(totals.get_report, replace(request, offset=len(found.rows)))
        found = replace(more, rows=(*found.rows, *more.rows))
    heads = (
        "RUNS",
        "ENDED",
        "SUPERSEDED BY",
        "TOKENS IN",
        "OUT",
        "COST",
        "BYTES SENT",
        "FILES HELD",
        "LINES HELD",
    )
    rows = [(*one.group.values(), *_cells(one)) for one in found.rows if found.by]
    rows.append((*["total", *[""] * len(found.by)][: len(found.by)], *_cells(found.total)))
    text = table((*map(str.upper, found.by), *heads), rows)
    if missed := [(one.runs, one.path or "(erased)") for one in found.missed_files]:
        text += "\n" + table(("RUNS", "EDITED, THOUGH IN NO PACK"), missed)
    return show(found, text, Format(format))


def _cells(figures: Figures) -> Iterator[str | None]:
    yield f"{figures.runs:,}"
    yield from (counts(one) if one else None for one in (figures.outcomes, figures.causes))
    yield from (f"{one:,}" for one in (figures.input_tokens, figures.output_tokens))
    yield from (f"${figures.cost_usd:,.2f}", f"{figures.sent_bytes:,}")
    shares = figures.coverage.files_edited, figures.coverage.lines_read
    yield from (str(one) if one.of else None for one in shares)


@with_shared_options
def whatif(
    target: TargetInTime,
    budget: Annotated[int | None, typer.Option(min=0, help="The budget to try, in bytes.")] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", help="A configuration to try, as for apply.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many of the latest packs to try.")] = 20,
    format: FormatOption = Format.TEXT,
) -> None:
    """Say what a budget or a configuration would have changed in recent packs.

    Example: satchel whatif --budget 20000
    """
    if budget is None and file is None:
        raise Invalid("Give --budget, --file, or both.")
    if not isinstance(declared := yaml_argument(file) if file else {}, dict):
        raise Invalid("The file must be a mapping, with sections such as `factories:`.")
    if target.workspace == DEFAULT:
        target = dataclasses.replace(target, workspace=str(declared.get("workspace") or DEFAULT))
    trial = target.call(what_if.what_if, what_if.WhatIf(budget, declared, limit))
    show(trial, lines(_told(trial)), format)
    remarks(trial.warnings)
    if not trial.packs:
        remark("There is no pack to try it on.")


def _told(trial: what_if.Trial) -> Iterator[str]:
    differing = [one for one in trial.packs if one.added or one.dropped or one.changed]
    for one in differing:
        yield f"{one.selection} in {one.run}: {one.size_bytes[0]:,} to {one.size_bytes[1]:,} bytes"
        for mark, places in {"+": one.added, "-": one.dropped, "~": one.changed}.items():
            for place in places[:NAMED_ITEMS]:
                yield " ".join(
                    filter(
                        None, (f"  {mark}", place.path, place.name, place.how and f"({place.how})")
                    )
                )
            yield from [f"  {mark} and {len(places) - NAMED_ITEMS} more"] * (
                len(places) > NAMED_ITEMS
            )
    before, after = (sum(one.size_bytes[side] for one in trial.packs) for side in (0, 1))
    tried = counted(len(trial.packs), "pack")
    yield f"{len(differing)} of {tried} would differ. Bytes in all: {before:,} → {after:,}."
    if trial.coverage[0].of:
        yield f"Edited files that they hold: {trial.coverage[0]} → {trial.coverage[1]}."
