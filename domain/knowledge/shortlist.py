"""The manifest rule: which pages govern a task, in what order, and why the others do not."""

from collections.abc import Iterator
from typing import NamedTuple

from domain.knowledge.layout import TOP_FOLDERS, top_folder
from domain.knowledge.page import TIERS, Page, Tier, slug
from domain.knowledge.page_set import PageSet, overdue
from domain.knowledge.records.status import STATUSES, UNSETTLED
from domain.knowledge.relevance import Fit, Topic
from domain.text.paths import name_of

MOST_PAGES = 20
NO_MATCH = "no match with the task"

_DONE = frozenset({"done", "answered", "accepted"})
_EXCLUDED_FOLDERS = frozenset(
    {"raw", "traces", "templates", "schemas", "evaluations", "syntheses", "examples", "scripts"}
)
_EXCLUDED_FILES = frozenset({"index.md", "log.md", "readme.md", "agents.md", "contributing.md"})
_SAMPLES = frozenset(
    {"test", "tests", "__tests__", "integration-tests", "e2e", "testdata", "fixtures", "vendor"}
)
"""In a repository, a decision under one of these, or under `projects/`, is not its own."""


class Ask(NamedTuple):
    task: str
    paths: tuple[str, ...] = ()
    project: str | None = None
    max: int = MOST_PAGES


class Verdict(NamedTuple):
    page: Page
    tier: Tier
    reason: str
    fit: Fit
    warnings: tuple[str, ...] = ()


class Shortlist(NamedTuple):
    """Each page is in one list. A second opinion need only move verdicts between the first two."""

    selected: list[Verdict]
    beyond: list[Verdict]
    """Those that govern too but came after the cut, in order."""
    excluded: list[Verdict]
    """The most relevant first."""


def shortlist(page_set: PageSet, ask: Ask) -> Shortlist:
    topic, pages = Topic(ask.task, ask.paths), _considered(page_set)
    named_domains = {domain for name, domain in page_set.ontology.items() if topic.names(name)}
    governing, excluded = [], []
    for page, fit in zip(pages, topic.fits(pages), strict=True):
        tier = "project" if page.type == "commitment" else page_set.tier(page)
        if exclusion := _exclusion(page_set, ask, page, tier):
            excluded.append(Verdict(page=page, tier=tier, reason=exclusion, fit=fit))
            continue
        if page.type == "commitment":
            reason, otherwise = _activation(page_set, topic, page), _wait(page_set, page)
        elif tier == "project":
            reason, otherwise = _project_reason(ask, topic, page, fit), None
        else:
            reason, otherwise = _shared_reason(page_set, named_domains, page, fit), None
        if reason:
            governing.append(
                Verdict(
                    page=page,
                    tier=tier,
                    reason=reason,
                    fit=fit,
                    warnings=tuple(_warnings(page_set, page)),
                )
            )
        else:
            excluded.append(Verdict(page=page, tier=tier, reason=otherwise or NO_MATCH, fit=fit))

    # Both sorts are stable, and the pages came in the order of their paths.
    governing.sort(key=lambda one: (TIERS.index(one.tier), -one.fit.score))
    excluded.sort(key=lambda one: -one.fit.score)
    beyond = [one._replace(reason=f"beyond --max {ask.max}") for one in governing[ask.max :]]
    return Shortlist(governing[: ask.max], beyond, excluded)


def _considered(page_set: PageSet) -> list[Page]:
    """Plain documents are left to search, and a page that is held twice counts once."""
    pages: dict[tuple[str, str], Page] = {}
    for page in page_set.pages:
        if page.repository:
            is_own = page.is_record and "projects" not in page.folders
            is_withheld = any(one.fatal and one.code == "STATUS" for one in page.problems)
            counts = (is_own or is_withheld) and _SAMPLES.isdisjoint(page.folders)
        else:
            in_page_folder = top_folder(page.path) in TOP_FOLDERS
            counts = in_page_folder or bool(page.type or page.status or page.problems)
        if counts:
            pages.setdefault((page.path, page.hash), page)
    return list(pages.values())


def _exclusion(page_set: PageSet, ask: Ask, page: Page, tier: Tier) -> str | None:
    """Why a page is excluded whatever the task, if it is."""
    if withdrawal := page_set.withdrawal(page):
        return withdrawal
    if page.type not in STATUSES:
        return f"not a context artifact (type: {page.type or 'none'})"
    if folders := _EXCLUDED_FOLDERS.intersection(page.folders) - {page.project.lower()}:
        return f"not a context artifact (in {min(folders)}/)"
    if name_of(page.path).lower() in _EXCLUDED_FILES:
        return f"not a context artifact ({name_of(page.path)})"
    if tier == "project" and ask.project and page.project not in ("", ask.project):
        return f"other project: {page.project}"
    return None


def _project_reason(ask: Ask, topic: Topic, page: Page, fit: Fit) -> str | None:
    """A project's decisions all bind once it is pinned or named.

    Tasks name their own repository in passing, so there the name alone is not enough.
    """
    is_meant = page.project == ask.project or (not page.repository and topic.names(page.project))
    if fit.matches or (is_meant and (page.type == "decision" or fit.words)):
        return f"project match: {page.project or ', '.join(fit.paths or fit.words)}"
    return None


def _shared_reason(page_set: PageSet, named_domains: set[str], page: Page, fit: Fit) -> str | None:
    named = named_domains.intersection(page_set.ontology.get(slug(one)) for one in page.domains)
    if not (fit.matches or named):
        return None
    matched = ", ".join(fit.paths or fit.words or sorted(named))
    is_global = page_set.tier(page) == "global"
    return f"global {page.type} match: {matched}" if is_global else f"domain match: {matched}"


def _activation(page_set: PageSet, topic: Topic, commitment: Page) -> str | None:
    if words := topic.triggers(commitment.trigger):
        return f"prospective match: {', '.join(words)}"
    if commitment.due and commitment.due <= page_set.today:
        return f"commitment due: {commitment.due}"
    if (needs := commitment.targets("depends_on")) and not _wait(page_set, commitment):
        return f"commitment unblocked: {', '.join(needs)} done"
    return None


def _wait(page_set: PageSet, commitment: Page) -> str | None:
    """What a commitment is still waiting for."""
    pending = [
        target
        for target in commitment.targets("depends_on")
        if not any(page.status in _DONE for page in page_set.resolve(target, commitment))
    ]
    if pending:
        return f"waiting on {', '.join(pending)}"
    is_early = commitment.due and commitment.due > page_set.today
    return (
        f"waiting until {commitment.due}"
        if is_early and not commitment.targets("depends_on")
        else None
    )


def _warnings(page_set: PageSet, page: Page) -> Iterator[str]:
    if page.type == "commitment":
        if late := overdue(page.due, page_set.today):
            yield f"commitment {late} (due {page.due})"
        if page.targets("depends_on") and (wait := _wait(page_set, page)):
            yield wait
    if late := overdue(page.review_after, page_set.today):
        yield f"review_after {late}"
    if page.stale_after and page.stale_after <= page_set.today:
        yield f"stale since {page.stale_after}"
    for successor in page_set.possible_successors(page):
        yield f"{successor.stem} supersedes a record of this number, and several have it"
    if page.status in UNSETTLED or any(one.code == "STATUS" for one in page.problems):
        yield f"status is {page.status}"
