"""Whether a successor has retired a page that a run was given. Only the log is asked."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from application.setting import Setting
from domain import succession
from domain.errors import Erased, NotFound
from domain.knowledge import SOURCE
from domain.log import Recorded
from domain.succession import PageWatch, SuccessionDeclared
from domain.watch import Change, Watch
from domain.watching import Watching
from domain.wiki.page import Page
from domain.wiki.wiki import Wiki


def watches(
    setting: Setting, agent: str, pages: Iterable[Page], wiki: Wiki
) -> Iterator[Watch | PageWatch]:
    """The names of pages that are being given, and whatever keeps a successor from counting."""
    workspace, now = setting.workspace, setting.workspace.position
    names = [
        one for page in pages for one in succession.page_watches(page, wiki, agent=agent, since=now)
    ]
    if not names:
        return
    yield from names
    watching = Watching(now).adding(names)
    for recorded in sorted(
        workspace.load(succession.LATEST, succession.STREAM).values(), key=lambda one: one.position
    ):
        successor = recorded.event
        for page in watching.pages_named(successor.names):
            if workspace.revision(SOURCE, successor.source).version == successor.version:
                yield from _obstacles(setting, page, successor) or ()


def judge(
    setting: Setting, watching: Watching, declared: Iterable[Recorded[SuccessionDeclared]]
) -> tuple[list[Change], list[Watch]]:
    """The saves that retired a watched page, and what keeps the others from having done so."""
    changes: list[Change] = []
    obstacles: list[Watch] = []
    with suppress(NotFound, Erased):  # part of its setting is gone, which supersedes it anyway
        for recorded in declared:
            for page in watching.pages_named(recorded.event.names):
                if recorded.position > page.since:
                    if (found := _obstacles(setting, page, recorded.event)) is None:
                        changes.append(_save_before(recorded))
                    obstacles += found or ()
    return changes, obstacles


def _obstacles(
    setting: Setting, page: PageWatch, successor: SuccessionDeclared
) -> list[Watch] | None:
    """What would have to change for the successor to retire the page. None if it does already."""
    namesake, collection = page.namesake_meant_by(successor), successor.collection
    if not setting.may_read(page.agent, collection):
        could_open = not namesake and setting.granted(page.agent, [collection])
        return list(setting.collection_watches(collection)) if could_open else []
    if namesake and namesake.source:
        return [Watch(SOURCE.stream(namesake.source), page.since, ("path", "collection"))]
    return [] if namesake else None


def _save_before(declared: Recorded[SuccessionDeclared]) -> Change:
    return Change(
        stream=SOURCE.stream(declared.event.source),
        type=SOURCE.saved.type(),
        fields=("supersedes",),
        position=declared.position - 1,
        actor=declared.actor,
        time=declared.time,
        created=declared.event.version == 1,
    )
