"""A pack that arrives unasked, with an editor's prompt."""

import fcntl
import subprocess
from pathlib import Path

from msgspec import Struct

from api.desk import Desk, open_checkout
from api.launcher import SATCHEL
from application import checkpoints
from application.records import Pack
from domain.identity import short_id
from domain.pack.weights import EXACT
from domain.wiki.relevance import telling_terms

MOST_CHARACTERS = 9_500
"""Claude Code cuts a longer output down to a preview."""
BUDGET_BYTES = 8_800
"""Leaves room for the framing."""
LEADING_ITEMS = 3


class Prompt(Struct, frozen=True):
    prompt: str
    cwd: str = "."


def context_for(desk: Desk, submitted: Prompt) -> str:
    """Nothing for a command, outside a repository, before the first map or on a weak match."""
    folder = Path(submitted.cwd).resolve()
    root = next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)
    if root is None or submitted.prompt.lstrip()[:1] in ("", "/"):
        return ""
    checkout = open_checkout(desk.settings, root, None)
    locks = desk.settings.home / "cache" / "indexing"
    locks.mkdir(0o700, parents=True, exist_ok=True)
    with (locks / short_id(root)).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return ""
        if not desk.has_map(checkout):
            _index_in_background(desk, root, lock.fileno())
            return ""
    pack = desk.pack(checkout, submitted.prompt, budget_bytes=BUDGET_BYTES)
    if _is_strong(pack, submitted.prompt) and len(pack.block) < MOST_CHARACTERS:
        return pack.block
    # The record must not suggest that an agent read it.
    desk.call(
        checkpoints.cancel, checkpoints.Cancel(pack.run, "not_shown", workspace=desk.workspace)
    )
    return ""


def _is_strong(pack: Pack, prompt: str) -> bool:
    """Whether a leading item is pointed at, or is named in the prompt's own words.

    Most of a conversation is not about code, and in a large repository any word is in some text.
    """
    terms, pointed = set(telling_terms(prompt)), {signal.reason for signal in EXACT}
    return any(
        item.reason in pointed
        or len(terms.intersection(telling_terms(f"{item.path} {item.name}")))
        >= min(2, len(terms) or 1)
        for item in pack.items[:LEADING_ITEMS]
    )


def _index_in_background(desk: Desk, root: Path, lock: int) -> None:
    """The new process keeps the lock, so that prompts meanwhile do not start another."""
    settings = desk.settings
    store = ["--server", settings.server] if settings.server else ["--org", settings.org]
    subprocess.Popen(
        [*SATCHEL, "index", root, "--workspace", desk.workspace, *store],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[lock],
        start_new_session=True,
    )
