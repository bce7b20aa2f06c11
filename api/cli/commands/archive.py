"""`export` and `import`, which open the store themselves and cover every organization."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from api.cli.options import file_argument
from api.cli.output import remark
from api.cli.progress import progress_bar
from api.cli.target_options import EMPTY_STORE
from api.clients.local import LocalClient
from api.settings import Settings, read_settings
from api.wiring import open_store, wire
from domain.errors import Invalid, Refusal
from infrastructure.files import replacing


def export(
    file: Annotated[Path, typer.Argument(help="Where to write it, or - for stdout.")],
) -> None:
    """Write the whole store to one file, while servers go on running.

    Example: satchel export backup.jsonl.gz
    """
    from infrastructure.store import archive

    store = open_store(settings := _own_settings())
    if not wire(settings, opened=store).log.head():
        raise Refusal(EMPTY_STORE)
    try:
        opened = nullcontext(sys.stdout.buffer) if str(file) == "-" else replacing(file)
        with progress_bar() as progress, opened as stream:
            rows = archive.export(store.database, stream, progress)
    except OSError as error:
        raise Refusal(f"Cannot write {file}: {error.strerror}.") from error
    remark(f"Exported {rows:,} rows.")


def _own_settings() -> Settings:
    """Refuse if a server is set, or the local store could be mistaken for the server's."""
    if (settings := read_settings()).server:
        raise Invalid("This opens the store itself. Run it where that is, without SATCHEL_SERVER.")
    return settings


def restore(file: Annotated[Path, typer.Argument(help="An export, or - for stdin.")]) -> None:
    """Fill an empty store from an export. It is verified before it is committed.

    Example: satchel import backup.jsonl.gz
    """
    from application.audit.verification import Verify, verify
    from infrastructure.store import archive

    settings = _own_settings()
    with file_argument(file) as stream, progress_bar() as progress:
        services = wire(settings, progress, store := open_store(settings))

        def check() -> None:
            for organization in services.log.organizations():
                for fault in LocalClient(services, organization)(verify, Verify()).faults:
                    raise archive.Unsound(f"at position {fault.position}, {fault.problem}")

        rows = archive.restore(store.database, stream, check, progress)
    remark(f"Imported {rows:,} rows.")
