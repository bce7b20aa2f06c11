"""How one developer's checkouts and tasks become workflows, cards and runs."""

import re

from msgspec import Struct

from application.context import Context, Request
from application.runs import RunState
from application.starting import StartRun, claim_card
from application.workspace import writing
from domain.card import CARD, Card
from domain.configuration import REPOSITORY, WORKFLOW, Workflow
from domain.errors import Conflict, Invalid
from domain.identity import Id, short_id
from domain.secrets import mask

TITLE_CHARACTERS = 300


def repository_name(folder: str) -> Id:
    return re.sub(r"[^A-Za-z0-9._-]+", "-", folder).strip("-.")[:100] or "repository"


class AdoptRepository(Request, frozen=True):
    name: Id
    origin: Id
    """Tells it from another repository in a folder of the same name."""


class Adopted(Struct, frozen=True):
    repository: str


def adopt_repository(context: Context, request: AdoptRepository) -> Adopted:
    """Give a repository a name that no other has, and a workflow of that name."""
    name = request.name
    with writing(context, request) as workspace:
        holder = workspace.find(WORKFLOW, name)
        if holder and holder.external_ref != request.origin:
            name = f"{name}-{short_id(request.origin, length=6)}"
        if workspace.find(WORKFLOW, name) is None:
            workspace.save(
                WORKFLOW, name, Workflow(repositories=(name,), external_ref=request.origin)
            )
    return Adopted(name)


class OpenTask(Request, frozen=True):
    repository: Id
    worktree: Id
    task: str


def open_task(context: Context, request: OpenTask) -> RunState:
    """Give a task a card and a run. The same task in the same worktree keeps them."""
    context.services.limits.check("task_bytes", "The task", len(request.task.encode()))
    name, (title, description) = request.repository, split_task(mask(request.task))
    id = f"task-{short_id(name, request.worktree, title, description, length=12)}"
    with writing(context, request) as workspace:
        workspace.get(REPOSITORY, name)
        workflow = workspace.find(WORKFLOW, name) or Workflow(repositories=(name,))
        if name not in workflow.repositories:
            raise Conflict(f"Workflow {name!r} does not have the repository of that name attached.")
        workspace.save(WORKFLOW, name, workflow)
        if not workspace.saved(CARD, id):
            workspace.save(CARD, id, Card(title, description, name))
        return claim_card(context, StartRun(id, workspace=request.workspace))


def split_task(task: str) -> tuple[str, str]:
    """A task's title, which is its first line, and its description."""
    title, _, description = task.strip().partition("\n")
    if not title:
        raise Invalid("The task is empty. Say in a few words what is to be done.")
    if len(title) > TITLE_CHARACTERS:
        return title[:TITLE_CHARACTERS].rpartition(" ")[0] or "Untitled", task.strip()
    return title.strip(), description.strip()
