"""The options that say which map a `map` command asks about."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from api.cli.options import AsOfOption, RevOption, ServerOption, WorkspaceOption, desk, moment
from api.desk import Desk, open_checkout
from api.settings import read_settings
from application.context import Context, Req, Res
from domain.errors import Invalid
from domain.identity import DEFAULT


@dataclass(frozen=True)
class MapSource:
    """A checkout, which is mapped afresh, or else a map that is in the store already."""

    repo: Annotated[
        Path | None, typer.Option(help="The folder to map. By default, the repository around here.")
    ] = None
    rev: RevOption = None
    name: Annotated[
        str | None, typer.Option(help="Read the stored map of this repository, not a checkout.")
    ] = None
    ref: Annotated[
        str | None, typer.Option(help="With --name, a ref or version. By default, the main branch.")
    ] = None
    workspace: WorkspaceOption = DEFAULT
    server: ServerOption = None
    as_of: AsOfOption = None

    def __post_init__(self) -> None:
        if self.name and (self.repo or self.rev):
            raise Invalid("--name reads a stored map, so it cannot go with --repo or --rev.")
        if not self.name and (self.ref or self.as_of):
            raise Invalid("--ref and --as-of read a stored map. Add --name, as `index` printed it.")

    def ask(
        self, use_case: Callable[[Context, Req], Res], request: Callable[..., Req], **fields: object
    ) -> Res:
        """A `base` among the fields is a revision of the checkout, or a ref of the stored map."""
        with desk(self.workspace, self.server) as at:
            repository, ref = self.name, self.ref
            if not repository:
                if "base" in fields:
                    _, fields["base"] = self._map(at, str(fields["base"]))
                repository, ref = self._map(at, self.rev)
            place = {"repository": repository, "ref": ref, "workspace": self.workspace}
            return at.call(use_case, request(**fields, **place, as_of=moment(self.as_of)))

    def typed(self, node: str) -> str:
        """A path that is there from the current folder means that file, as the shell suggests."""
        with suppress(OSError, ValueError):
            if not self.name and node and (path := Path(node)).exists():
                root = open_checkout(read_settings(), self.repo, self.rev).root
                return path.resolve().relative_to(root).as_posix()
        return node

    def _map(self, at: Desk, revision: str | None) -> tuple[str, str]:
        """A revision is recorded under its commit, since looking at it should move no branch."""
        checkout = open_checkout(at.settings, self.repo, revision)
        pin = at.map(checkout, ref=checkout.commit if revision else None)
        return pin.repository, pin.version


def with_source(command: Callable[..., None]) -> Callable[..., None]:
    """Offer a `MapSource`'s fields as options, in place of the command's first parameter."""
    _, *own = inspect.signature(command).parameters.values()
    shared = inspect.signature(MapSource).parameters

    def run(**arguments: Any) -> None:
        source = MapSource(**{name: arguments.pop(name) for name in shared})
        command(source, **arguments)

    run.__doc__ = command.__doc__
    run.__dict__["__signature__"] = inspect.Signature([*own, *shared.values()])
    run.__annotations__ = {one.name: one.annotation for one in (*own, *shared.values())}
    return run
