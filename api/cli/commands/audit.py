"""`verify` and `rebuild`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import typer

from api.cli.options import Format, FormatOption, with_shared_options
from api.cli.output import lines, show
from api.cli.progress import progress_bar
from api.cli.target_options import EMPTY_STORE, Organization
from api.clients.local import LocalClient
from api.wiring import wire
from application.core.context import Context, Req, Res
from domain.errors import NotFound, Refusal


@dataclass(frozen=True)
class Organizations(Organization):
    org: Annotated[
        str | None, typer.Option(help="By default all or, on a server, the token's own.")
    ] = None

    def each(self, use_case: Callable[[Context, Req], Res], request: Req) -> list[Res]:
        if self.settings.server:
            return [self.client()(use_case, request)]
        with progress_bar() as progress:
            services = wire(self.settings, progress)
            names = services.log.organizations()
            if self.org is not None and self.org not in names:
                raise NotFound(
                    "organization", self.org, f"The store has: {', '.join(names) or 'none'}."
                )
            if not names:
                raise Refusal(EMPTY_STORE)
            return [
                LocalClient(services, name)(use_case, request)
                for name in names
                if self.org in (None, name)
            ]


@with_shared_options
def verify(
    organizations: Organizations,
    head: Annotated[
        str | None, typer.Option(help="A head that an earlier check printed, kept elsewhere.")
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Check that no event or blob has been touched, and print each organization's head.

    Example: satchel verify --org acme
    """
    from application.audit import verification

    results = organizations.each(verification.verify, verification.Verify(head))
    printed = []
    for one in results:
        state = "intact" if one.intact else "NOT INTACT"
        checked = f"{one.events:,} events, {one.blobs:,} blobs"
        printed.append(f"{one.organization}: {state}; {checked}; head {one.head}")
        printed += (
            f"  position {f.position}: {f.problem} {f.blob or ''}".rstrip() for f in one.faults
        )
    show({"items": results}, lines(printed), format)
    if not all(one.intact for one in results):
        raise typer.Exit(1)


@with_shared_options
def rebuild(
    organizations: Organizations,
    audit: Annotated[
        bool, typer.Option("--audit", help="Only compare, and fail if anything differs.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Build the read models again beside the live ones, and replace whatever differs.

    Example: satchel rebuild --audit
    """
    from application.audit import rebuilding

    use_case = rebuilding.audit_read_models if audit else rebuilding.rebuild_read_models
    results, printed = organizations.each(use_case, rebuilding.Rebuild()), []
    for one in results:
        state = "identical" if one.identical else "DIFFERENT" if audit else "mended"
        printed.append(f"{one.organization}: {state} at position {one.position}")
        printed += (f"  {d.model}, workspace {d.workspace}: {d.what}" for d in one.differences)
    show({"items": results}, lines(printed), format)
    if audit and not all(one.identical for one in results):
        raise typer.Exit(1)
