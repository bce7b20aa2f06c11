"""How a workspace is set up."""

from msgspec import Struct

from domain.entity import Kind
from domain.identity import Id


class Workflow(Struct, frozen=True):
    repositories: tuple[Id, ...] = ()
    external_ref: str | None = None


WORKFLOW = Kind("workflow", Workflow)
