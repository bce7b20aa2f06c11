"""What a run watches to learn that a source has retired a page that it was given."""

from collections.abc import Iterable, Iterator

from application.runs.run_config import RunConfig
from domain.entities.source import SOURCE
from domain.knowledge.page import Page
from domain.knowledge.page_set import PageSet
from domain.runs import succession, supersession
from domain.runs.succession import PageWatch
from domain.runs.watch import Watch
from domain.runs.watching import Watching


def watches(
    config: RunConfig, agent: str, pages: Iterable[Page], page_set: PageSet
) -> Iterator[Watch | PageWatch]:
    """The pages' names, and any change by which an existing successor would retire one."""
    session, now = config.session, config.session.position
    names = [
        one
        for page in pages
        for one in succession.page_watches(page, page_set, agent=agent, since=now)
    ]
    if not names:
        return
    yield from names
    watching = Watching(now).adding(names)
    latest = session.load(succession.LATEST, succession.STREAM).values()
    for recorded in sorted(latest, key=lambda one: one.position):
        successor = recorded.event
        for page in watching.pages_named(successor.names):
            if session.revision(SOURCE, successor.source).version == successor.version:
                yield from supersession.of_successor(config, page, successor) or ()
