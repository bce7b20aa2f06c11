"""Masking the credentials in whatever a caller saves."""

from typing import Any, TypeVar, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

from domain.secrets import MASK, mask

T = TypeVar("T")


def masked(value: T) -> T:
    return cast("T", _masked(value))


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
    """A value can be a secret by its name alone."""
    is_secret = isinstance(value, str) and mask(f'{name}="{value}"') == f'{name}="{MASK}"'
    return MASK if is_secret else _masked(value)
