"""Computing recent packs again under another configuration or budget. Nothing is recorded."""

import dataclasses
from collections import defaultdict
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from application.core.context import Context, Query
from application.core.session import ALL, Reading, reading
from application.entities import kinds
from application.history.configuration import CONFIGURED
from application.history.replays import recorded_inputs
from application.packs.compute import PackInputs, compute
from application.runs.run_config import RunConfig
from domain.entities.configuration import Workspace
from domain.entities.kind import Body, Kind
from domain.errors import Erased, Invalid, NotFound
from domain.identity import short_id
from domain.log.envelope import Recorded
from domain.packs import weights
from domain.packs.comparison import Place, compare
from domain.packs.rule import Draft
from domain.runs.selection import SelectionRecorded
from domain.sessions.coverage import Share
from domain.values import Bytes, invalid
from projections.sql.catalog import Entry, Filter
from projections.sql.model import FOREVER

_TRIED = {one.section: one.kind for one in CONFIGURED if one is not kinds.NODES}
_NOT_TRIED = {one.section for one in kinds.DECLARABLE} - _TRIED.keys()
_OWN = {"workspace", *Workspace.__struct_fields__}

_FirstHeld = tuple[dict[str, int], dict[str, int]]
"""The position of a run's first pack with each file: as things were, and as proposed."""


class WhatIf(Query, frozen=True):
    budget_bytes: Bytes | None = None
    configuration: dict[str, Any] = {}
    """As `satchel apply` takes it."""
    limit: Annotated[int, Meta(ge=1, le=200)] = 20
    """How many of the latest packs to try."""


class TriedPack(Struct, frozen=True):
    selection: str
    run: str
    size_bytes: tuple[int, int]
    """As things were, and as proposed."""
    added: tuple[Place, ...]
    dropped: tuple[Place, ...]
    changed: tuple[Place, ...]


class Trial(Struct, frozen=True):
    packs: tuple[TriedPack, ...]
    coverage: tuple[Share, Share]
    """Of the files that their runs edited, those in an earlier pack: as it was, and as proposed."""
    warnings: tuple[str, ...]


def what_if(context: Context, request: WhatIf) -> Trial:
    """Say what a budget or a configuration would have changed in the latest packs.

    Each is computed at its own position, with and without the proposal, by the present rule.
    """
    if request.budget_bytes is None and not request.configuration:
        raise Invalid("Propose a `budget_bytes`, a `configuration`, or both.")
    session, proposal = reading(context, request), _proposal(request.configuration)
    warnings = [
        f"`{name}` is content, not configuration, and was not tried."
        for name in sorted(_NOT_TRIED.intersection(map(_section, request.configuration)))
    ]
    packs: list[TriedPack] = []
    held: defaultdict[str, _FirstHeld] = defaultdict(lambda: ({}, {}))
    for row in session.history.latest_selections(request.limit):
        if isinstance(event := row.event, SelectionRecorded):
            try:
                inputs = recorded_inputs(context, session.at(event.read_position), event)[1]
                drafts = compute(inputs), compute(_proposed(context, inputs, proposal, request))
            except (Erased, NotFound) as refusal:
                warnings.append(f"{event.id} was not tried. {refusal}")
                continue
            packs.append(_compared(event, *drafts))
            for files, draft in zip(held[event.run], drafts, strict=True):
                shown = (short_id(one.repository, one.path) for one in draft.items if one.shown)
                files.update(dict.fromkeys(shown, row.position))  # the oldest pack comes last
    return Trial(tuple(packs), _coverage(session, held), tuple(warnings))


def _section(name: str) -> str:
    return name.replace("-", "_")


def _proposal(declared: Mapping[str, Any]) -> dict[str, tuple[Kind[Any], Any]]:
    """Each entity, by its stream."""
    found = {}
    for name, entities in declared.items():
        if (kind := _TRIED.get(_section(name))) is None:
            if _section(name) not in _NOT_TRIED | _OWN:
                raise Invalid(f"Unknown section `{name[:100]}`. Known: {', '.join(_TRIED)}.")
            continue
        if not isinstance(entities or {}, dict):
            raise Invalid(f"`{name}` must map each id to its fields.")
        for id, fields in (entities or {}).items():
            try:
                found[kind.stream(id)] = kind, msgspec.convert(fields or {}, kind.shape)
            except (msgspec.ValidationError, OverflowError) as error:
                raise invalid(error, f" - in `{name}.{id[:100]}`") from error
    return found


class _Proposed(Reading):
    """The workspace at a position, as if the proposed entities had just been saved."""

    def __init__(
        self, context: Context, then: Reading, proposal: Mapping[str, tuple[Kind[Any], Any]]
    ) -> None:
        super().__init__(context, then.scope.workspace, then.position)
        self._saves: dict[str, Recorded[Any]] = {}
        for stream, (kind, entity) in proposal.items():
            self._bodies[stream] = Body(b"", entity)
            saved = kind.saved(stream, (), kind.filing(entity))
            self._saves[stream] = Recorded(
                self.position, stream, 1, *self.scope, "", self.time, saved
            )

    def last(self, stream: str) -> Recorded[Any] | None:
        return self._saves.get(stream) or super().last(stream)

    def entries(self, kind: Kind[Any], only: Filter = ALL, limit: int = FOREVER) -> list[Entry]:
        """A pack lists no configuration but the collections."""
        found = {one.id: one for one in super().entries(kind, only, limit)}
        for id in found if kind is kinds.COLLECTIONS.kind else ():
            if saved := self._saves.get(kind.stream(id)):
                found[id] = found[id]._replace(category=saved.event.filing.category)
        return list(found.values())


def _proposed(
    context: Context,
    inputs: PackInputs,
    proposal: Mapping[str, tuple[Kind[Any], Any]],
    request: WhatIf,
) -> PackInputs:
    """A budget that a caller had set for itself gives way only to the proposed `budget_bytes`."""
    config = RunConfig.of(_Proposed(context, inputs.config.session, proposal), inputs.run)
    budgets = [one.factory.budget_bytes for one in (inputs.config, config)]
    usual, new = (weights.BUDGET_BYTES if one is None else one for one in budgets)
    budget_bytes = new if inputs.budget_bytes == usual else inputs.budget_bytes
    attached = set(config.workflow.repositories) - set(inputs.config.workflow.repositories)
    more = (one for one in config.current_pins({}).maps if one.repository in attached)
    return dataclasses.replace(
        inputs,
        config=config,
        maps=tuple(sorted({*inputs.maps, *more})),
        budget_bytes=budget_bytes if request.budget_bytes is None else request.budget_bytes,
    )


def _compared(event: SelectionRecorded, before: Draft, after: Draft) -> TriedPack:
    items, sizes = compare(before.items, after.items), (before.size_bytes, after.size_bytes)
    return TriedPack(event.id, event.run, sizes, items.added, items.dropped, items.changed)


def _coverage(session: Reading, held: Mapping[str, _FirstHeld]) -> tuple[Share, Share]:
    """A pack that came after the edit was no help with it."""
    edits = [(run, file, at) for run in held for file, at in session.ledger.edits(run).items()]
    before, after = (
        sum(held[run][side].get(file, FOREVER) < position for run, file, position in edits)
        for side in (0, 1)
    )
    return Share(before, len(edits)), Share(after, len(edits))
