"""One selection, two side by side, and the text behind a citation."""

from api.console.bars import Bars
from api.console.page_request import PageRequest
from api.console.picture import Picture
from api.console.rendering import View
from application.entities import kinds
from application.history import replays, run_views
from application.packs import citations, stored
from application.packs.stored import Pack
from domain.errors import Invalid
from domain.packs.comparison import Items


def selection(request: PageRequest) -> View:
    pack = request.ask(stored.get_selection, selection=request.path["selection"])
    then = _snapshot(request, pack)
    shown = _shown(then, pack)
    mapped = request.find(replays.get_selection_map, selection=pack.selection)
    return View(
        "selection",
        pack=pack,
        card=request.find(kinds.CARDS.get, id=then.run.card, as_of=pack.position),
        shown=shown,
        bars=Bars(shown.candidates),
        mapped=mapped,
        picture=mapped and Picture(mapped.trail),
        may_replay=request.may(replays.replay),
    )


def replay(request: PageRequest) -> View:
    return View("replay", replayed=request.ask(replays.replay, selection=request.path["selection"]))


def comparison(request: PageRequest) -> View:
    one, other = request.query.get("before"), request.query.get("after")
    if not (one and other):
        raise Invalid("Name the two selections in the address: `?before=ID&after=ID`.")
    diff = request.ask(replays.diff, selection=one, other=other, offset=request.offset)
    packs = {
        side: request.ask(stored.get_selection, selection=getattr(diff, side))
        for side in ("before", "after")
    }
    sides = [
        (side, pack, _shown(_snapshot(request, pack), pack).selection, _marks(diff.items, side))
        for side, pack in packs.items()
    ]
    return View("comparison", diff=diff, sides=sides, size=replays.LISTED_EVENTS)


def citation(request: PageRequest) -> View:
    within = {name: request.query.get(name) for name in ("selection", "run", "position")}
    cited = request.ask(citations.open_citation, citation=request.path["citation"], **within)
    return View("citation", cited=cited, position=within["position"])


def _snapshot(request: PageRequest, pack: Pack) -> run_views.Snapshot:
    """A snapshot has only the latest revisions, and this one was the latest at its position."""
    return request.ask(run_views.get_snapshot, run=pack.run, as_of=pack.position)


def _shown(then: run_views.Snapshot, pack: Pack) -> run_views.Shown:
    return next(one for one in then.participants if one.selection.id == pack.selection)


def _marks(items: Items, side: str) -> dict[int, list[str]]:
    """For each rank of one side, whether its item was added, dropped, moved or changed."""
    marks: dict[int, list[str]] = {}
    for fate in Items.__struct_fields__:
        for place in getattr(items, fate):
            if rank := getattr(place, side):
                marks.setdefault(rank, []).append(fate)
    return marks
