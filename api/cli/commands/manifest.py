"""`manifest`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from api.cli.options import Format, text_argument, with_shared_options
from api.cli.output import remarks, show
from api.cli.page_options import PageOrFolderOptions
from api.cli.target_options import moment
from application.knowledge.manifests import GetManifest
from domain.knowledge.manifest import faults
from domain.knowledge.markdown import as_markdown
from domain.knowledge.shortlist import MOST_PAGES
from domain.text.printable import printable


class Rendering(StrEnum):
    MARKDOWN = "markdown"
    TEXT = "text"
    JSON = "json"


@with_shared_options
def manifest(
    target: PageOrFolderOptions,
    task: Annotated[str, typer.Option(help="What is to be done, or - to read it from stdin.")],
    paths: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Favour pages about this code path. May be repeated."),
    ] = None,
    project: Annotated[
        str | None, typer.Option(help="Pin this project, and keep the others out.")
    ] = None,
    max: Annotated[int, typer.Option(min=0, help="The most pages to select.")] = MOST_PAGES,
    write_receipt: Annotated[
        bool, typer.Option("--write-receipt", help="Record the manifest, as an event and a file.")
    ] = False,
    judge_borderline: Annotated[
        bool, typer.Option("--judge-borderline", help="Ask SATCHEL_MODEL about pages past the cut.")
    ] = False,
    graph: Annotated[
        Path | None, typer.Option(help="Take the code navigation from this graphify graph.json.")
    ] = None,
    format: Annotated[Rendering, typer.Option(help="How to print it.")] = Rendering.MARKDOWN,
) -> None:
    """List the pages that govern a task, in order of precedence, each with its reason.

    Example: satchel manifest --task "Rotate refresh tokens" --corpus examples/corpus
    """
    from application.checkouts.manifest import keep_receipt, make_manifest, with_graph
    from infrastructure.documents.formats import FileFormats
    from infrastructure.documents.locations import DiskLocation

    limits, text = target.settings.limits, text_argument(task, "The task")
    checkout, folder = target.checkout(), target.folder()
    request = GetManifest(
        task=text,
        paths=tuple(map(printable, paths or ())),
        project=project and printable(project),
        max=max,
        judge_borderline=judge_borderline,
        today=target.today,
        as_of=moment(target.as_of),
    )
    made = make_manifest(
        target,
        request,
        limits,
        checkout=checkout,
        folder=folder,
        navigate=graph is None,
        refresh=target.repo is not None,
    )
    root = DiskLocation(checkout.root if checkout else Path.cwd(), limits)
    named_graph = DiskLocation(graph, limits) if graph else None
    made = with_graph(made, FileFormats(limits), root, named_graph)
    remarks(made.warnings)
    made = replace(made, warnings=())
    if write_receipt:
        path, id = keep_receipt(target, made, folder, DiskLocation(target.settings.home, limits))
        remarks([f"receipt: {path} ({id})"])
    show(made, as_markdown(made), Format.JSON if format == Rendering.JSON else Format.TEXT)
    remarks(f"{one.path}: {one.reason}" for one in faults(made))
