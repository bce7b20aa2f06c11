"""A workspace declared in YAML, as one batch of commands."""

from api.calls.batch import Batch, Command
from application.entities.kinds import DECLARABLE
from domain.entities.configuration import Workspace
from domain.errors import Invalid
from domain.identity import DEFAULT

_SECTIONS = {resource.section: resource.plural for resource in DECLARABLE}


def batch_of(declared: object, workspace: str | None) -> Batch:
    """Put each entity that is declared, and leave the others as they are."""
    if not isinstance(declared, dict):
        raise Invalid("The file must be a mapping, with sections such as `stations:`.")
    given = {name.replace("-", "_"): value for name, value in declared.items()}
    own = {name: given.pop(name) for name in Workspace.__struct_fields__ if name in given}
    named = given.pop("workspace", None)
    if unknown := [name for name in given if name not in _SECTIONS]:
        raise Invalid(f"Unknown section `{unknown[0]}`. Known: {', '.join(_SECTIONS)}.")
    commands = [Command("PUT", "", own)]
    for section, plural in _SECTIONS.items():
        entities = given.get(section) or {}
        if not isinstance(entities, dict):
            raise Invalid(f"`{section}` must map each id to its fields.")
        for id, body in entities.items():
            if "/" in id or not isinstance(body or {}, dict):
                raise Invalid(f"`{section}.{id}` must be a plain id with a mapping of fields.")
            commands.append(Command("PUT", f"/{plural}/{id}", body or {}))
    return Batch(tuple(commands), workspace=workspace or str(named or DEFAULT))
