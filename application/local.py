"""How one developer's checkouts and tasks become workflows, cards and runs."""

import re

from msgspec import Struct

from application.context import Context, Request
from application.workspace import writing
from domain.configuration import WORKFLOW, Workflow
from domain.errors import Invalid
from domain.identity import Id, short_id

TITLE_CHARACTERS = 300


class AdoptRepository(Request, frozen=True):
    folder: str
    """The name of the repository's folder."""
    origin: Id
    """Tells it from another repository in a folder of the same name."""


class Adopted(Struct, frozen=True):
    repository: str


def adopt_repository(context: Context, request: AdoptRepository) -> Adopted:
    """Give a repository a name that no other has, and a workflow of that name."""
    name = re.sub(r"[^A-Za-z0-9._-]+", "-", request.folder).strip("-.")[:100] or "repository"
    with writing(context, request) as workspace:
        holder = workspace.find(WORKFLOW, name)
        if holder and holder.external_ref != request.origin:
            name = f"{name}-{short_id(request.origin, length=6)}"
        if workspace.find(WORKFLOW, name) is None:
            workspace.save(WORKFLOW, name, Workflow((name,), external_ref=request.origin))
    return Adopted(name)


def split_task(task: str) -> tuple[str, str]:
    """A task's title, which is its first line, and its description."""
    title, _, description = task.strip().partition("\n")
    if not title:
        raise Invalid("The task is empty. Say in a few words what is to be done.")
    if len(title) > TITLE_CHARACTERS:
        return title[:TITLE_CHARACTERS].rpartition(" ")[0] or "Untitled", task.strip()
    return title.strip(), description.strip()
