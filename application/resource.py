"""Put, patch, get, list and delete, for any kind of entity.

Requests and answers are flat, with the entity's fields beside its id, so their types are made
here from the entity's own.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar, get_args, get_origin

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import asdict

from application.context import Context, PageSize, Query, Request, Written
from application.masking import masked
from application.workspace import Reading, Writing, reading, writing
from application.workspaces import DEFAULTS
from domain.blob import Blob
from domain.entity import Kind
from domain.errors import Conflict, Invalid, NotFound
from domain.facts import Facts, document_blobs
from domain.identity import DEFAULT, Id, short_id
from domain.limits import Limits
from domain.values import Count
from projections.catalog import Filter

T = TypeVar("T", bound=Struct)

Field = tuple[str, Any] | tuple[str, Any, Any]


class Stored(Struct, frozen=True, kw_only=True):
    id: str
    version: int
    position: int
    """Where this revision stands in the log."""


class Page(Struct, Generic[T], frozen=True):
    items: tuple[T, ...]
    next: int | None
    """The `after` of the next page, if there is one."""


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
                raise Invalid(f"{error}.") from error
            self._save(workspace, request, request.id, entity, self._document(entity))
        return self._answer(workspace, request, request.id, entity)

    def get(self, context: Context, request: Any) -> Any:
        """Read the {kind}."""
        workspace, key = reading(context, request), self._key(request, request.id)
        entity = workspace.get(self.kind, key)
        return self.stored(**self._envelope(workspace, key), **asdict(entity))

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
            self.listed(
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
            workspace.append(self.kind.stream(key), [self.kind.removed()])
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
        return self.saved(
            **envelope, **asdict(entity), warnings=tuple(self.warn(workspace, entity))
        )

    @cached_property
    def stored(self) -> type[Any]:
        return self._define("Stored", Stored, _required(self.kind.shape))

    @cached_property
    def saved(self) -> type[Any]:
        return self._define("Saved", self.stored, [("warnings", tuple[str, ...])])

    @cached_property
    def listed(self) -> type[Any]:
        fields = [one for one in _required(self.kind.shape) if one[0] not in self.unlisted]
        return self._define("Listed", Stored, fields) if self.unlisted else self.stored

    def signature(self, operation: str) -> tuple[type[Any], Any]:
        """The types of an operation's request and answer."""
        owner: list[Field] = [(self.within, Id)] if self.within else []
        id: list[Field] = [("id", Id)]
        condition: list[Field] = [("if_match", Count | None, None)]
        paging: list[Field] = [("after", Count | None, None), ("limit", PageSize, 100)]
        paging += [(n, t | None, None) for n, t in _required(self.kind.shape) if n == "status"]
        whole = _fields(self.kind.shape)
        partial: list[Field] = [
            (name, _patchable(type) | None | UnsetType, UNSET)
            for name, type in _required(self.kind.shape)
            if name != self.within
        ]
        base, fields, answer = {
            "put": (Request, id + condition + whole, self.saved),
            "post": (Request, whole, self.saved),
            "patch": (Request, owner + id + condition + partial, self.saved),
            "get": (Query, owner + id, self.stored),
            "page": (Query, owner + paging, Page[self.listed]),  # type: ignore[name-defined]
            "delete": (Request, owner + id + condition, Written),
        }[operation]
        return self._define(
            "List" if operation == "page" else operation.title(), base, fields
        ), answer

    def _define(self, prefix: str, base: type[Struct], fields: Sequence[Field]) -> type[Any]:
        name = prefix + self.kind.shape.__name__
        return msgspec.defstruct(name, fields, bases=(base,), kw_only=True, frozen=True)


def _fields(shape: type[Struct]) -> list[Field]:
    return [
        (one.name, one.type)
        if one.required
        else (
            one.name,
            one.type,
            one.default_factory() if callable(one.default_factory) else one.default,
        )
        for one in msgspec.structs.fields(shape)
    ]


def _required(shape: type[Struct]) -> list[tuple[str, Any]]:
    return [(one.name, one.type) for one in msgspec.structs.fields(shape)]


def _patchable(annotation: Any) -> Any:
    """An object is patched key by key, and is checked whole once merged."""
    options = (
        (annotation, *get_args(annotation)) if type(None) in get_args(annotation) else (annotation,)
    )
    is_object = any(
        get_origin(one) is dict or (isinstance(one, type) and issubclass(one, Struct))
        for one in options
    )
    return dict[str, Any] if is_object else annotation


def _merged(before: Any, patch: Any) -> Any:
    """JSON Merge Patch."""
    if not isinstance(patch, dict):
        return patch
    kept = before if isinstance(before, dict) else {}
    merged = kept | {name: _merged(kept.get(name), value) for name, value in patch.items()}
    return {name: value for name, value in merged.items() if value is not None}
