"""The prompt hook: a pack that an editor adds to the user's prompt."""

import fcntl
import subprocess
from pathlib import Path

from msgspec import Struct

from api.checkouts.client import open_checkout
from api.launcher import SATCHEL
from api.settings import Settings
from application.checkouts.client import CheckoutClient
from application.packs.stored import Pack
from application.runs import checkpoints
from domain.identity import short_id

MOST_CHARACTERS = 9_500
"""Claude Code cuts a longer output down to a preview."""
BUDGET_BYTES = 8_800
"""Leaves room for the framing."""
LEAST_CONFIDENCE = 0.15
"""Most of a conversation is not about code, and in a large repository any word is in some text."""


class Prompt(Struct, frozen=True):
    prompt: str
    cwd: str = "."


def pack_for(client: CheckoutClient, settings: Settings, submitted: Prompt) -> Pack | None:
    """None for a command, outside a repository, and before the first map."""
    folder = Path(submitted.cwd).resolve()
    root = next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)
    if root is None or submitted.prompt.lstrip()[:1] in ("", "/"):
        return None
    checkout = open_checkout(settings, root, None)
    locks = settings.home / "cache" / "indexing"
    locks.mkdir(0o700, parents=True, exist_ok=True)
    with (locks / short_id(root)).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return None
        if not client.has_map(checkout):
            _index_in_background(settings, client.workspace, root, lock.fileno())
            return None
    return client.pack(checkout, submitted.prompt, budget_bytes=BUDGET_BYTES)


def is_worth_showing(pack: Pack) -> bool:
    return (pack.confidence or 0) >= LEAST_CONFIDENCE and len(pack.block) < MOST_CHARACTERS


def withhold(client: CheckoutClient, pack: Pack) -> None:
    """The record must not suggest that an agent read it."""
    request = checkpoints.Cancel(pack.run, "not_shown", workspace=client.workspace)
    client.call(checkpoints.cancel, request)


def _index_in_background(settings: Settings, workspace: str, root: Path, lock: int) -> None:
    """The new process keeps the lock, so that prompts meanwhile do not start another."""
    store = ["--server", settings.server] if settings.server else ["--org", settings.org]
    subprocess.Popen(
        [*SATCHEL, "index", root, "--workspace", workspace, *store],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[lock],
        start_new_session=True,
    )
