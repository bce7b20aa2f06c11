"""The options that say which map a `map` command asks about."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from api.checkouts.client import open_checkout
from api.cli.options import RepoOption, RevOption
from api.cli.target_options import R, TargetInTime
from application.checkouts.client import CheckoutClient
from application.core.context import Context, Res
from domain.errors import Invalid


@dataclass(frozen=True)
class MapOptions(TargetInTime):
    """A checkout, which is mapped afresh, or else a map that is in the store already."""

    repo: RepoOption = None
    rev: RevOption = None
    name: Annotated[
        str | None, typer.Option(help="Read the stored map of this repository, not a checkout.")
    ] = None
    ref: Annotated[
        str | None, typer.Option(help="With --name, a ref or version. By default, the main branch.")
    ] = None

    def __post_init__(self) -> None:
        if self.name and (self.repo or self.rev):
            raise Invalid("--name reads a stored map, so it cannot go with --repo or --rev.")
        if not self.name and (self.ref or self.as_of):
            raise Invalid("--ref and --as-of read a stored map. Add --name, as `index` printed it.")

    def ask(
        self, use_case: Callable[[Context, R], Res], request: Callable[..., R], **fields: object
    ) -> Res:
        """A `base` among the fields is a revision of the checkout, or a ref of the stored map."""
        with self.checkout_client() as client:
            repository, ref = self.name, self.ref
            if not repository:
                if "base" in fields:
                    _, fields["base"] = self._map(client, str(fields["base"]))
                repository, ref = self._map(client, self.rev)
            return client.call(
                use_case, self.targeted(request(**fields, repository=repository, ref=ref))
            )

    def typed(self, node: str) -> str:
        """A path that is there from the current folder means that file, as the shell suggests."""
        with suppress(OSError, ValueError):
            if not self.name and node and (path := Path(node)).exists():
                root = open_checkout(self.settings, self.repo, self.rev).root
                return path.resolve().relative_to(root).as_posix()
        return node

    def _map(self, client: CheckoutClient, revision: str | None) -> tuple[str, str]:
        """A revision is recorded under its commit, since looking at it should move no branch."""
        checkout = open_checkout(self.settings, self.repo, revision)
        pin = client.map(checkout, checkout.commit if revision and not client.is_remote else None)
        return pin.repository, pin.version
