"""Pages read together: what their links lead to, and which of them are no longer current."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from domain.knowledge.page import Page, Tier, slug
from domain.knowledge.records.names import is_by_number
from domain.knowledge.records.status import ENDED, NEVER_IN_FORCE, UNSETTLED
from domain.packs.corpus import Address
from domain.text.paths import name_of, stem_of

UNREADABLE = "unreadable: "
LAPSING = frozenset({"pattern", "anti-pattern", "skill"})
"""The types that are withdrawn once their review is overdue. Others only warn."""


class _Lapse(NamedTuple):
    reason: str
    was_in_force: bool = True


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
        if (lapse is None or lapse.reason.startswith(UNREADABLE)) and id(page) in self._superseded:
            return "superseded"
        return lapse.reason if lapse else None

    def possible_successors(self, page: Page) -> list[Page]:
        """The pages that supersede its number, where that does not tell it from another record."""
        return self._in_doubt.get(id(page), [])

    @cached_property
    def withdrawn_files(self) -> frozenset[Address]:
        """The files of repositories that must not be delivered."""
        pages = (page for page in self.pages if page.repository)
        return frozenset(page.address for page in pages if self.withdrawal(page))

    @cached_property
    def withdrawn_sources(self) -> frozenset[str]:
        """The ids of the sources that must not be delivered."""
        return frozenset(one.source for one in self.pages if one.source and self.withdrawal(one))

    def retired_by(self, page: Page) -> list[str]:
        """The names of the pages that this one supersedes, whether or not they say so too.

        It must be settled. If it was in force and has lapsed, they stay superseded.
        """
        targets = [*page.targets("supersedes"), *page.retires]
        if not targets or page.status in UNSETTLED:
            return []
        lapse = self._lapse(page)
        return targets if lapse is None or lapse.was_in_force else []

    def resolve(self, target: str, origin: Page | None = None) -> list[Page]:
        """The pages that a link names. Of several, those that lie nearest to its origin."""
        target = target.removesuffix(".md")
        found = self._by_name.get(slug(target))
        if found is None:
            tail = f"/{target.lstrip('./')}".casefold()
            named = self._by_name.get(slug(name_of(target)), ())
            found = [page for page in named if f"/{stem_of(page.path)}".casefold().endswith(tail)]
        if origin and is_by_number(target):
            found = _in_series(origin, found)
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

    def _lapse(self, page: Page) -> _Lapse | None:
        """What the page itself says against its being current."""
        for problem in page.problems:
            if problem.fatal:
                reason = f"{UNREADABLE}line {problem.line}: {problem.message}"
                return _Lapse(reason, was_in_force=False)
        if page.status in ENDED or (page.type, page.status) == ("commitment", "done"):
            return _Lapse(page.status, was_in_force=page.status not in NEVER_IN_FORCE)
        if "/_rejected/" in f"/{page.path}":
            return _Lapse("rejected", was_in_force=False)
        if "/_inbox/" in f"/{page.path}":
            return _Lapse("unreviewed: in _inbox/", was_in_force=False)
        if page.targets("superseded_by"):
            return _Lapse("superseded")
        if page.expires and page.expires < self.today:
            return _Lapse("expired")
        if page.type in LAPSING and (late := overdue(page.review_after, self.today)):
            return _Lapse(f"stale: review_after {late}")
        return None

    @cached_property
    def _superseded(self) -> set[int]:
        return {id(one) for _, older, is_sure in self._successions if is_sure for one in older}

    @cached_property
    def _in_doubt(self) -> dict[int, list[Page]]:
        successors = defaultdict(list)
        for page, older, _ in self._successions:
            if self._superseded.isdisjoint(map(id, older)):
                for one in older:
                    successors[id(one)].append(page)
        return dict(successors)

    @cached_property
    def _successions(self) -> list[tuple[Page, list[Page], bool]]:
        """Each successor, the pages that one of its links names, and whether all are meant."""
        found = []
        for page in self.pages:
            for target in self.retired_by(page):
                older = [one for one in self.resolve(target, page) if one.path != page.path]
                records = {one.stem.partition(".")[0] for one in older}  # less any `.fr`
                found.append((page, older, len(records) < 2 or not is_by_number(target)))
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[Page]]:
        named = defaultdict(list)
        for page in self.pages:
            for name in set(map(slug, page.names)) - {""}:
                named[name].append(page)
        return dict(named)


def overdue(day: date | None, today: date) -> str | None:
    if day is None or day >= today:
        return None
    days = (today - day).days
    return f"overdue {days} day{'s' * (days > 1)}"


def _in_series(origin: Page, numbered: list[Page]) -> list[Page]:
    """Every project counts from 1, so a number seldom reaches beyond a repository or collection."""
    home = origin.repository, origin.collection
    own = [page for page in numbered if (page.repository, page.collection) == home]
    if own or origin.repository:
        return own
    return [page for page in numbered if page.repository or not origin.number]


def _nearness(origin: Page, page: Page) -> tuple[bool, int]:
    pairs = zip(origin.folders, page.folders, strict=False)
    shared = takewhile(lambda pair: pair[0] == pair[1], pairs)
    return origin.repository == page.repository, len(list(shared))
