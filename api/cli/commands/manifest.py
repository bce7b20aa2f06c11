"""`manifest`."""

import json
from contextlib import suppress
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import replace

from api.cli.options import Format, text_argument, with_shared_options
from api.cli.output import remarks, show
from api.cli.page_options import PageOrFolderOptions
from api.cli.target_options import Target, moment
from application.knowledge import manifests, receipts
from application.knowledge.page_judging import judge_pages
from domain.errors import Invalid, Unavailable
from domain.knowledge.borderline import NO_ANSWER
from domain.knowledge.manifest import Manifest, Navigation
from domain.knowledge.markdown import as_markdown
from domain.knowledge.page_set import UNREADABLE
from domain.knowledge.receipt import id_of
from domain.knowledge.shortlist import MOST_PAGES
from infrastructure.files import replacing
from infrastructure.repository.checkout import printable

if TYPE_CHECKING:
    from api.checkouts.page_folder import Corpus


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
    from api.checkouts.graphify import with_graph

    settings, text = target.settings, text_argument(task, "The task")
    project = project and printable(project)
    request = manifests.GetManifest(text, tuple(map(printable, paths or ())), project, max)
    ask = manifests.ask_of(request, settings.limits)
    checkout, folder = target.checkout(), target.folder()
    if folder:
        code: tuple[Navigation, ...] = ()
        if checkout and not graph:
            with target.checkout_client() as at:
                code = at.navigation(checkout, text, refresh=target.repo is not None)
        judge = partial(target.client(), judge_pages) if judge_borderline else None
        made = manifests.compile_manifest(
            folder.page_set(target.today), ask, code, judge, target.workspace
        )
    else:
        with target.checkout_client() as at:
            when = target.today, moment(target.as_of)
            made = at.manifest(
                checkout, text, ask.paths, project, max, *when, judge=judge_borderline
            )
    try:
        made = with_graph(made, graph, checkout.root if checkout else Path.cwd(), settings)
    except Invalid as refusal:
        if graph:
            raise
        remarks([str(refusal)])  # nobody asked for that file, so it spoils nothing else
    remarks(made.warnings)
    made = replace(made, warnings=())
    if write_receipt:
        _keep(target, made, folder)
    show(made, as_markdown(made), Format.JSON if format == Rendering.JSON else Format.TEXT)
    for one in made.excluded:
        if one.reason.startswith(UNREADABLE) or NO_ANSWER in one.reason:
            remarks([f"{one.path}: {one.reason}"])


def _keep(target: Target, made: Manifest, folder: "Corpus | None") -> None:
    corpus = (printable(folder.root.name), folder.revision) if folder else ()
    receipt = receipts.WriteReceipt(made, *corpus, workspace=target.workspace)
    written = target.client()(receipts.write_receipt, receipt)
    path = (folder.root if folder else target.settings.home) / written.path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not _holds(path, written.id):
            with replacing(path, 0o666) as file:
                file.write(written.file.encode())
    except OSError as error:
        raise Unavailable(f"Cannot write {path}: {error.strerror}.") from error
    remarks([f"receipt: {printable(str(path))} ({written.id})"])


def _holds(path: Path, id: str) -> bool:
    """A sound receipt stands, though a colleague wrote it at another commit."""
    with suppress(OSError, ValueError, AttributeError):
        return id_of(json.loads(path.read_bytes())) == id
    return False
