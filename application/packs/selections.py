"""Computing a participant's pack, and recording it as a selection."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from application.core.context import Context
from application.core.masking import masked
from application.core.session import Reading, Writing, reading, writing
from application.packs import reranking
from application.packs.compute import PackInputs, compute, model_choice
from application.packs.governing import unreadable
from application.packs.stored import Pack, as_pack
from application.runs.participants import OfParticipant, participant_in, run_of
from application.runs.run_config import RunConfig
from domain.errors import Forbidden, Invalid
from domain.identity import Id, digest, short_id
from domain.log import erasure
from domain.log.blob import from_blob, to_blob
from domain.maps.version import Ref
from domain.packs import weights
from domain.packs.leaders.review import is_review
from domain.packs.query import ChangedFile, Occasion
from domain.runs import run, selection
from domain.runs.events import MapPin, RunEvent, RunPinned
from domain.runs.run import Run
from domain.runs.selection import HISTORY, Choice, History, Overtaken, SelectionRecorded, Turn
from domain.text.paths import normal
from domain.values import Bytes
from domain.wording import counted

T = TypeVar("T")

ATTEMPTS = 8


class Select(OfParticipant, frozen=True):
    refresh: bool = False
    """Move the run on to the newest maps."""
    refs: dict[Id, Ref] = {}
    """Refs or versions to read in place of the run's own, when it first reads or refreshes."""
    paths: tuple[str, ...] = ()
    changes: tuple[ChangedFile, ...] = ()
    """The symbols at these lines lead the pack, with their callers and tests."""
    budget_bytes: Bytes | None = None
    today: datetime.date | None = None
    """The date to use for this pack alone."""
    more: bool = False
    """Give what this participant's last pack left out, and nothing that it showed."""


def select(context: Context, request: Select) -> Pack:
    """Compute a participant's pack. The same block again records nothing."""

    def attempt() -> Pack:
        selector = selector_for(context, request)
        if pack := selector.already_recorded():
            return pack
        with writing(context, request) as session:
            return selector.record(session)

    return until_not_overtaken(attempt)


def until_not_overtaken(attempt: Callable[[], T]) -> T:
    for _ in range(ATTEMPTS - 1):
        with suppress(Overtaken):
            return attempt()
    return attempt()


def selector_for(context: Context, request: Select, *, for_brief: bool = False) -> "Selector":
    """Compute the pack. If a model is to re-rank it, ask the model and compute it again."""
    selector = Selector(context, request, for_brief=for_brief)
    if selector.awaits_model:
        reranking.rerank(context, request, selector.who, selector.inputs, selector.draft)
        return selector_for(context, request, for_brief=for_brief)
    return selector


