"""Trying the engine: on one task, and against the cards that are held out from it."""

from starlette.responses import Response

from api.calls.problems import problem_of
from api.console.page_request import PageRequest
from api.console.rendering import View
from application.entities import kinds
from application.history import savings
from application.packs import selections, tasks
from domain.errors import Invalid, Refusal

WORKTREE = "console"


def task_box(request: PageRequest, refusal: Refusal | None = None) -> View:
    request.require(tasks.open_task)
    return View(
        "try",
        problem_of(refusal).status if refusal else 200,
        repositories=request.every(kinds.REPOSITORIES.page),
        refusal=refusal,
    )


def try_task(request: PageRequest) -> View | Response:
    """Pack the task. If that is refused, show the form again with what was typed."""
    typed = {name: request.form.get(name, "") for name in ("repository", "task")}
    try:
        run = request.ask(tasks.open_task, worktree=WORKTREE, **typed)
        pack = request.ask(selections.select, run=run.id, refresh=True)
    except Refusal as refusal:
        return task_box(request, refusal)
    return request.go("selections", pack.selection)


def report(request: PageRequest) -> View:
    found = request.ask(savings.get_savings, factory=request.query.get("factory"))
    return View(
        "savings",
        report=found,
        finding=savings.FINDINGS[found.finding],
        factories=request.every(kinds.FACTORIES.page),
    )


def switches(request: PageRequest, refusal: Refusal | None = None) -> View:
    return View(
        "switches",
        problem_of(refusal).status if refusal else 200,
        refusal=refusal,
        factories=request.every(kinds.FACTORIES.page),
        switches={one.id: one for one in request.every(kinds.SWITCHES.page)},
        may_set=request.may_change(kinds.SWITCHES.put),
    )


def set_switches(request: PageRequest) -> View | Response:
    try:
        _set_switches(request, id := request.path["id"])
    except Invalid as refusal:
        return switches(request, refusal)
    return request.go("switches", saved=id)


def _set_switches(request: PageRequest, id: str) -> None:
    wanted = {
        "rerank": "rerank" in request.form,
        "holdout_percent": request.number("holdout_percent"),
    }

    def is_done() -> bool:
        saved = request.find(kinds.SWITCHES.get, id=id)
        return saved is not None and all(getattr(saved, name) == wanted[name] for name in wanted)

    request.change(kinds.SWITCHES.put, is_done, id=id, **wanted)
