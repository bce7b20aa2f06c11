"""`serve` and `ui`."""

import signal
import webbrowser
from contextlib import suppress
from threading import Event, Thread
from typing import Annotated

import typer

from api.cli.options import OrgOption
from api.cli.output import remark
from api.clients.local import owner
from api.settings import read_settings
from api.wiring import wire


def ui(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the link that signs you in.")
    ] = False,
    workspace: Annotated[str | None, typer.Option(help="The workspace to open first.")] = None,
    org: OrgOption = None,
) -> None:
    """Open the console on the local store, signed in as its owner.

    Example: satchel ui --port 8421 --no-browser
    """
    from api.console.auth import ConsoleAuth
    from api.console.page_request import address, query_string
    from api.http.serve import beside

    auth, settings = ConsoleAuth(), read_settings()
    query = {
        "ticket": auth.new_ticket(owner(org or settings.org)),
        "next": workspace and address(workspace),
    }
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with beside(wire(settings), port, auth) as url, suppress(KeyboardInterrupt):
        print(link := f"{url}/{query_string(query)}", flush=True)
        remark("That link signs one browser in. Press Ctrl-C to stop.")
        if not no_browser:  # opening some browsers blocks until they are closed
            Thread(target=webbrowser.open, args=[link], daemon=True).start()
        Event().wait()


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8420,
) -> None:
    """Serve the HTTP API and the console. The API's reference is at /docs.

    Example: satchel serve --port 8420
    """
    from api.console.auth import ConsoleAuth
    from api.http import serve as server

    settings = read_settings()
    server.serve(wire(settings), host, port, ConsoleAuth(settings.console_hosts))
