"""Where knowledge came from: the conversations and pull requests that pages link to."""

from msgspec import Struct

from domain.errors import Invalid, NotFound
from domain.knowledge.page import MENTIONS, PROVENANCE, Page
from domain.knowledge.page_set import PageSet

_INWARD = {
    "originated_in": "discussed here",
    "decided_in": "decided here",
    "validated_in": "validated here",
    "continues": "continued by",
    "depends_on": "needed by",
    "supersedes": "superseded by",
    "superseded_by": "supersedes",
    "supports": "supported by",
    "contradicts": "contradicted by",
    "refines": "refined by",
    "answers": "answered by",
    "answered_by": "answers",
}


class Neighbour(Struct, frozen=True, omit_defaults=True):
    """One that a link names and nobody holds has only its relation and stem."""

    relation: str
    stem: str
    path: str | None = None
    type: str = ""
    title: str = ""
    withdrawn: str | None = None


class Thread(Struct, frozen=True):
    stem: str
    path: str
    type: str
    title: str
    project: str | None
    withdrawn: str | None
    files: tuple[str, ...]
    neighbours: tuple[Neighbour, ...]


def thread(page_set: PageSet, name: str) -> Thread:
    """Everything one link from a conversation, a pull request or any other page."""
    named = page_set.resolve(name.strip("[] "))
    page = _one(name, [one for one in named if one.path == name] or named)
    inward = [
        _neighbour(page_set, _INWARD.get(link.relation, "mentioned by"), other)
        for other in page_set.pages
        for link in other.links
        if other not in named and any(one in named for one in page_set.resolve(link.target, other))
    ]
    neighbours = dict.fromkeys([*_outward(page_set, page), *inward])
    return Thread(
        stem=page.stem,
        path=page.path,
        type=page.capture or page.type or "document",
        title=page.title,
        project=page.project or None,
        withdrawn=page_set.withdrawal(page),
        files=page.code_paths,
        neighbours=tuple(sorted(neighbours, key=lambda one: (one.relation, one.stem))),
    )


def lineage(page_set: PageSet, page: Page) -> tuple[Neighbour, ...]:
    """Where a page was discussed, decided and validated."""
    return tuple(one for one in _outward(page_set, page) if one.relation in PROVENANCE.values())


def _one(name: str, named: list[Page]) -> Page:
    if not named:
        raise NotFound("conversation, pull request or page", name)
    paths = sorted({page.path for page in _captures_first(named)})
    if len(paths) > 1:
        raise Invalid(f"{name!r} could be any of {', '.join(paths[:10])}. Give the path.")
    return _captures_first(named)[0]


def _captures_first(pages: list[Page]) -> list[Page]:
    """A capture and the source page that describes it go by the same name."""
    return [page for page in pages if page.capture] or pages


def _outward(page_set: PageSet, page: Page) -> list[Neighbour]:
    neighbours = []
    specific = {link.target for link in page.links if link.relation != MENTIONS}
    for link in page.links:
        if link.relation != MENTIONS or link.target not in specific:
            relation = PROVENANCE.get(link.relation, link.relation.replace("_", " "))
            found = _captures_first(page_set.resolve(link.target, page))
            neighbours.append(
                _neighbour(page_set, relation, found[0])
                if found
                else Neighbour(relation, link.target)
            )
    return neighbours


def _neighbour(page_set: PageSet, relation: str, page: Page) -> Neighbour:
    return Neighbour(
        relation=relation,
        stem=page.stem,
        path=page.path,
        type=page.capture or page.type,
        title=page.title,
        withdrawn=page_set.withdrawal(page),
    )
