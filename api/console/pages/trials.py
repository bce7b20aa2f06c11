"""Trying the engine: on one task, and against the cards that are held out from it."""

from starlette.responses import Response

from api.console.rendering import View
from api.console.visit import Visit
from api.problems import problem_of
from application import local, resources, savings, selections
from domain.errors import Refusal

WORKTREE = "console"


def task_box(visit: Visit, refusal: Refusal | None = None) -> View:
    return View(
        "try",
        problem_of(refusal).status if refusal else 200,
        repositories=visit.every(resources.REPOSITORIES.page),
        refusal=refusal,
    )


def try_task(visit: Visit) -> View | Response:
    """A refusal comes back with the box, and with what was typed in it."""
    typed = {name: visit.form.get(name, "") for name in ("repository", "task")}
    try:
        run = visit.ask(local.open_task, worktree=WORKTREE, **typed)
        pack = visit.ask(selections.select, run=run.id, refresh=True)
    except Refusal as refusal:
        return task_box(visit, refusal)
    return visit.go("selections", pack.selection)


def report(visit: Visit) -> View:
    found = visit.ask(savings.get_savings, factory=visit.query.get("factory"))
    return View(
        "savings",
        report=found,
        finding=savings.FINDINGS[found.finding],
        factories=visit.every(resources.FACTORIES.page),
    )


def switches(visit: Visit) -> View:
    return View(
        "switches",
        factories=visit.every(resources.FACTORIES.page),
        switches={one.id: one for one in visit.every(resources.SWITCHES.page)},
        may_set=visit.may_change(resources.SWITCHES.put),
    )


def set_switches(visit: Visit) -> Response:
    id = visit.path["id"]
    wanted = {"rerank": "rerank" in visit.form, "holdout_percent": visit.number("holdout_percent")}

    def is_done() -> bool:
        saved = visit.find(resources.SWITCHES.get, id=id)
        return saved is not None and all(getattr(saved, name) == wanted[name] for name in wanted)

    visit.change(resources.SWITCHES.put, is_done, id=id, **wanted)
    return visit.go("switches", saved=id)
