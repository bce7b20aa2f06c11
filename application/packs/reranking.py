"""Letting a model choose what leads a pack, once in a run."""

from datetime import timedelta

from msgspec.structs import replace

from application.core.context import Context, Request
from application.core.ports import Model
from application.core.session import reading, writing
from application.packs.compute import Computed, task_of
from application.runs.participants import Participant, run_of
from application.runs.run_config import RunConfig
from domain.entities.configuration import SWITCHES
from domain.identity import digest
from domain.models import chat, prompts
from domain.models.prompts import ModelFailed, Question, Reply
from domain.packs.block import excerpt
from domain.packs.candidate import Candidate
from domain.runs import run
from domain.runs.events import InputPrepared, Reranked, RunEvent, UsageRecorded
from domain.runs.run import Run
from domain.runs.selection import Order

POLL_SECONDS = 0.05
_NOT_OFFERED = ("page", "edge", "doc", "incident")
"""Governing pages lead in any case, and the rest only accompany other items."""


def order_for(run_config: RunConfig, found: Run, who: Participant) -> Order | None:
    """None if the model has yet to be asked.

    Its choice serves only the participant that it was made for, since others may read less.
    """
    if found.start.held_out:
        return "baseline"
    if made := found.reranked:
        is_theirs = (made.agent, made.role) == (who.agent, who.role)
        return "rule" if not is_theirs else "model_failed" if made.failure else "model"
    switches = run_config.session.find(SWITCHES, run_config.workflow.factory)
    return None if switches and switches.rerank and not found.start.crew else "rule"


def offered(computed: Computed) -> list[Candidate]:
    own = (one for one in computed.choice.candidates if one.kind not in _NOT_OFFERED)
    return list(own)[: prompts.OFFERED_ITEMS]


def rerank(context: Context, request: Request, who: Participant, computed: Computed) -> None:
    """Leave the run with a recorded choice, or a recorded failure. No call can fail the run."""
    context, unanswered = context.aside(), Reranked(who.agent, who.role, None, (), "no_model")
    if context.services.model is None:
        return _conclude(context, request, who, [unanswered])
    model, items = context.services.model(), offered(computed)
    task = "\n".join(task_of(computed.readable.run_config))[: prompts.TASK_CHARACTERS]
    texts = {number: _text(computed, one) for number, one in enumerate(items, 1)}
    body = model.request(Question(task, texts))
    unanswered = replace(unanswered, model=model.name, failure="timed_out")
    if not _claim(context, request, who, model, body):
        _wait(context, request, who)
        return _conclude(context, request, who, [unanswered])
    reply = Reply("")
    try:
        picks = prompts.picks_in((reply := model.send(body)).text, len(items))
        outcome = replace(
            unanswered, chosen=tuple(items[n - 1].citation for n in picks), failure=None
        )
    except ModelFailed as error:
        outcome = replace(unanswered, failure=str(error))
    usage = UsageRecorded(who.agent, who.role, model.name, *reply[1:], None)
    return _conclude(context, request, who, [usage, outcome])


def _text(computed: Computed, one: Candidate) -> str:
    source = excerpt(computed.corpus.lines, one.blob, one.lines) if one.blob and one.lines else ""
    return f"{one.label}\n{source}"[: prompts.ITEM_CHARACTERS]


def _claim(context: Context, request: Request, who: Participant, model: Model, body: bytes) -> bool:
    """The prepared input is the claim: of several requests at once, only one makes the call."""
    with writing(context, request) as session:
        found = run_of(context, session, who.run)
        found.require_live(session.time)
        if found.rerank_asked_at:
            return False
        prepared = InputPrepared(
            *(who.agent, who.role, model.name, run.RERANK, 0, digest(body), len(body)),
            *(chat.tokens_in(len(body)), None, found.start.station_fingerprint),
            *(found.start.requirements_hash, (), None),
        )
        session.append(run.stream(who.run), [prepared])
        return True


def _wait(context: Context, request: Request, who: Participant) -> None:
    """Until the other request has its answer, or should long have had it."""
    seconds = 2 * context.services.limits.model_seconds
    for _ in range(int(seconds / POLL_SECONDS)):
        found = run_of(context, session := reading(context, request), who.run)
        assert found.rerank_asked_at
        if found.reranked or session.time > found.rerank_asked_at + timedelta(seconds=seconds):
            return
        context.services.sleep(POLL_SECONDS)


def _conclude(context: Context, request: Request, who: Participant, events: list[RunEvent]) -> None:
    """The first outcome stands. Usage is kept in any case."""
    with writing(context, request) as session:
        is_settled = run_of(context, session, who.run).reranked is not None
        session.append(run.stream(who.run), events[:-1] if is_settled else events)