class Selector:
    """Computes a pack without the writer lock, since ranking is slow, and then records it."""

    def __init__(
        self,
        context: Context,
        request: Select,
        *,
        for_brief: bool = False,
        turn: Turn | None = None,
        occasion: Occasion = "task",
    ) -> None:
        """A session's turn reads no map but those that it names."""
        self._context = context
        self._session = session = reading(context, request)
        self.who = participant_in(context, request)
        self.run = run_of(context, session, self.who.run)
        self.run.require_live(session.time)
        config = RunConfig.of(session, self.run)
        _check(context, request, config, self.run)

        self._newest = _newest_pins(config, self.run, request.refs)
        if turn and not request.refs:
            self._newest = replace(self._newest, maps=())
        self._pins = run.pins(self.run, self._newest, refresh=request.refresh)
        budgets = (request.budget_bytes, config.factory.budget_bytes, weights.BUDGET_BYTES)
        order = reranking.order_for(config, self.run, self.who)
        order = "rule" if turn and order != "baseline" else order  # a model chooses once in a run
        is_briefed = for_brief or (self.who.agent, self.who.role) in self.run.briefs
        self.inputs = PackInputs(
            config=config,
            run=self.run,
            agent=self.who.agent,
            role=self.who.role,
            maps=self._pins.maps,
            today=request.today or self._pins.date,
            paths=masked(tuple(map(normal, request.paths))),
            changes=_normal(request.changes),
            budget_bytes=next(one for one in budgets if one is not None),
            order=order or "rule",
            model_choice=model_choice(self.run, order or "rule"),
            occasion="more" if request.more else occasion,
            has_notes=not is_briefed,
            turn=turn,
        )
        self.draft = compute(self.inputs)
        self.awaits_model = order is None and len(reranking.offered(self.draft)) > 1

        self._choice = Choice(
            self.draft.candidates,
            self.inputs.paths,
            changes=self.inputs.mapped_changes or UNSET,
            confidence=self.draft.confidence,
            occasion=UNSET if self.inputs.occasion == "task" else self.inputs.occasion,
            has_notes=bool(self.inputs.notes) or UNSET,
            turn=turn or UNSET,
        )
        self._choice_blob, self._framing_blob = to_blob(self._choice), to_blob(self.draft.framing)
        self._watches = list(self.inputs.readable.watches(self.draft.items))
        self.event = self._event()
        self._stream = selection.stream_of(self.event)

    def already_recorded(self) -> Pack | None:
        """The pack, if `record` would append nothing. This takes no lock.

        A request with an idempotency key always needs the lock, to store its key and its answer.
        """
        if self._context.stepwise or self._run_events(self.run):
            return None
        now = self._session.at(None)
        if (erased := now.last(erasure.STREAM)) and erased.position > self._session.position:
            return None  # `record` refuses a pack that was computed before an erasure
        history = now.load(HISTORY, self._stream)
        if selection.record(history, self.event, is_lost=_is_lost(now, history)):
            return None
        return self._latest_pack(now, history, self.run)

    def record(self, session: Writing) -> Pack:
        """Append what the run has read and the selection, unless another request came first."""
        found = run_of(self._context, session, self.run.id)
        found.require_live(session.time)
        session.require_no_erasure_since(self._session.position)
        if found.pinned not in (self.run.pinned, self._pins):
            raise Overtaken
        session.append(run.stream(found.id), self._run_events(found))

        new = replace(self.event, id=f"sel-{short_id(self._stream, session.position, length=10)}")
        history = session.load(HISTORY, self._stream)
        if events := selection.record(history, new, is_lost=_is_lost(session, history)):
            generated = self.inputs.corpus.generated(self.draft.items)
            session.blobs.write([self._choice_blob, self._framing_blob, *generated])
            session.append(self._stream, events)
            history = session.load(HISTORY, self._stream)
        return self._latest_pack(session, history, found)

    def _run_events(self, found: Run) -> list[RunEvent]:
        """The pins and the watches that the run does not have yet."""
        return [*run.pin(found, self._pins, self._newest.maps), *run.watch(found, self._watches)]

    def _event(self) -> SelectionRecorded:
        """It has no id yet, since that comes from the position at which it is appended."""
        inputs, draft = self.inputs, self.draft
        texts = {item.blob for item in draft.items if item.blob and item.shown}
        return SelectionRecorded(
            id="",
            run=self.who.run,
            agent=self.who.agent,
            role=self.who.role,
            pack_hash=digest(draft.block.encode()),
            size_bytes=draft.size_bytes,
            budget_bytes=inputs.budget_bytes,
            included=draft.included,
            omitted=draft.omitted,
            withheld=draft.withheld,
            choice=self._choice_blob.hash,
            framing=self._framing_blob.hash,
            rule=weights.RULE,
            read_position=self._session.position,
            date=inputs.today,
            maps=inputs.readable.maps,
            given=inputs.readable.given(draft.items),
            whole_bytes=sum(len("\n".join(inputs.corpus.lines(text)).encode()) for text in texts),
            order=inputs.order,
        )

    def _latest_pack(self, session: Reading, history: History, found: Run) -> Pack:
        assert history.latest
        latest, choice = history.latest.event, self._choice
        if latest.choice != self.event.choice:  # the same block, which was chosen with other scores
            choice = from_blob(session.blobs, latest.choice, Choice)
        pack = as_pack(
            latest,
            revision=history.revisions,
            position=history.latest.position,
            block=self.draft.block,
            choice=choice,
        )
        return replace(pack, warnings=tuple(self._warnings(found)))

    def _warnings(self, found: Run) -> Iterator[str]:
        """Why a pack may be poorer than its caller expects."""
        config = self.inputs.config
        repositories = set(config.workflow.repositories)
        if found.start.held_out:
            yield "The card is held out from the engine, so the pack has no code."
        if not repositories:
            yield f"Workflow {config.card.workflow!r} has no repository, so the pack has no code."
        for name in sorted(repositories - {pin.repository for pin in self._pins.maps}):
            yield f"Repository {name!r} is not live, or had no map of its main branch."
        for path in self.inputs.paths:
            if not len(self.inputs.corpus.within(path)):
                yield f"The path {path!r} is in no map."
        yield from _about_changes(self.inputs)
        yield from unreadable(self.inputs.pages)
        if found.reranked and self.inputs.order == "model_failed":
            yield f"The model failed ({found.reranked.failure}), so this is the rule's order."


def _normal(changes: Sequence[ChangedFile]) -> tuple[ChangedFile, ...]:
    files = tuple(replace(one, path=masked(normal(one.path))) for one in changes)
    given = Counter((one.repository, normal(one.path)) for one in changes)
    if repeated := [path for (_, path), count in given.items() if count > 1]:
        raise Invalid(f"`changes` lists {masked(repeated[0])!r} twice. Give each file once.")
    return files


def _about_changes(inputs: PackInputs) -> Iterator[str]:
    """Files are counted and not named: an answer may be stored, and a name may have been erased."""
    if absent := len(inputs.changes) - len(inputs.mapped_changes):
        yield f"Not shown, being deleted or in no map: {counted(absent, 'changed file')}."
    if not inputs.changes and is_review(inputs.task_text):
        yield "The card asks for a review of changes, and the request gives no `changes`."


def _newest_pins(config: RunConfig, found: Run, asked: Mapping[str, str]) -> RunPinned:
    """What the run would pin now. It goes on following a requested ref, but not a version id."""
    newest = config.current_pins(dict(found.refs) | dict(asked))
    followed = {name: ref for name, ref in asked.items() if MapPin(name, ref) not in newest.maps}
    return replace(newest, refs=tuple(sorted((dict(found.refs) | followed).items())))


def _check(context: Context, request: Select, config: RunConfig, found: Run) -> None:
    changes_inputs = request.refresh or request.refs or request.today
    if context.caller.attempt and (changes_inputs or request.budget_bytes is not None):
        raise Forbidden("An attempt cannot set `refresh`, `refs`, `today` or `budget_bytes`.")
    config.require_attached(request.refs)
    if found.pinned and not request.refresh:
        read = {*found.refs, *((pin.repository, pin.version) for pin in found.pinned.maps)}
        if not read.issuperset(request.refs.items()):
            raise Invalid("The run has pinned its maps. To read other `refs`, ask to `refresh`.")


def _is_lost(session: Reading, history: History) -> bool:
    """Whether an erasure has removed the blobs that are needed to show the latest selection."""
    kept = [history.latest.event.choice, history.latest.event.framing] if history.latest else []
    return bool(session.last(erasure.STREAM)) and len(session.blobs.read(kept)) < len(kept)
