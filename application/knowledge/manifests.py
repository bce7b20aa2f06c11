"""Which pages govern a task."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated

from msgspec import Meta

from application.core.context import Context
from application.core.masking import masked
from application.core.session import reading
from application.knowledge.navigation import navigation_in
from application.knowledge.page_judging import JudgePages, Judgments, judge_pages
from application.knowledge.scope import Consult, knowledge_of
from domain.errors import Invalid
from domain.identity import DEFAULT
from domain.knowledge.borderline import borderline, reconsidered
from domain.knowledge.manifest import Manifest, Navigation, manifest_of
from domain.knowledge.page_set import PageSet
from domain.knowledge.shortlist import MOST_PAGES, Ask, shortlist
from domain.limits import Limits
from domain.text.paths import normal
from domain.values import Count


class GetManifest(Consult, frozen=True):
    task: str
    paths: tuple[str, ...] = ()
    project: Annotated[str, Meta(min_length=1, max_length=200)] | None = None
    max: Count = MOST_PAGES
    judge_borderline: bool = False
    """Have the operator's model judge the pages just past the cut."""


def get_manifest(context: Context, request: GetManifest) -> Manifest:
    """List the pages that govern a task, in order of precedence, and why the others do not."""
    knowledge = knowledge_of(reading(context, request), request)
    ask = ask_of(request, context.services.limits)
    judge = partial(judge_pages, context) if request.judge_borderline else None
    code = list(navigation_in(knowledge, ask.task))
    return compile_manifest(knowledge.page_set, ask, code, judge, request.workspace)


def compile_manifest(
    page_set: PageSet,
    ask: Ask,
    code: Sequence[Navigation],
    judge: Callable[[JudgePages], Judgments] | None = None,
    workspace: str = DEFAULT,
) -> Manifest:
    ordered = sorted(
        code, key=lambda one: (one.repo != ask.project, -one.symbols_matched, one.repo)
    )
    pages = shortlist(page_set, ask)
    if judge:
        texts = tuple(f"{one.page.title}\n{one.page.summary}" for one in borderline(pages))
        pages = reconsidered(
            pages, judge(JudgePages(ask.task, texts, workspace=workspace)).probabilities
        )
    return manifest_of(ask, page_set.today, pages, ordered)


def ask_of(request: GetManifest, limits: Limits) -> Ask:
    limits.check("task_bytes", "The task", len(request.task.encode()))
    limits.check("page_rows", "The list of paths", len(request.paths))
    if not request.task.strip():
        raise Invalid("The task is empty. Say in a few words what is to be done.")
    if request.project and re.search(r"[/\\\0]|^\.+$", request.project):
        raise Invalid(f"The project {request.project!r} must be the name of one folder.")
    task, paths = masked((request.task.strip(), tuple(map(normal, request.paths))))
    return Ask(task=task, paths=paths, project=request.project, max=request.max)
