"""Putting a brief together again from the revisions that it held. Only its hash is stored."""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from msgspec import Struct

from application.core.context import Context, Query
from application.core.session import Reading, reading
from application.packs.briefs import ContentsReader
from application.packs.compute import wording_of
from application.packs.stored import GetSelection, get_selection
from application.runs.participants import run_of
from application.runs.run_config import RunConfig
from domain.entities.kind import Removed, Saved
from domain.errors import Conflict, Gone, NotFound
from domain.events import KINDS
from domain.identity import Hash, Id, digest
from domain.log.envelope import Recorded
from domain.runs import brief, run
from domain.runs.events import Briefed, Revision
from domain.runs.run import Run
from domain.values import Count

RACING_EVENTS, RACING_SAVES = 1000, 50
"""A brief is read before it is recorded, and so many events may have come in between."""


class GetBrief(Query, frozen=True):
    run: Id
    agent: Id | None = None
    role: Id | None = None
    position: Count | None = None
    """Of one brief in the run's timeline. By default, the latest."""


class GivenBrief(Struct, frozen=True):
    run: str
    agent: str
    role: str
    position: int
    time: datetime.datetime
    hash: Hash
    selection: str
    held: tuple[Revision, ...]
    text: str
    others: int
    """How many other briefs the run has."""


def get_brief(context: Context, request: GetBrief) -> GivenBrief:
    """Show a brief exactly as it was given, or refuse if it does not match its hash."""
    session = reading(context, request)
    found = run_of(context, session, request.run)
    every = [one for one in session.stream(run.stream(found.id)) if isinstance(one.event, Briefed)]
    wanted = [
        one
        for one in every
        if request.agent in (None, one.event.agent)
        and request.role in (None, one.event.role)
        and request.position in (None, one.position)
    ]
    if not wanted:
        cure = (
            "Its timeline lists its briefs." if every else "It was given only packs, if anything."
        )
        raise NotFound("such brief in run", found.id, cure)
    event = (recorded := wanted[-1]).event
    return GivenBrief(
        run=found.id,
        agent=event.agent,
        role=event.role,
        position=recorded.position,
        time=recorded.time,
        hash=event.hash,
        selection=event.selection,
        held=event.held,
        text=text_of(context, session, found, recorded),
        others=len(every) - 1,
    )


def text_of(context: Context, session: Reading, found: Run, recorded: Recorded[Briefed]) -> str:
    """Raises `Gone` if some of it has been erased or deleted."""
    briefed, workspace = recorded.event, session.scope.workspace
    block = get_selection(context, GetSelection(briefed.selection, workspace=workspace)).block
    _require_unerased(session, recorded)
    for position in _readings(session, recorded.position):
        config = RunConfig.of(session.at(position), found)
        for is_bounded in (True, False):
            with suppress(NotFound):  # something was removed just after it was read
                reader = ContentsReader(
                    config, "\n".join(wording_of(config)[:2]), is_bounded=is_bounded
                )
                text = brief.write(reader.contents(briefed.agent), block)
                if digest(text.encode()) == briefed.hash:
                    return text
    raise Conflict(
        f"The brief at position {recorded.position}, put together again, does not match its hash, "
        "so it is not shown. Run `satchel verify`."
    )


def _require_unerased(session: Reading, recorded: Recorded[Briefed]) -> None:
    for held in (one for one in recorded.event.held if one.kind != "source" and one.version):
        saved = session.stream(KINDS[held.kind].stream(held.id))[held.version - 1].event
        if isinstance(saved, Saved) and not session.blobs.read([saved.body]):
            raise Gone(f"The brief held {held.kind}/{held.id}, which has been erased since.")


def _readings(session: Reading, recorded_at: int) -> Iterator[int]:
    """The positions at which it may have been read, the likeliest first."""
    yield recorded_at - 1
    before = session.all_events(after=max(recorded_at - RACING_EVENTS, 0), until=recorded_at)
    saves = [one.position - 1 for one in before if isinstance(one.event, Saved | Removed)]
    yield from islice(reversed(saves), RACING_SAVES)
