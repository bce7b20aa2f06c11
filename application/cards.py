"""Saving cards."""

from application.context import Context, Request, Written
from application.workspace import writing
from domain.card import CARD, Card
from domain.configuration import WORKFLOW
from domain.identity import DEFAULT, Id
from domain.secrets import mask


class PutCard(Request, frozen=True):
    card: Id
    title: str
    description: str = ""
    workflow: Id = DEFAULT


def put_card(context: Context, request: PutCard) -> Written:
    """Create a card, or replace it."""
    size = len(request.title.encode()) + len(request.description.encode())
    context.services.limits.check("task_bytes", "The task", size)
    card = Card(mask(request.title), mask(request.description), request.workflow)
    with writing(context, request) as workspace:
        workspace.get(WORKFLOW, card.workflow)
        workspace.save(CARD, request.card, card)
    return Written(workspace.position)
