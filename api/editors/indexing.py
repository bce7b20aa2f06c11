"""Choosing the map for a prompt, which may not wait for an index."""

import fcntl
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

from api.launcher import SATCHEL
from api.settings import Settings
from application.checkouts.client import CheckoutClient
from application.checkouts.ports import Checkout
from application.checkouts.whole_map import WholeMap
from domain.identity import Hash, short_id


class Usable(NamedTuple):
    version: Hash | None
    outdated: tuple[str, ...] = ()


@contextmanager
def usable_map(
    client: CheckoutClient, settings: Settings, checkout: Checkout, repository: str
) -> Iterator[Usable]:
    """The working tree's map if that is quick to make, and otherwise the last whole one."""
    whole = client.whole_map(checkout, repository)
    if catch_up(client, settings, whole):
        yield Usable(whole.version, whole.outdated)
    else:
        yield Usable(version := client.map(checkout).version)
        whole.note(version)  # a pack has now been made from it, or could be as quickly


def catch_up(client: CheckoutClient, settings: Settings, whole: WholeMap) -> bool:
    """Index in the background if that would take long, and say whether it is being done."""
    if whole.is_quick_to_update:
        return False
    locks = settings.home / "cache" / "indexing"
    locks.mkdir(0o700, parents=True, exist_ok=True)
    with (locks / short_id(whole.checkout.folder)).open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        _start(client, settings, whole.checkout, lock)
    return True


def _start(client: CheckoutClient, settings: Settings, checkout: Checkout, lock: IO[str]) -> None:
    """The new process keeps the lock, so that prompts meanwhile do not start another."""
    store = f"--server={settings.server}" if settings.server else f"--org={settings.org}"
    options = store, f"--workspace={client.workspace}", f"--ref={client.own_ref(checkout)}"
    subprocess.Popen(
        [*SATCHEL, "index", *options, checkout.folder],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[lock.fileno()],
        start_new_session=True,
    )
