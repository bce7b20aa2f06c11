"""A pack that arrives unasked, with an editor's prompt."""

import fcntl
import subprocess
from pathlib import Path

from msgspec import Struct

from api.checkouts.client import CheckoutClient, open_checkout
from api.launcher import SATCHEL
from application.packs.stored import Pack
from application.runs import checkpoints
from domain.identity import short_id
from domain.knowledge.relevance import telling_terms
from domain.packs.weights import EXACT

MOST_CHARACTERS = 9_500
"""Claude Code cuts a longer output down to a preview."""
BUDGET_BYTES = 8_800
"""Leaves room for the framing."""
LEADING_ITEMS = 3


class Prompt(Struct, frozen=True):
    prompt: str
    cwd: str = "."


def context_for(checkout_client: CheckoutClient, submitted: Prompt) -> str:
    """Nothing for a command, outside a repository, before the first map or on a weak match."""
    folder = Path(submitted.cwd).resolve()
    root = next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)
    if root is None or submitted.prompt.lstrip()[:1] in ("", "/"):
        return ""
    checkout = open_checkout(checkout_client.settings, root, None)
    locks = checkout_client.settings.home / "cache" / "indexing"
    locks.mkdir(0o700, parents=True, exist_ok=True)
    with (locks / short_id(root)).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return ""
        if not checkout_client.has_map(checkout):
            _index_in_background(checkout_client, root, lock.fileno())
            return ""
    pack = checkout_client.pack(checkout, submitted.prompt, budget_bytes=BUDGET_BYTES)
    if _is_strong(pack, submitted.prompt) and len(pack.block) < MOST_CHARACTERS:
        return pack.block
    # The record must not suggest that an agent read it.
    checkout_client.call(
        checkpoints.cancel,
        checkpoints.Cancel(pack.run, "not_shown", workspace=checkout_client.workspace),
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


def _index_in_background(checkout_client: CheckoutClient, root: Path, lock: int) -> None:
    """The new process keeps the lock, so that prompts meanwhile do not start another."""
    settings = checkout_client.settings
    store = ["--server", settings.server] if settings.server else ["--org", settings.org]
    subprocess.Popen(
        [*SATCHEL, "index", root, "--workspace", checkout_client.workspace, *store],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[lock],
        start_new_session=True,
    )
