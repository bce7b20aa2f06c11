"""How a task that somebody types becomes a card and a run."""

from itertools import chain, count

from application.core.context import Context, Request
from application.core.session import Reading, Writing, reading, writing
from application.entities.memories import MemoryState, Note, ProposeMemory, propose_memory
from application.runs.starting import StartRun, claim_after_reading
from application.runs.status import RunState
from domain.entities.card import CARD, Card
from domain.entities.configuration import REPOSITORY, WORKFLOW, Repository, Workflow
from domain.errors import Conflict, Invalid, NotFound
from domain.identity import Id, short_id
from domain.maps.repository_identity import IDENTITIES, STREAM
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
    title, description = split_task(mask(request.task))
    card = Card(title=title, description=description, workflow=request.repository)
    before = reading(context, request)
    workflow, id = _workflow(before, request.repository), _card_id(before, request.worktree, card)
    if not (workflow and before.find(CARD, id)):
        # The card is committed first, since checking the station's `requires` may build an index.
        with writing(context.aside(), request) as session:
            id = _save(session, request.worktree, card)
        before = reading(context, request)
    return claim_after_reading(context, before, StartRun(id, workspace=request.workspace))


def _save(session: Writing, worktree: str, card: Card) -> str:
    """Save the card and its workflow, unless they exist, and return the card's id."""
    provide_workflow(session, card.workflow)
    id = _card_id(session, worktree, card)
    if session.find(CARD, id) is None:
        session.save(CARD, id, card)
    return id


class ProposeForRepository(Request, frozen=True):
    repository: Id
    text: Note


def propose_for_repository(context: Context, request: ProposeForRepository) -> MemoryState:
    """Propose a note for the tasks and sessions of one repository."""
    with writing(context.aside(), request) as session:
        provide_workflow(session, request.repository)
    proposal = ProposeMemory(
        request.text, "workflow", request.repository, workspace=request.workspace
    )
    return propose_memory(context, proposal)


def provide_workflow(session: Writing, repository: str) -> None:
    """A session or a note may come before a repository's first map."""
    if not session.last(REPOSITORY.stream(repository)):
        if repository not in session.load(IDENTITIES, STREAM):
            raise NotFound("repository", repository)
        session.save(REPOSITORY, repository, Repository())
    if _workflow(session, repository) is None:
        session.save(WORKFLOW, repository, Workflow(repositories=(repository,)))


def _workflow(session: Reading, repository: str) -> Workflow | None:
    """The workflow of a repository's typed tasks, which has the repository's name."""
    session.get(REPOSITORY, repository)
    workflow = session.find(WORKFLOW, repository)
    if workflow and repository not in workflow.repositories:
        raise Conflict(
            f"Workflow {repository!r} does not have the repository of that name attached."
        )
    return workflow


def _card_id(session: Reading, worktree: str, typed: Card) -> str:
    """The id of the task's card, or a free one. A card since reworded or moved is other work."""
    first = f"task-{short_id(typed.workflow, worktree, typed.title, typed.description, length=12)}"

    def fits(id: str) -> bool:
        card = session.find(CARD, id)
        return card is None or all(getattr(card, one) == getattr(typed, one) for one in _TYPED)

    return next(filter(fits, chain([first], (f"{first}-{number}" for number in count(2)))))


def require_task(task: str) -> None:
    """Refuse an empty task. A client calls this before it does the slow work of mapping."""
    if not task.strip():
        raise Invalid("The task is empty. Say in a few words what is to be done.")


def split_task(task: str) -> tuple[str, str]:
    """A task's title, which is its first line, and its description."""
    require_task(task)
    title, _, description = task.strip().partition("\n")
    if len(title) > TITLE_CHARACTERS:
        return title[:TITLE_CHARACTERS].rpartition(" ")[0] or "Untitled", task.strip()
    return title.strip(), description.strip()
