"""A piece of work."""

from msgspec import Struct

from domain.entity import Kind
from domain.identity import DEFAULT, Id


class Card(Struct, frozen=True):
    title: str
    description: str = ""
    workflow: Id = DEFAULT


CARD = Kind("card", Card)
