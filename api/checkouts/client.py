"""Choosing the adapters for work on a checkout."""

import os
from functools import lru_cache
from pathlib import Path

from api.settings import Settings
from api.wiring import open_cache
from application.checkouts.client import CheckoutClient
from application.core.context import Client
from domain.errors import Refusal
from domain.identity import DEFAULT
from infrastructure.parsing.pool import ParserPool
from infrastructure.repository.checkout import BaseCheckout
from infrastructure.repository.git import Git
from infrastructure.repository.locate import locate
from projections.packs.index import Progress, unobserved
from projections.workspace_models import FROM_FILES

_WITH_TEXT = ("pages-", "converted-", "stamps-")
"""The first release wrote the last two."""

_parser = lru_cache(1)(ParserPool)


def open_checkout(settings: Settings, folder: Path | None, revision: str | None) -> BaseCheckout:
    checkout = locate(folder, revision, settings.limits)
    if settings.home.is_relative_to(checkout.root):
        raise Refusal(
            f"The store, {settings.home}, would lie inside {checkout.root}. "
            "Name a repository's folder, or set SATCHEL_HOME to a folder outside it."
        )
    return checkout


def checkout_around(settings: Settings, folder: Path | None) -> BaseCheckout | None:
    """The folder named, or else the git repository around here, if there is one."""
    if folder is None:
        git = Git.around(Path.cwd())
        if not (git and git.work_tree) or settings.home.is_relative_to(git.work_tree):
            return None
    return open_checkout(settings, folder, None)


def wire_client(
    call: Client, settings: Settings, workspace: str = DEFAULT, progress: Progress = unobserved
) -> CheckoutClient:
    cache = open_cache(settings).named(FROM_FILES)
    # An erasure in a shared store cannot reach text in this cache, so none is left there.
    if settings.server or settings.database_url:
        cache.discard(tuple(FROM_FILES + kind for kind in _WITH_TEXT))
    return CheckoutClient(
        call=call,
        workspace=workspace,
        is_remote=bool(settings.server),
        machine=os.uname().nodename,
        parser=_parser(settings.limits.parse_seconds),
        cache=cache,
        progress=progress,
    )
