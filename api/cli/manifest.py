"""`manifest`."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from api.cli.knowledge import CorpusOption, RepoOption, TodayOption, open_corpus, remarks
from api.cli.options import (
    AsOfOption,
    Format,
    ServerOption,
    WorkspaceOption,
    client,
    desk,
    moment,
    text_argument,
)
from api.cli.output import show
from api.desk import checkout_around
from api.settings import read_settings
from application import manifests, receipts
from application.judgments import judge_pages
from domain.errors import Invalid
from domain.identity import DEFAULT
from domain.wiki.manifest import Navigation
from domain.wiki.markdown import as_markdown
from domain.wiki.shortlist import MOST_PAGES
from domain.wiki.wiki import UNREADABLE
from infrastructure.repository.checkout import printable


class Rendering(StrEnum):
    MARKDOWN = "markdown"
    TEXT = "text"
    JSON = "json"


def manifest(
    task: Annotated[str, typer.Option(help="What is to be done, or - to read it from stdin.")],
    corpus: CorpusOption = None,
    paths: Annotated[
        list[str] | None, typer.Option(help="Favour pages about this code path. May be repeated.")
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
    repo: RepoOption = None,
    today: TodayOption = None,
    format: Annotated[Rendering, typer.Option(help="How to print it.")] = Rendering.MARKDOWN,
    workspace: WorkspaceOption = DEFAULT,
    server: ServerOption = None,
    as_of: AsOfOption = None,
) -> None:
    """List the pages that govern a task, in order of precedence, each with its reason.

    Example: satchel manifest --task "Rotate refresh tokens" --corpus examples/corpus
    """
    from api.corpus import with_graph, write_file

    settings, day = read_settings(), today.date() if today else None
    text = text_argument(task, "The task", settings)
    project = project and printable(project)
    request = manifests.GetManifest(text, tuple(map(printable, paths or ())), project, max)
    ask = manifests.ask_of(request, settings.limits)
    checkout = checkout_around(settings, repo)
    folder = open_corpus(corpus, as_of) if corpus else None
    if folder:
        code: tuple[Navigation, ...] = ()
        if checkout and not graph:
            with desk(workspace, server, settings) as at:
                code = at.navigation(checkout, text, refresh=repo is not None)
        judge = partial(client(settings, server), judge_pages) if judge_borderline else None
        made = manifests.compile_manifest(folder.wiki(day), ask, code, judge, workspace)
    else:
        with desk(workspace, server, settings) as at:
            made = at.manifest(
                checkout, text, ask.paths, project, max, day, moment(as_of), judge=judge_borderline
            )
    try:
        made = with_graph(made, graph, checkout.root if checkout else Path.cwd(), settings)
    except Invalid as refusal:
        if graph:
            raise
        remarks([str(refusal)])  # nobody asked for that file, so it spoils nothing else

    if write_receipt:
        receipt = receipts.WriteReceipt(made, workspace=workspace)
        if folder:
            receipt = replace(
                receipt, fabric_root=printable(folder.root.name), revision=folder.revision
            )
        with desk(workspace, server, settings) as at:
            written = at.call(receipts.write_receipt, receipt)
        write_file(path := (folder.root if folder else settings.home) / written.path, written.file)
        remarks([f"receipt: {printable(str(path))} ({written.id})"])
    show(made, as_markdown(made), Format.JSON if format == Rendering.JSON else Format.TEXT)
    remarks(
        f"{one.path}: {one.reason}" for one in made.excluded if one.reason.startswith(UNREADABLE)
    )
