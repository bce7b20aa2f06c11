"""Reading XML by the local names of its elements and attributes."""

from typing import Any, TypeAlias

Element: TypeAlias = Any
"""One of lxml's, which has no type annotations."""


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str, default: str = "") -> str:
    """The value of an attribute that is in a namespace, whichever that is."""
    values = (value for key, value in element.items() if key.endswith(f"}}{name}"))
    return next(values, default)
