"""One's own conversations and planning history."""

from typing import get_args

from api.console.rendering import View
from api.console.visit import Visit
from application import conversations
from domain.conversation import Partner


def own(visit: Visit) -> View:
    kind = visit.query.get("kind")
    listed = visit.ask(conversations.list_conversations, kind=kind)
    return View("conversations", conversations=listed, shown=kind, kinds=get_args(Partner))


def conversation(visit: Visit) -> View:
    history = visit.ask(conversations.get_conversation, id=visit.path["id"])
    return View("conversation", history=history)
