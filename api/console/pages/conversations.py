"""One's own conversations and planning history."""

from typing import get_args

from api.console.page_request import PageRequest
from api.console.rendering import View
from application.history import conversations
from domain.history.conversation import Partner


def own(request: PageRequest) -> View:
    kind = request.query.get("kind")
    listed = request.ask(conversations.list_conversations, kind=kind, offset=request.offset)
    size, kinds = conversations.LISTED_CONVERSATIONS, get_args(Partner)
    return View("conversations", conversations=listed, size=size, shown=kind, kinds=kinds)


def conversation(request: PageRequest) -> View:
    history = request.ask(conversations.get_conversation, id=request.path["id"])
    return View("conversation", history=history)
