"""Which pages govern a task: as a manifest, as a receipt, and at the head of a pack."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from application.context import Context, Request
from application.judgments import JudgePages, Judgments, judge_pages
from application.library import Consult, library_of
from application.masking import masked
from application.workspace import reading, writing
from domain.errors import Invalid
from domain.identity import DEFAULT, Id
from domain.limits import Limits
from domain.pack.candidate import Subject, cite_passage
from domain.pack.corpus import Field, Shape
from domain.pack.query import Governing
from domain.paths import Purpose
from domain.values import Count
from domain.wiki.borderline import borderline, reconsidered
from domain.wiki.manifest import Manifest, Navigation, manifest_of, navigation
from domain.wiki.receipt import RECEIPT, Receipt
from domain.wiki.relevance import telling_terms
from domain.wiki.shortlist import MOST_PAGES, Ask, Verdict, shortlist
from domain.wiki.wiki import Wiki
from projections.arrays import hashed
from projections.library import Library
from projections.subjects import describe_node

_CRUX = re.compile(r"(^|: )(decision( outcome)?|solution)$", re.IGNORECASE)
"""The heading of the passage that stands for a page too long to show whole."""


class GetManifest(Consult, frozen=True):
    task: str
    paths: tuple[str, ...] = ()
    project: Annotated[str, Meta(min_length=1, max_length=200)] | None = None
    max: Count = MOST_PAGES
    judge_borderline: bool = False
    """Have the operator's model judge the pages just past the cut."""


def get_manifest(context: Context, request: GetManifest) -> Manifest:
    """List the pages that govern a task, in order of precedence, and why the others do not."""
    library = library_of(reading(context, request), request)
    ask = ask_of(request, context.services.limits)
    judge = partial(judge_pages, context) if request.judge_borderline else None
    code = list(_navigation(library, ask.task))
    return compile_manifest(library.wiki, ask, code, judge, request.workspace)


def compile_manifest(
    wiki: Wiki,
    ask: Ask,
    code: Sequence[Navigation],
    judge: Callable[[JudgePages], Judgments] | None = None,
    workspace: str = DEFAULT,
) -> Manifest:
    ordered = sorted(
        code, key=lambda one: (one.repo != ask.project, -one.symbols_matched, one.repo)
    )
    pages = shortlist(wiki, ask)
    if judge:
        texts = tuple(f"{one.page.title}\n{one.page.summary}" for one in borderline(pages))
        pages = reconsidered(
            pages, judge(JudgePages(ask.task, texts, workspace=workspace)).probabilities
        )
    return manifest_of(ask, wiki.today, pages, ordered)


def ask_of(request: GetManifest, limits: Limits) -> Ask:
    limits.check("task_bytes", "The task", len(request.task.encode()))
    limits.check("page_rows", "The list of paths", len(request.paths))
    if not request.task.strip():
        raise Invalid("The task is empty. Say in a few words what is to be done.")
    if request.project and re.search(r"[/\\\0]|^\.+$", request.project):
        raise Invalid(f"The project {request.project!r} must be the name of one folder.")
    paths = (path.replace("\\", "/").removeprefix("./") for path in request.paths)
    return Ask(*masked((request.task.strip(), tuple(paths))), request.project, request.max)


class GetNavigation(Consult, frozen=True):
    task: str


class Navigated(Struct, frozen=True):
    code_navigation: tuple[Navigation, ...]


def get_navigation(context: Context, request: GetNavigation) -> Navigated:
    """Rank each map's source files by how many of their symbols match a task."""
    context.services.limits.check("task_bytes", "The task", len(request.task.encode()))
    library = library_of(reading(context, request), request)
    return Navigated(tuple(_navigation(library, request.task)))


def _navigation(library: Library, task: str) -> Iterator[Navigation]:
    terms = hashed(telling_terms(task))
    for pin, one in zip(library.maps, library.map_views, strict=True):
        view = one.view
        hits = [hits.row for hits in view.look_up(Field.PART_NAME, terms)]
        nodes = np.unique(np.concatenate([np.zeros(0, int), *hits]))
        is_code = view.nodes.purpose[nodes] == Purpose.SOURCE
        symbols = nodes[is_code & (view.nodes.shape[nodes] != Shape.PASSAGE)]
        files = np.searchsorted(view.file_nodes, view.nodes.file[symbols]).tolist()
        yield from navigation(pin.repository, (view.files[file].path for file in files))


class WriteReceipt(Request, frozen=True):
    manifest: Manifest
    fabric_root: str | None = None
    """The name of the corpus's folder. By default, the workspace's."""
    revision: str | None = None


class WrittenReceipt(Struct, frozen=True):
    id: Id
    position: int
    path: str
    """Where its file belongs in a corpus."""
    file: str


def write_receipt(context: Context, request: WriteReceipt) -> WrittenReceipt:
    """Record that a manifest was delivered. The same one again records nothing."""
    root = request.fabric_root or request.workspace
    receipt = masked(Receipt(request.manifest, root, request.revision))
    id = receipt.id
    with writing(context, request) as workspace:
        # The first stands, so that a later commit to the corpus does not rewrite the file.
        if (first := workspace.find(RECEIPT, id)) and first.fabric_root == receipt.fabric_root:
            receipt = first
        workspace.save(RECEIPT, id, receipt)
    return WrittenReceipt(id, workspace.position, receipt.path, receipt.as_file().decode())


def governing(library: Library, task: str, paths: tuple[str, ...]) -> list[Governing]:
    """The pages that a manifest would select, as a pack can show them."""
    if not library.wiki.pages:
        return []
    return [_shown(library, one) for one in shortlist(library.wiki, Ask(task, paths)).selected]


def _shown(library: Library, verdict: Verdict) -> Governing:
    page = verdict.page
    indexed, file = library.document_of(page)
    facts = indexed.facts(file.facts)
    standing = "; ".join([f"{verdict.tier} {page.type}", *verdict.warnings])

    def labelled(subject: Subject) -> Subject:
        return replace(subject, name=f"{subject.name or page.stem} ({standing})")

    if not facts.parts:  # it has no text, or that has been erased
        return Governing((), verdict.reason)
    cruxes = [index for index, part in enumerate(facts.parts) if _CRUX.search(part.name)]
    crux = describe_node(page.repository, file, facts, cruxes[0] if cruxes else 0, "page")
    whole = replace(
        crux,
        citation=cite_passage(page.repository, file.path, 0),
        name=page.title,
        lines=(facts.parts[0].lines[0], facts.parts[-1].lines[1]),
    )
    return Governing((labelled(whole), labelled(crux)), verdict.reason)
