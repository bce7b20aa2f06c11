"""Whether a successor has retired a page that a run was given. Only the log is asked."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from application.runs.run_config import RunConfig
from domain.entities.source import SOURCE
from domain.errors import Erased, NotFound
from domain.knowledge.page import Page
from domain.knowledge.page_set import PageSet
from domain.log.envelope import Recorded
from domain.runs import succession
from domain.runs.succession import PageWatch, SuccessionDeclared
from domain.runs.watch import Change, Watch
from domain.runs.watching import Watching


def watches(
    run_config: RunConfig, agent: str, pages: Iterable[Page], page_set: PageSet
) -> Iterator[Watch | PageWatch]:
    """The names of pages that are being given, and whatever keeps a successor from counting."""
    session, now = run_config.session, run_config.session.position
    names = [
        one
        for page in pages
        for one in succession.page_watches(page, page_set, agent=agent, since=now)
    ]
    if not names:
        return
    yield from names
    watching = Watching(now).adding(names)
    for recorded in sorted(
        session.load(succession.LATEST, succession.STREAM).values(), key=lambda one: one.position
    ):
        successor = recorded.event
        for page in watching.pages_named(successor.names):
            if session.revision(SOURCE, successor.source).version == successor.version:
                yield from _obstacles(run_config, page, successor) or ()


def judge(
    run_config: RunConfig, watching: Watching, declared: Iterable[Recorded[SuccessionDeclared]]
) -> tuple[list[Change], list[Watch]]:
    """The saves that retired a watched page, and what keeps the others from having done so."""
    changes: list[Change] = []
    obstacles: list[Watch] = []
    with suppress(NotFound, Erased):  # part of its setting is gone, which supersedes it anyway
        for recorded in declared:
            for page in watching.pages_named(recorded.event.names):
                if recorded.position > page.since:
                    if (found := _obstacles(run_config, page, recorded.event)) is None:
                        changes.append(_save_before(recorded))
                    obstacles += found or ()
    return changes, obstacles


def _obstacles(
    run_config: RunConfig, page: PageWatch, successor: SuccessionDeclared
) -> list[Watch] | None:
    """What would have to change for the successor to retire the page. None if it does already."""
    namesake, collection = page.namesake_meant_by(successor), successor.collection
    if not run_config.may_read(page.agent, collection):
        could_open = not namesake and run_config.granted(page.agent, [collection])
        return list(run_config.collection_watches(collection)) if could_open else []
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
