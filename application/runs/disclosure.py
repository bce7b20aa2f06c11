"""Which of the changes under a run its caller may be told of. The rest are only counted."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from application.core.context import Context
from application.core.session import Reading
from application.runs import added_nodes
from application.runs.run_config import RunConfig
from domain.entities.kind import Removed
from domain.entities.source import COLLECTION, NODE, SOURCE
from domain.errors import Erased, NotFound
from domain.log.blob import from_blob
from domain.runs.run import Run
from domain.runs.supersession import SHARED_KINDS
from domain.runs.watch import Change

Answer = TypeVar("Answer", bound=Struct)

_SHARED = {"run", "memory_scope", *(kind.name for kind in SHARED_KINDS)}
"""The streams that all of a run's participants work under."""


def as_seen(context: Context, session: Reading, found: Run, answer: Answer) -> Answer:
    """An answer with `changes` and `omitted_changes`, naming only what the caller may see."""
    whole: Any = answer
    seen = tuple(filter(may_see(context, session, found), whole.changes))
    omitted = whole.omitted_changes + len(whole.changes) - len(seen)
    return replace(answer, changes=seen, omitted_changes=omitted)


def may_see(context: Context, session: Reading, found: Run) -> Callable[[Change], bool]:
    """An attempt sees what its participant may read now, even when it asks about the past."""
    if (attempt := context.caller.attempt) is None:
        return lambda _: True
    now = session.at(None)
    config = RunConfig.of(now, found)

    @cache
    def is_visible(stream: str) -> bool:
        kind, _, id = stream.partition("/")
        with suppress(NotFound, Erased):
            if kind == COLLECTION.name:
                return config.may_read(attempt.agent, id)
            if kind == SOURCE.name:
                return config.may_read(attempt.agent, _last_save(now, stream).filing.parent)
            if kind == NODE.name:
                node = from_blob(now.blobs, _last_save(now, stream).body, NODE.body).value
                return added_nodes.enters(config, node)
        return kind in _SHARED

    return lambda change: is_visible(change.stream)


def _last_save(session: Reading, stream: str) -> Any:
    """The entity's latest save. If it has been removed, that is the one before the removal."""
    last = session.last(stream)
    if last and isinstance(last.event, Removed):
        last = session.at(last.position - 1).last(stream)
    assert last
    return last.event
