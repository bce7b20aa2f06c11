"""Keeping credentials out of what a caller sends. Text is masked, and a name is refused."""

from collections.abc import Callable, Iterable
from functools import cache
from hashlib import scrypt
from typing import Any, Generic, NamedTuple, TypeVar, cast

import msgspec
from msgspec import Struct, inspect
from msgspec.structs import asdict, replace

from domain.errors import Invalid
from domain.identity import HASH
from domain.text.secrets import MASK, mask
from domain.values import invalid

T = TypeVar("T")
E = TypeVar("E", bound=Struct)

SHORTEST_CREDENTIAL = 12
SHOWN_LINES = 3
SHOWN_CHARACTERS = 60


class Masked(NamedTuple, Generic[T]):
    value: T
    fingerprints: dict[str, int]
    """For each field in which something was masked. They tell one credential from another."""
    warnings: tuple[str, ...]


def mask_entity(entity: E, *, salt: object) -> Masked[E]:
    if (value := masked(entity)) == entity:
        return Masked(value, {}, ())
    given, kept = asdict(entity), asdict(value)
    fields = [name for name in given if given[name] != kept[name]]
    return Masked(
        value,
        fingerprints={name: _fingerprint(given[name], [salt, name]) for name in fields},
        warnings=tuple(_warning(name, kept[name]) for name in fields),
    )


def _fingerprint(value: object, salt: object) -> int:
    """A hash that is slow and only three bytes long, so it is a poor way to test a guess."""
    text, salted = (msgspec.json.encode(one, order="deterministic") for one in (value, salt))
    return int.from_bytes(scrypt(text, salt=salted, n=2**11, r=8, p=1, dklen=3))


def _warning(field: str, kept: object) -> str:
    text = kept if isinstance(kept, str) else msgspec.json.encode(kept).decode()
    before = [part.rpartition("\n")[2][-SHOWN_CHARACTERS:] for part in text.split(MASK)[:-1]]
    places = ", ".join(repr(part.lstrip() + MASK) for part in before[:SHOWN_LINES])
    more = f" and {len(before) - SHOWN_LINES:,} more" * (len(before) > SHOWN_LINES)
    return f"What looks like a credential in `{field}` was masked: {places}{more}."


def masked(value: T) -> T:
    """Mask every string in a value. Refuses if a mask makes a field longer than it may be."""
    if (result := _masked(value)) != value and isinstance(value, Struct):
        try:
            msgspec.convert(msgspec.to_builtins(result), type(value))
        except msgspec.ValidationError as error:
            raise invalid(error, ", once a credential in it is masked") from error
    return cast("T", result)


def refuse_credentials_in_names(request: Struct) -> None:
    """Refuse an id or a name that looks like a credential, since events cannot be erased."""
    for field, find in _named_fields(type(request)):
        for name in find(item) if (item := getattr(request, field)) else ():
            if len(name) >= SHORTEST_CREDENTIAL and mask(name) != name:
                raise Invalid(f"`{field}` has what looks like a credential: {mask(name)!r}.")


def _masked(value: Any) -> Any:
    match value:
        case str():
            return mask(value)
        case tuple():
            return tuple(map(_masked, value))
        case dict():
            return {mask(name): _field(name, item) for name, item in value.items()}
        case Struct():
            filled = ((name, item) for name, item in asdict(value).items() if item)
            return replace(value, **{name: _masked(item) for name, item in filled})
    return value


def _field(name: str, value: Any) -> Any:
    """Mask a field's value, wholly if the field's name marks it as a secret."""
    is_secret = isinstance(value, str) and mask(f'{name}="{value}"') == f'{name}="{MASK}"'
    return MASK if is_secret else _masked(value)


Names = Callable[[Any], Iterable[str]]
"""Finds the strings in a value that a pattern constrains."""


@cache
def _named_fields(shape: type[Struct]) -> list[tuple[str, Names]]:
    return _finders(cast("inspect.StructType", inspect.type_info(shape)))


def _finders(kind: inspect.StructType) -> list[tuple[str, Names]]:
    return [(field.name, find) for field in kind.fields if (find := _finder(field.type))]


def _finder(kind: inspect.Type) -> Names | None:
    """None if no value of that type has a name in it. Given another type, it finds nothing."""
    match kind:
        case inspect.Metadata(type=inner):
            return _finder(inner)
        case inspect.StrType(pattern=str(pattern)) if pattern != HASH.pattern:
            return lambda value: (value,) if isinstance(value, str) else ()
        case inspect.UnionType(types=options) if finders := list(
            filter(None, map(_finder, options))
        ):
            return lambda value: [name for find in finders for name in find(value)]
        case inspect.VarTupleType(item_type=inner) if find := _finder(inner):
            return lambda value: _in_each(find, value if isinstance(value, tuple) else ())
        case inspect.DictType(key_type=of_keys, value_type=inner):
            finds = _finder(of_keys), _finder(inner)
            return lambda value: [
                name
                for entry in (value.items() if isinstance(value, dict) else ())
                for find, side in zip(finds, entry, strict=True)
                for name in (find(side) if find else ())
            ]
        case inspect.StructType() if fields := _finders(kind):
            return lambda value: [
                name
                for field, find in fields
                if (item := getattr(value, field, None))
                for name in find(item)
            ]
    return None


def _in_each(find: Names, values: Iterable[object]) -> list[str]:
    return [name for value in values for name in find(value)]
