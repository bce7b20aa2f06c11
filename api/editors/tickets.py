"""Telling the MCP server which session a call comes from, since no editor tells it.

The hook before the call leaves a ticket under the tool's name and arguments, for the server.
"""

import os
import time

import msgspec
import psutil
from msgspec import Struct

from api.editors.editor import Json
from api.editors.scratch import Scratch
from application.sessions.standing import InSession
from domain.identity import short_id

VALID_SECONDS = 3600
"""The editor may first ask its user whether the call is allowed."""


class Ticket(Struct, frozen=True):
    within: InSession
    run: str
    folder: str
    """The worktree that the session is in now."""
    editor_processes: tuple[int, ...]
    time: float


def leave(tool: str, arguments: Json, within: InSession, run: str, folder: str, hook: int) -> None:
    """`hook` is its process. The editor is its parent, or that of the shell that ran it."""
    above = tuple(one.pid for one in psutil.Process(hook).parents()[:2])
    name = f"{_start(tool, arguments)}{within.session}-{within.subagent}"
    Scratch().put(name, Ticket(within, run, folder, above, time.time()))


def take(tool: str, arguments: Json) -> Ticket | None:
    """If two sessions make the same call at once, that of this server's own editor."""
    scratch = Scratch()
    with scratch.locked():
        found = {name: scratch.get(name, Ticket) for name in scratch.names(_start(tool, arguments))}
        valid = [
            (os.getppid() in one.editor_processes, one.time, name)
            for name, one in found.items()
            if one and time.time() - one.time < VALID_SECONDS
        ]
        if not valid:
            return None
        scratch.remove(name := max(valid)[-1])
    return found[name]


def _start(tool: str, arguments: Json) -> str:
    written = msgspec.json.encode(arguments, order="sorted")
    return f"ticket-{short_id(tool, written, length=16)}-"
