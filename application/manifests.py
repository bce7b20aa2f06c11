"""Which pages govern a task."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

from msgspec import Meta

from application.context import Context
from application.judgments import JudgePages, Judgments, judge_pages
from application.library import Consult, library_of
from application.masking import masked
from application.navigation import navigation_in
from application.workspace import reading
from domain.errors import Invalid
from domain.identity import DEFAULT
from domain.limits import Limits
from domain.paths import normal
from domain.values import Count
from domain.wiki.borderline import borderline, reconsidered
from domain.wiki.manifest import Manifest, Navigation, manifest_of
from domain.wiki.shortlist import MOST_PAGES, Ask, shortlist
from domain.wiki.wiki import Wiki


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
    code = list(navigation_in(library, ask.task))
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
    paths = map(normal, request.paths)
    return Ask(*masked((request.task.strip(), tuple(paths))), request.project, request.max)
