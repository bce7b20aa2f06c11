"""Pages read together: what their links lead to, and which of them are no longer current."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from itertools import takewhile

from domain.knowledge.page import Page, Tier, slug
from domain.packs.corpus import Address
from domain.text.paths import name_of, stem_of

UNREADABLE = "unreadable: "
DEAD = frozenset({"superseded", "retracted", "rejected", "deprecated", "expired", "cancelled"})
UNSETTLED = frozenset({"proposed", "draft", "candidate", "contested"})
_NEVER_HELD = (UNREADABLE, "unreviewed", "rejected", "retracted", "cancelled")
LAPSING = frozenset({"pattern", "anti-pattern", "skill"})
"""The types that are withdrawn once their review is overdue. Others only warn."""


class PageSet:
    """It is given only what its reader may read, so a hidden page changes nothing."""

    def __init__(self, pages: Iterable[Page], today: date) -> None:
        self.pages = sorted(
            pages, key=lambda page: (page.path, page.source or "", page.repository or "")
        )
        self.today = today

    def withdrawal(self, page: Page) -> str | None:
        """Why the page must not be delivered by any route, if there is a reason."""
        lapse = self._lapse(page)
        return "superseded" if not lapse and id(page) in self._superseded else lapse

    def retired_by(self, page: Page) -> list[str]:
        """A successor need not wait for the older page to be edited, but it must be settled.

        One that was in force and has lapsed does not bring the older page back.
        """
        targets = page.targets("supersedes")
        if not targets or page.status in UNSETTLED:
            return []
        return [] if (self._lapse(page) or "").startswith(_NEVER_HELD) else targets

    def resolve(self, target: str, origin: Page | None = None) -> list[Page]:
        """The pages that a link names. Of several, those that lie nearest to its origin."""
        target = target.removesuffix(".md")
        found = self._by_name.get(slug(target))
        if found is None:
            tail = f"/{target.lstrip('./')}".casefold()
            named = self._by_name.get(slug(name_of(target)), ())
            found = [page for page in named if f"/{stem_of(page.path)}".casefold().endswith(tail)]
        if origin is None or len(found) < 2:
            return found
        nearest = max(_nearness(origin, page) for page in found)
        return [page for page in found if _nearness(origin, page) == nearest]

    def without_copies(self) -> "PageSet":
        """A page that lies in a repository and was also ingested counts once, as the source."""
        ingested = {(page.stem, page.hash) for page in self.pages if page.source}
        own = (page for page in self.pages if page.source or (page.stem, page.hash) not in ingested)
        return PageSet(own, self.today)

    def tier(self, page: Page) -> Tier:
        is_filed = any(slug(domain) in self.ontology for domain in page.domains)
        return "domain" if page.scope == "global" and is_filed else page.scope

    @cached_property
    def ontology(self) -> dict[str, str]:
        return {name: domain for page in self.pages for name, domain in page.ontology.items()}

    @cached_property
    def by_address(self) -> dict[Address, Page]:
        return {page.address: page for page in self.pages}

    def _lapse(self, page: Page) -> str | None:
        """What the page itself says against its being current."""
        for problem in page.problems:
            if problem.fatal:
                return f"{UNREADABLE}line {problem.line}: {problem.message}"
        if page.status in DEAD or (page.type, page.status) == ("commitment", "done"):
            return page.status
        if "/_rejected/" in f"/{page.path}":
            return "rejected"
        if "/_inbox/" in f"/{page.path}":
            return "unreviewed: in _inbox/"
        if page.targets("superseded_by"):
            return "superseded"
        if page.expires and page.expires < self.today:
            return "expired"
        if page.type in LAPSING and (late := overdue(page.review_after, self.today)):
            return f"stale: review_after {late}"
        return None

    @cached_property
    def _superseded(self) -> set[int]:
        return {
            id(older)
            for page in self.pages
            for target in self.retired_by(page)
            for older in self.resolve(target, page)
            if older.path != page.path
        }

    @cached_property
    def _by_name(self) -> dict[str, list[Page]]:
        named = defaultdict(list)
        for page in self.pages:
            for name in set(map(slug, (page.stem, page.id, *page.aliases))) - {""}:
                named[name].append(page)
        return dict(named)


def overdue(day: date | None, today: date) -> str | None:
    if day is None or day >= today:
        return None
    days = (today - day).days
    return f"overdue {days} day{'s' * (days > 1)}"


def _nearness(origin: Page, page: Page) -> tuple[bool, int]:
    pairs = zip(origin.folders, page.folders, strict=False)
    shared = takewhile(lambda pair: pair[0] == pair[1], pairs)
    return origin.repository == page.repository, len(list(shared))
