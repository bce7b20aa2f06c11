"""Carrying out an erasure in short transactions, however much it takes.

Each step leaves the store whole, and the rest still to be found by the same request.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence, Set

from msgspec import Struct
from msgspec.structs import replace

from application.audit.upkeep import finish_erasures
from application.core.context import Context, Request
from application.core.session import Reading, Writing, reading, writing
from application.entities.kinds import CONFIGURATION
from domain.entities import memory
from domain.entities.configuration import WORKSPACE
from domain.errors import Conflict
from domain.events import KINDS
from domain.identity import Hash, digest
from domain.log import erasure
from domain.log.erasure import BlobsErased, BlobsFreed, BlobsRewritten

BLOBS_PER_TRANSACTION = 1000
BLOBS_PER_EDIT = 10
"""Editing a blob, or removing an entity, takes about as long as freeing this many."""

_NEEDED = {WORKSPACE.name, *(resource.kind.name for resource in CONFIGURATION)} - {"node"}


class Erasure(Struct, frozen=True):
    blobs: int
    removed: tuple[str, ...]
    """The entities whose present revision was erased, and which are therefore gone."""
    position: int
    found_in: tuple[str, ...] = ()
    """The streams and files that held it, at most the first hundred."""


class Step(Struct, frozen=True):
    """What must be committed together."""

    erase: Set[Hash] = frozenset()
    free: Set[Hash] = frozenset()
    """These may come about again from other text, so they are not banned."""
    edits: Sequence[tuple[Hash, Callable[[bytes], bytes]]] = ()
    """An edit is made to the body as it is under the lock: another erasure may have changed it."""
    bodies: Mapping[Hash, str] = {}
    """The stream of each entity's body among what is erased."""

    @property
    def weight(self) -> int:
        edits = len(self.edits) + len(self.bodies)
        return len(self.erase) + len(self.free) + BLOBS_PER_EDIT * edits


class Plan(ABC):
    """The steps that are left, for the log as far as it has been read."""

    def __init__(self, session: Reading) -> None:
        self.session = session
        self.steps: deque[Step] = deque()
        self.kept: set[Hash] = set()
        """No step frees these."""
        self._position = 0

    @abstractmethod
    def read(self, after: int, until: int) -> None:
        """Take these events into account. After the first time, cost no more than they do."""

    def catch_up(self, position: int) -> None:
        if position > self._position:
            self.read(self._position, position)
            self._position = position

    def take(self) -> Step:
        """The next steps, as many as one transaction should hold."""
        taken, weight = [], 0
        while self.steps and weight < BLOBS_PER_TRANSACTION:
            taken.append(self.steps.popleft())
            weight += taken[-1].weight
        return _joined(taken)

    def drop_needless(self) -> None:
        """Drop the steps with nothing left to do, so that a repeat takes no lock for them."""
        gone = set(self.session.blobs.missing(_joined(self.steps).free))
        left = (replace(step, free=step.free - self.kept - gone) for step in self.steps)
        self.steps = deque(step for step in left if step.weight)


def carry_out(context: Context, request: Request, plan: Plan, *, dry_run: bool) -> Erasure:
    plan.catch_up(plan.session.position)
    plan.drop_needless()
    whole = _joined(plan.steps)
    removed = _emptied(plan.session, whole)  # any refusal comes before the first step
    if dry_run:
        erase, free, rewritten = _changes(plan.session, whole, plan.kept)
        blobs = len(erase) + len(free) + len(rewritten)
        return Erasure(blobs, tuple(removed), plan.session.position)
    if removed:  # a removal asks the catalog what lies within, and must not wait for it then
        context.services.read_models.catch_up(plan.session.position)
    if plan.steps:  # so that each step finds only the few that came since
        context.services.keys.erase_answers(plan.session.scope)
    blobs, removed, position = 0, [], plan.session.position
    while plan.steps:
        for _ in range(2):  # the second time reads only what was appended during the first
            plan.catch_up(reading(context, request).position)
        with writing(context.aside(), request) as session:
            plan.catch_up(session.position)
            step = plan.take()
            for stream in _emptied(session, step):
                _remove(session, stream)
                removed.append(stream)
            blobs += _apply(session, step, plan.kept)
        position = session.position
    finish_erasures(context.services, wait=True)
    return Erasure(blobs, tuple(sorted(removed)), position)


def _joined(steps: Iterable[Step]) -> Step:
    steps = list(steps)
    return Step(
        erase={hash for step in steps for hash in step.erase},
        free={hash for step in steps for hash in step.free},
        edits=[edit for step in steps for edit in step.edits],
        bodies={body: stream for step in steps for body, stream in step.bodies.items()},
    )


def _changes(
    session: Reading, step: Step, kept: Set[Hash]
) -> tuple[set[Hash], set[Hash], dict[Hash, bytes]]:
    """The blobs that have yet to be erased, freed and rewritten."""
    blobs, unused = session.blobs, {hash for hash in step.free if hash not in kept}
    erase = set(step.erase).difference(blobs.erased(step.erase))
    free = unused.difference(blobs.missing(unused), blobs.erased(unused))
    rewritten: dict[Hash, bytes] = {}
    for hash, edit in step.edits:
        body = rewritten.get(hash) or blobs.read([hash]).get(hash)
        if body and hash not in free and (edited := edit(body)) != body:
            rewritten[hash] = edited
    return erase, free, rewritten


def _apply(session: Writing, step: Step, kept: Set[Hash]) -> int:
    erase, free, rewritten = _changes(session, step, kept)
    session.erase_answers(session.scope)
    session.blobs.erase(erase)
    session.blobs.free(free)
    session.blobs.rewrite(rewritten)
    digests = {hash: digest(body) for hash, body in sorted(rewritten.items())}
    session.append(erasure.STREAM, [BlobsErased(one) for one in erasure.portions(erase)])
    session.append(erasure.STREAM, [BlobsFreed(one) for one in erasure.portions(free)])
    session.append(erasure.STREAM, [BlobsRewritten(digests)] if digests else [])
    return len(erase) + len(free) + len(rewritten)


def _emptied(session: Reading, step: Step) -> list[str]:
    """The entities whose present revision is erased. Refuses if one is configuration."""
    streams = []
    for stream in sorted(set(step.bodies.values())):
        kind, _, id = stream.partition("/")
        if (saved := session.saved(KINDS[kind], id)) and saved.event.body in step.bodies:
            if kind in _NEEDED:
                raise Conflict(
                    f"{stream} holds the text now. Save it without that, then erase again."
                )
            streams.append(stream)
    return streams


def _remove(session: Writing, stream: str) -> None:
    """Remove the entity, which supersedes the runs that read it."""
    kind, _, id = stream.partition("/")
    note = session.find(memory.MEMORY, id) if kind == memory.MEMORY.name else None
    if note and note.status == "approved":
        session.append(memory.stream(note.scope, note.scope_id), [memory.MemoryRetired(id)])
    session.remove(KINDS[kind], id)
