"""Telling from the log alone that one page has retired another.

A page that says `supersedes` leaves no event in the stream of the page that it names. So its save
is followed by an event in one stream that all runs read, and a run keeps the names of the pages
that it was given. Events hold no text, so names and folders are hashed.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from msgspec import Struct
from rpds import HashTrieMap

from domain.identity import short_id
from domain.knowledge.page import Page, slug
from domain.knowledge.page_set import PageSet
from domain.log.envelope import Decider, Event, Recorded
from domain.text.paths import stem_of

STREAM = "succession"
MOST_NAMESAKES = 200
"""For one name of one page. A link from beside any other is taken to mean the page itself."""


class SuccessionDeclared(Event, frozen=True, tag="succession.declared.v1"):
    """Directly follows each save of a source that retires the pages with these names."""

    source: str
    version: int
    collection: str
    names: tuple[str, ...]
    folders: tuple[str, ...]
    """Every folder that it lies in, from the top down."""


class Namesake(NamedTuple):
    """Another page of the same name, which is the one meant by any link from within `folder`."""

    folder: str
    source: str | None


class PageWatch(Struct, frozen=True, array_like=True):
    """One name by which a successor could retire a page that an agent was given."""

    name: str
    page: str
    agent: str
    since: int
    namesakes: tuple[Namesake, ...] = ()

    def namesake_meant_by(self, successor: SuccessionDeclared) -> Namesake | None:
        return next((one for one in self.namesakes if one.folder in successor.folders), None)


LATEST: "Decider[HashTrieMap[str, Recorded[SuccessionDeclared]], SuccessionDeclared]" = Decider(
    HashTrieMap(), lambda latest, recorded: latest.insert(recorded.event.source, recorded)
)
"""The last such event of each source."""


def saved(
    page: Page, targets: Iterable[str], *, source: str, version: int, collection: str
) -> list[SuccessionDeclared]:
    """The event for a source that has just been saved, if it has targets to retire."""
    names = tuple(sorted({_key(slug(target.removesuffix(".md"))) for target in targets}))
    folders = tuple(_folders(page))
    declared = SuccessionDeclared(
        source=source, version=version, collection=collection, names=names, folders=folders
    )
    return [declared] if names else []


def page_watches(page: Page, page_set: PageSet, *, agent: str, since: int) -> Iterator[PageWatch]:
    """A watch for each name that a link could use: the stem, id, aliases and ends of the path."""
    steps = stem_of(page.path).split("/")
    endings = ("/".join(steps[start:]) for start in range(len(steps) - 1))
    names = {slug(name): name for name in (*page.names, *endings)}
    for key, name in names.items():
        if key:
            namesakes = _namesakes(page, page_set.resolve(name))
            yield PageWatch(
                name=_key(key),
                page=_key(*page.address),
                agent=agent,
                since=since,
                namesakes=namesakes,
            )


def _namesakes(page: Page, named: list[Page]) -> tuple[Namesake, ...]:
    """As in `PageSet.resolve`, a source's link prefers another source, and then the nearest."""
    own = set(_folders(page))
    nearer: dict[str, str | None] = {}
    for other in named:
        if bool(other.source) == bool(page.source):
            folder = next((one for one in _folders(other) if one not in own), None)
        else:
            folder = _key("") if other.source else None
        if folder:
            nearer.setdefault(folder, other.source)
    return tuple(map(Namesake._make, islice(nearer.items(), MOST_NAMESAKES)))


def _folders(page: Page) -> Iterator[str]:
    return map(_key, accumulate(page.folders, "{}/{}".format, initial=""))


def _key(*name: object) -> str:
    return short_id(*name, length=12)
