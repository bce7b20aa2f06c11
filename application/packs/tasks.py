"""How a task that somebody types becomes a card and a run."""

from itertools import count

from application.core.context import Context, Request
from application.core.session import Writing, writing
from application.runs.starting import StartRun, claim_card
from application.runs.status import RunState
from domain.entities.card import CARD, Card
from domain.entities.configuration import REPOSITORY, WORKFLOW, Workflow
from domain.errors import Conflict, Invalid
from domain.identity import Id, short_id
from domain.text.secrets import mask

TITLE_CHARACTERS = 300

_TYPED = ("title", "description", "workflow")


class OpenTask(Request, frozen=True):
    repository: Id
    worktree: Id
    task: str


def open_task(context: Context, request: OpenTask) -> RunState:
    """Give a task a card and a run. The same task in the same worktree keeps them."""
    context.services.limits.check("task_bytes", "The task", len(request.task.encode()))
    name, (title, description) = request.repository, split_task(mask(request.task))
    id = f"task-{short_id(name, request.worktree, title, description, length=12)}"
    # The card is committed first, since checking the station's `requires` may build an index.
    with writing(context.aside(), request) as session:
        session.get(REPOSITORY, name)
        workflow = session.find(WORKFLOW, name) or Workflow(repositories=(name,))
        if name not in workflow.repositories:
            raise Conflict(f"Workflow {name!r} does not have the repository of that name attached.")
        session.save(WORKFLOW, name, workflow)
        id = _card_for(session, id, Card(title=title, description=description, workflow=name))
    return claim_card(context, StartRun(id, workspace=request.workspace))


def _card_for(session: Writing, first_id: str, typed: Card) -> str:
    """A card that has since been reworded or moved is other work, and is left as it is."""
    for number in count(1):
        id = first_id if number == 1 else f"{first_id}-{number}"
        if (card := session.find(CARD, id)) is None:
            session.save(CARD, id, typed)
            break
        if all(getattr(card, field) == getattr(typed, field) for field in _TYPED):
            break
    return id


def split_task(task: str) -> tuple[str, str]:
    """A task's title, which is its first line, and its description."""
    title, _, description = task.strip().partition("\n")
    if not title:
        raise Invalid("The task is empty. Say in a few words what is to be done.")
    if len(title) > TITLE_CHARACTERS:
        return title[:TITLE_CHARACTERS].rpartition(" ")[0] or "Untitled", task.strip()
    return title.strip(), description.strip()
