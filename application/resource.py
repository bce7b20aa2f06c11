"""Put, patch, get, list and delete, for any kind of entity."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import UNSET, Struct
from msgspec.structs import asdict

from application.context import Context, Written
from application.masking import masked
from application.resource_types import Page, ResourceTypes
from application.workspace import Reading, Writing, reading, writing
from domain.blob import Blob
from domain.defaults import DEFAULTS
from domain.entity import Kind
from domain.errors import Conflict, Invalid, NotFound
from domain.facts import Facts, document_blobs
from domain.identity import DEFAULT, short_id
from domain.limits import Limits
from domain.values import invalid
from projections.catalog import Filter

T = TypeVar("T", bound=Struct)


@dataclass(eq=False)
class Resource(Generic[T]):
    kind: Kind[T]
    plural: str
    refers: Mapping[str, Kind[Any]] = field(default_factory=dict)
    """The fields that name other entities, which must exist."""
    within: str | None = None
    """The field that names the entity inside which these ids are unique."""
    owner: Kind[Any] | None = None
    """The kind of entity whose id each of these shares."""
    check: Callable[[Limits, T], None] = lambda limits, entity: None
    warn: Callable[[Reading, T], Iterable[str]] = lambda workspace, entity: ()
    document: Callable[[T], tuple[str, Facts]] | None = None
    unlisted: tuple[str, ...] = ()
    """Fields too bulky for a list."""

    def put(self, context: Context, request: Any) -> Any:
        """Create the {kind}, or replace it."""
        entity = self._prepared(context, self._entity_in(request))
        document = self._document(entity)
        with writing(context, request) as workspace:
            # With no id of the caller's, one is made that a retry would make again.
            id = getattr(request, "id", None) or short_id(*workspace.at, length=12)
            self._save(workspace, request, id, entity, document)
        return self._answer(workspace, request, id, entity)

    def post(self, context: Context, request: Any) -> Any:
        """Add a {kind}, and give it an id."""
        return self.put(context, request)

    def patch(self, context: Context, request: Any) -> Any:
        """Change the fields given. Objects are merged, and null puts back a default."""
        fields = self.kind.shape.__struct_fields__
        given = {
            name: getattr(request, name) for name in fields if getattr(request, name) is not UNSET
        }
        with writing(context, request) as workspace:
            before = workspace.get(self.kind, self._key(request, request.id))
            try:
                merged = _merged(msgspec.to_builtins(before), msgspec.to_builtins(given))
                entity = self._prepared(context, msgspec.convert(merged, self.kind.shape))
            except msgspec.ValidationError as error:
                raise invalid(error) from error
            self._save(workspace, request, request.id, entity, self._document(entity))
        return self._answer(workspace, request, request.id, entity)

    def get(self, context: Context, request: Any) -> Any:
        """Read the {kind}."""
        workspace, key = reading(context, request), self._key(request, request.id)
        entity = workspace.get(self.kind, key)
        return self.types.stored(**self._envelope(workspace, key), **asdict(entity))

    def page(self, context: Context, request: Any) -> Any:
        """List each {kind}, oldest first."""
        context.services.limits.check("page_rows", "The page", request.limit)
        workspace = reading(context, request)
        parent = getattr(request, self.within) if self.within else None
        if self.within and parent and not workspace.saved(self.refers[self.within], parent):
            raise NotFound(self.within, parent)
        only = Filter(parent, getattr(request, "status", None), created_after=request.after)
        entries = workspace.entries(self.kind, only, request.limit + 1)
        items = tuple(
            self.types.listed(
                id=entry.id.rpartition("/")[2],
                version=entry.version,
                position=entry.position,
                **{
                    name: value
                    for name, value in asdict(entity).items()
                    if name not in self.unlisted
                },
            )
            for entry, entity in workspace.bodies(self.kind, entries[: request.limit])
        )
        return Page(items, entries[-2].created if len(entries) > request.limit else None)

    def delete(self, context: Context, request: Any) -> Written:
        """Remove the {kind}. Its history stays in the log."""
        key = self._key(request, request.id)
        with writing(context, request) as workspace:
            if not workspace.saved(self.kind, key):
                raise NotFound(self.kind.label, request.id)
            if key == DEFAULT and self.kind in DEFAULTS:
                raise Conflict(f"The default {self.kind.label} can be changed, but not removed.")
            workspace.expect(self.kind, key, request.if_match)
            workspace.remove(self.kind, key)
        return Written(workspace.position)

    def _entity_in(self, request: Any) -> T:
        shape = self.kind.shape
        return shape(**{name: getattr(request, name) for name in shape.__struct_fields__})

    def _prepared(self, context: Context, entity: T) -> T:
        self.check(context.services.limits, entity)
        return masked(entity)

    def _document(self, entity: T) -> tuple[Blob, Blob] | None:
        return document_blobs(*self.document(entity)) if self.document else None

    def _key(self, request: Any, id: str) -> str:
        return f"{getattr(request, self.within)}/{id}" if self.within else id

    def _save(
        self,
        workspace: Writing,
        request: Any,
        id: str,
        entity: T,
        document: tuple[Blob, Blob] | None,
    ) -> None:
        if self.owner and not workspace.saved(self.owner, id):
            raise NotFound(self.owner.label, id)
        for name, kind in self.refers.items():
            value = getattr(entity, name) or ()
            for other in [value] if isinstance(value, str) else value:
                if not workspace.saved(kind, other):
                    if name == self.within:
                        raise NotFound(kind.label, other)
                    raise Invalid(f"`{name}` names the {kind.label} {other!r}, and there is none.")
        workspace.expect(self.kind, self._key(request, id), getattr(request, "if_match", None))
        workspace.save(self.kind, self._key(request, id), entity, document)

    def _envelope(self, workspace: Reading, key: str) -> dict[str, Any]:
        saved = workspace.saved(self.kind, key)
        assert saved
        return {"id": key.rpartition("/")[2], "version": saved.version, "position": saved.position}

    def _answer(self, workspace: Reading, request: Any, id: str, entity: T) -> Any:
        envelope = self._envelope(workspace, self._key(request, id))
        return self.types.saved(
            **envelope, **asdict(entity), warnings=tuple(self.warn(workspace, entity))
        )

    @cached_property
    def types(self) -> ResourceTypes:
        return ResourceTypes(self.kind.shape, self.within, self.unlisted)


def _merged(before: Any, patch: Any) -> Any:
    """JSON Merge Patch."""
    if not isinstance(patch, dict):
        return patch
    kept = before if isinstance(before, dict) else {}
    merged = kept | {name: _merged(kept.get(name), value) for name, value in patch.items()}
    return {name: value for name, value in merged.items() if value is not None}
