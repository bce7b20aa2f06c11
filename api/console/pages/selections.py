"""One selection, two side by side, and the text behind a citation."""

from api.console.bars import Bars
from api.console.picture import Picture
from api.console.rendering import View
from api.console.visit import Visit
from application import citations, recorder, records, replays, resources
from application.records import Pack
from domain.comparison import Items
from domain.errors import Invalid


def selection(visit: Visit) -> View:
    pack = visit.ask(records.get_selection, selection=visit.path["selection"])
    then = _snapshot(visit, pack)
    shown = _shown(then, pack)
    mapped = visit.find(replays.get_selection_map, selection=pack.selection)
    return View(
        "selection",
        pack=pack,
        card=visit.find(resources.CARDS.get, id=then.run.card, as_of=pack.position),
        shown=shown,
        bars=Bars(shown.candidates),
        mapped=mapped,
        picture=mapped and Picture(mapped.trail),
        may_replay=visit.may(replays.replay),
    )


def replay(visit: Visit) -> View:
    return View("replay", replayed=visit.ask(replays.replay, selection=visit.path["selection"]))


def comparison(visit: Visit) -> View:
    one, other = visit.query.get("before"), visit.query.get("after")
    if not (one and other):
        raise Invalid("Name the two selections in the address: `?before=ID&after=ID`.")
    diff = visit.ask(replays.diff, selection=one, other=other)
    packs = {
        side: visit.ask(records.get_selection, selection=getattr(diff, side))
        for side in ("before", "after")
    }
    sides = [
        (side, pack, _shown(_snapshot(visit, pack), pack).selection, _marks(diff.items, side))
        for side, pack in packs.items()
    ]
    return View("comparison", diff=diff, sides=sides)


def citation(visit: Visit) -> View:
    within = {name: visit.query.get(name) for name in ("selection", "run", "position")}
    cited = visit.ask(citations.open_citation, citation=visit.path["citation"], **within)
    return View("citation", cited=cited, position=within["position"])


def _snapshot(visit: Visit, pack: Pack) -> recorder.Snapshot:
    """A snapshot has only the latest revisions, and this one was the latest at its position."""
    return visit.ask(recorder.get_snapshot, run=pack.run, as_of=pack.position)


def _shown(then: recorder.Snapshot, pack: Pack) -> recorder.Shown:
    return next(one for one in then.participants if one.selection.id == pack.selection)


def _marks(items: Items, side: str) -> dict[int, list[str]]:
    """What befell the item at each rank of one side."""
    marks: dict[int, list[str]] = {}
    for fate in Items.__struct_fields__:
        for place in getattr(items, fate):
            if rank := getattr(place, side):
                marks.setdefault(rank, []).append(fate)
    return marks
