"""A manifest, in the form that wiki-fabric's tools read."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

from domain.identity import Hash
from domain.knowledge.borderline import NO_ANSWER
from domain.knowledge.page import PROVENANCE, TIERS, Tier
from domain.knowledge.page_set import UNREADABLE
from domain.knowledge.shortlist import Ask, Shortlist, Verdict
from domain.knowledge.unmatched import unmatched
from domain.values import Value

SCHEMA = "wiki-fabric/context-manifest-v1"
NAVIGATION_FILES = 5


class Provenance(Value, frozen=True):
    type: str
    target: str


class Selected(Value, frozen=True, omit_defaults=True):
    id: str
    stem: str
    path: str
    type: str
    scope: Tier
    reason: str
    priority: str
    trust_tier: str
    sha256: Hash
    title: str = ""
    summary: str = ""
    warning: str = ""
    stale_after: date | None = None
    provenance: tuple[Provenance, ...] = ()
    counterexamples: tuple[str, ...] = ()
    trigger: str = ""
    owner: str = ""
    due: date | None = None
    source: str | None = None
    repository: str | None = None


class Excluded(Value, frozen=True):
    stem: str
    path: str
    reason: str


class NavigatedFile(Value, frozen=True):
    path: str
    symbol_count: int


class Navigation(Value, frozen=True):
    repo: str
    symbols_matched: int
    files: tuple[NavigatedFile, ...]


class Manifest(Value, frozen=True, omit_defaults=True, tag_field="$schema", tag=SCHEMA):
    task: str
    paths: tuple[str, ...]
    project: str | None
    compiled: date
    integrations: dict[str, bool]
    selected: tuple[Selected, ...]
    excluded: tuple[Excluded, ...]
    precedence: tuple[Tier, ...]
    code_navigation: tuple[Navigation, ...] = ()
    warnings: tuple[str, ...] = ()
    """On names in the request that match nothing. They are no part of a receipt."""


def manifest_of(
    ask: Ask, today: date, pages: Shortlist, code: Sequence[Navigation] = ()
) -> Manifest:
    return Manifest(
        task=ask.task,
        paths=ask.paths,
        project=ask.project,
        compiled=today,
        integrations={"graphify": False, "embeddings": False},  # neither sways the selection
        selected=tuple(map(_selected, pages.selected)),
        excluded=tuple(
            Excluded(one.page.stem, one.page.path, one.reason)
            for one in (*pages.beyond, *pages.excluded)
        ),
        precedence=TIERS,
        code_navigation=tuple(code),
        warnings=tuple(unmatched(ask, pages)),
    )


def faults(manifest: Manifest) -> list[Excluded]:
    """The pages that were left out because they could not be read, or the model did not answer."""
    return [
        one
        for one in manifest.excluded
        if one.reason.startswith(UNREADABLE) or NO_ANSWER in one.reason
    ]


def navigation(repository: str, files: Iterable[str]) -> list[Navigation]:
    """Rank files, given the file of each symbol that matches. With none, there is no block."""
    counts = Counter(files)
    best = sorted(counts.items(), key=lambda one: (-one[1], one[0]))[:NAVIGATION_FILES]
    ranked = tuple(NavigatedFile(*one) for one in best)
    return [Navigation(repository, counts.total(), ranked)] if counts else []


def _selected(verdict: Verdict) -> Selected:
    page = verdict.page
    return Selected(
        id=page.id or page.stem,
        stem=page.stem,
        path=page.path,
        type=page.type,
        scope=verdict.tier,
        reason=verdict.reason,
        priority=f"P{TIERS.index(verdict.tier) + 1}-{verdict.tier}",
        trust_tier=page.trust_tier,
        sha256=page.hash,
        title=page.title,
        summary=page.summary,
        warning="; ".join(verdict.warnings),
        stale_after=page.stale_after,
        provenance=tuple(
            Provenance(link.relation, f"[[{link.target}]]")
            for link in page.links
            if link.relation in PROVENANCE
        ),
        counterexamples=page.counterexamples,
        trigger=page.trigger,
        owner=page.owner,
        due=page.due,
        source=page.source,
        repository=page.repository,
    )
