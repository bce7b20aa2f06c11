"""`ui`: the console, on the local store."""

import signal
import webbrowser
from contextlib import suppress
from threading import Event, Thread
from typing import Annotated

import typer

from api.cli.operations import OrgOption
from api.cli.output import remark
from api.local import owner
from api.settings import read_settings
from api.wiring import wire
from domain.identity import DEFAULT


def ui(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the link that signs you in.")
    ] = False,
    workspace: Annotated[str | None, typer.Option(help="The workspace to open first.")] = None,
    org: OrgOption = DEFAULT,
) -> None:
    """Open the console on the local store, signed in as its owner.

    Example: satchel ui --port 8421 --no-browser
    """
    from api.console.door import Door
    from api.console.visit import address, query_string
    from api.http.serve import beside

    door = Door()
    query = {"ticket": door.invite(owner(org)), "next": workspace and address(workspace)}
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with beside(wire(read_settings()), port, door) as url, suppress(KeyboardInterrupt):
        print(link := f"{url}/{query_string(query)}", flush=True)
        remark("That link signs one browser in. Press Ctrl-C to stop.")
        if not no_browser:  # opening some browsers blocks until they are closed
            Thread(target=webbrowser.open, args=[link], daemon=True).start()
        Event().wait()
