"""Opening a citation, and checking those in an answer."""

from functools import partial

from msgspec import UNSET, Struct

from application.core.context import Context, Query
from application.core.session import Reading, reading
from application.packs.stored import undeleted
from application.runs.participants import Participant, run_of
from application.runs.readable import Readable
from application.runs.run_config import RunConfig
from domain.errors import NotFound
from domain.identity import Id
from domain.log.blob import from_blob, lines_of
from domain.maps.facts import Lines, MaybeCell
from domain.packs.block import excerpt
from domain.packs.candidate import Candidate, Form, citations_in
from domain.runs.selection import Choice
from domain.values import Count


class OpenCitation(Query, frozen=True):
    citation: Id
    selection: Id | None = None
    """By default, the latest selection or search that delivered it."""
    run: Id | None = None
    """Look only among this run's selections and searches."""
    position: Count | None = None
    """The position of the one search, or selection, to look in. A run's timeline has it."""


class Cited(Struct, frozen=True):
    citation: str
    selection: str | None
    kind: str
    repository: str | None
    path: str | None
    source: str | None
    name: str
    lines: Lines | None
    form: Form | None
    """How the pack showed it. The text here is always whole."""
    text: str
    run: str
    """The run that was given this text."""
    line: int | None = None
    """If a search delivered it, the line that matched."""
    cell: MaybeCell = UNSET
    """Where the lines are in a notebook."""


def open_citation(context: Context, request: OpenCitation) -> Cited:
    """Give the text cited, as it was when it was delivered, if the caller may read it now."""
    session, citation = reading(context, request), request.citation
    if request.run:
        run_of(context, session, request.run)
    position = None if request.position is None else str(request.position)
    asked = {"selection": request.selection, "run": request.run, "position": position}
    # An attempt opens only what it was given itself, so its run watches that source already.
    who = (attempt := context.caller.attempt) and Participant(
        attempt.run, attempt.agent, attempt.role
    )
    own = who._asdict() if who else {}
    delivery = session.history.last_delivery(citation, asked | own)
    if delivery is None:
        raise _undelivered(request)
    if delivery.selection:
        undeleted(session, delivery.selection)
    choice = from_blob(session.blobs, delivery.choice, Choice)
    item = next(item for item in choice.items if item.citation == citation)
    if who and not _may_read_now(context, request.workspace, who, item):
        raise _undelivered(request)
    read, lines = partial(lines_of, session.blobs), item.within or item.lines
    return Cited(
        citation=citation,
        selection=delivery.selection,
        kind=item.kind,
        repository=item.repository,
        path=item.path,
        source=item.source,
        name=item.name,
        lines=lines,
        cell=item.whole_cell,
        form=item.form,
        text=excerpt(read, item.blob, lines) if item.blob and lines else f"{item.name}\n",
        run=delivery.run,
        line=choice.matched.get(citation) if choice.matched else None,
    )


def _undelivered(request: OpenCitation) -> NotFound:
    places = [f"selection {request.selection!r}" if request.selection else "pack or search"]
    if request.run:
        places.append(f"of run {request.run!r}")
    if request.position is not None:
        places.append(f"at position {request.position}")
    is_narrowed = request.selection or len(places) > 1
    within = " ".join(places) if is_narrowed else "pack, or search within a run,"
    return NotFound(f"{within} that delivered", request.citation)


def _may_read_now(context: Context, workspace: str, who: Participant, item: Candidate) -> bool:
    now = Reading(context, workspace)
    return Readable(RunConfig.of(now, run_of(context, now, who.run)), who.agent, ()).allows(item)


class CheckCitations(Query, frozen=True):
    run: Id
    answer: str


class CheckedCitations(Struct, frozen=True):
    delivered: tuple[str, ...]
    invented: tuple[str, ...]


def check_citations(context: Context, request: CheckCitations) -> CheckedCitations:
    """Say which of an answer's citations this run was given, and which are invented."""
    session = reading(context, request)
    run_of(context, session, request.run)
    given = session.history.delivered(request.run)
    cited = dict.fromkeys(one for one, sure in citations_in(request.answer) if sure or one in given)
    return CheckedCitations(
        delivered=tuple(one for one in cited if one in given),
        invented=tuple(one for one in cited if one not in given),
    )
