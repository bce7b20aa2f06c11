"""Asking a model whether pages bear on a task."""

from typing import Annotated

from msgspec import Meta, Struct

from application.context import Context, Request
from application.workspace import reading, writing
from domain import chat, judging
from domain.errors import Conflict, Forbidden
from domain.identity import digest
from domain.judging import ModelFailed, PageInputPrepared, PageJudged, Question, Reply
from domain.secrets import mask
from domain.token import Role
from domain.wiki.borderline import MOST_JUDGED


class JudgePages(Request, frozen=True):
    task: str
    pages: Annotated[tuple[str, ...], Meta(max_length=MOST_JUDGED)]


class Judgments(Struct, frozen=True):
    probabilities: tuple[float | None, ...]
    """Null where the model failed."""


def judge_pages(context: Context, request: JudgePages) -> Judgments:
    """Have the operator's model judge each page once. Each call is recorded before it is sent."""
    reading(context, request)
    if context.caller.role == Role.AUDITOR:
        raise Forbidden("A judgment is recorded, and an auditor's token records nothing.")
    if context.services.model is None:
        raise Conflict("Judging needs a model. The operator sets one with SATCHEL_MODEL.")
    model, context, probabilities = context.services.model(), context.aside(), []
    for page in request.pages:
        task, text = mask(request.task)[: judging.TASK_CHARACTERS], mask(page)
        body = model.request(Question(task, page=text[: judging.ITEM_CHARACTERS]))
        prepared = PageInputPrepared(model.name, digest(body), len(body), chat.tokens_in(len(body)))
        with writing(context, request) as workspace:
            workspace.append(judging.STREAM, [prepared])
        reply, probability, failure = Reply(""), None, None
        try:
            probability = judging.probability_in((reply := model.send(body)).text)
        except ModelFailed as error:
            failure = str(error)
        with writing(context, request) as workspace:
            judged = PageJudged(prepared.request_hash, probability, failure, *reply[1:])
            workspace.append(judging.STREAM, [judged])
        probabilities.append(probability)
    return Judgments(tuple(probabilities))
