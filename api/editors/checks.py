"""Trying each part of an editor's set-up."""

import os
import shlex
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Literal, NamedTuple

import msgspec
import tomlkit

from api import hook_call
from api.editors.editor import SERVER, Editor, Json
from api.editors.setup import Plan, hooks_in
from api.launcher import SATCHEL
from api.settings import Settings
from api.wiring import open_store
from application.core.context import Client
from application.maps import upload
from domain.errors import Refusal
from infrastructure.jsonc import JsonFile

SERVER_SECONDS = 30

_HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-06-18",
        "capabilities": {},
        "clientInfo": {"name": "satchel-init", "version": "1"},
    },
}


class Finding(NamedTuple):
    part: str
    state: Literal["ok", "to do", "failed"]
    remark: str


def of_store(settings: Settings, connect: Callable[[], Client], workspace: str) -> Finding:
    """Whether a hook could write to it in time. The try is left behind if it is still waiting."""
    seconds, outcome = settings.limits.hook_seconds, SimpleQueue[str]()
    where = settings.server or ("PostgreSQL" if settings.database_url else str(settings.home))

    def attempt() -> None:
        try:
            connect()(upload.find_missing_blobs, upload.FindMissingBlobs((), workspace=workspace))
            if not settings.server:
                with open_store(settings).log.writing():
                    pass
            outcome.put("")
        except Refusal as refusal:
            outcome.put(str(refusal))

    threading.Thread(target=attempt, daemon=True).start()
    try:
        problem = outcome.get(timeout=seconds)
    except Empty:
        cause = "does not answer" if settings.server else "is locked by another process"
        problem = f"{where} {cause}: nothing could be written in {seconds} s."
    return Finding("store", "failed" if problem else "ok", problem or where)


def of_editor(editor: Editor, project: Path | None) -> Iterator[Finding]:
    plan, places, title = Plan(project), editor.places(project), editor.title
    try:
        plan.set_up(editor)
    except Refusal as refusal:
        yield Finding(f"{title} settings", "failed", str(refusal))
        return
    if plan.changed:
        paths, again = (
            " and ".join(str(one.path) for one in plan.changed),
            " --project" * bool(project),
        )
        yield Finding(
            f"{title} settings", "failed", f"Not complete in {paths}. Run satchel init{again}."
        )
        return
    hooks, server = (plan.drafts[path].before or "" for path in places)
    settings = JsonFile(hooks.removeprefix("\ufeff")).value
    yield _of_hook(editor, settings)
    yield _of_server(editor, server.removeprefix("\ufeff"), is_toml=places.server.suffix == ".toml")
    if (failure := Path(hook_call.failure_file(editor.name))).exists():
        yield Finding(f"{title} hook", "failed", f"It last failed at {failure.read_text('utf-8')}")
        failure.unlink()
    if not Path(hook_call.folder(), f"started-{editor.name}").exists():
        yield Finding(title, "to do", f"It has not called Satchel yet. {editor.first_use}")


def _of_hook(editor: Editor, settings: Json) -> Finding:
    """A command from a settings file is only looked up: a project's may be a stranger's."""
    part, (_, command) = f"{editor.title} hook", next(hooks_in(editor, settings))
    program = next(one for one in shlex.split(command) if "=" not in one)
    switches = settings.get("hooksConfig")
    if settings.get("disableAllHooks") or (
        isinstance(switches, dict) and switches.get("enabled") is False
    ):
        return Finding(part, "failed", "Its settings turn all hooks off.")
    if not shutil.which(os.path.expandvars(program)):
        return Finding(part, "failed", f"{program} is not on the PATH.")
    return Finding(part, "ok", command)


def _of_server(editor: Editor, text: str, *, is_toml: bool) -> Finding:
    part = f"{editor.title} MCP server"
    servers = (
        tomlkit.parse(text).unwrap()["mcp_servers"]
        if is_toml
        else JsonFile(text).value["mcpServers"]
    )
    if not shutil.which(program := str(servers[SERVER].get("command"))):
        return Finding(part, "failed", f"{program} is not on the PATH.")
    try:
        answer = subprocess.run(
            [*SATCHEL, "mcp"],
            input=msgspec.json.encode(_HELLO) + b"\n",
            env=os.environ | {"SATCHEL_RESIDENT": "off"},
            capture_output=True,
            timeout=SERVER_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Finding(part, "failed", f"It did not answer in {SERVER_SECONDS} s.")
    if b'"serverInfo"' not in answer.stdout:
        said = answer.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        return Finding(part, "failed", f"It did not start: {said}")
    return Finding(part, "ok", shlex.join([program, *map(str, servers[SERVER].get("args", ()))]))
