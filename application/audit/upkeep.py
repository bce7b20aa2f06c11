"""Background work, which a server does between requests and a command partly at its start."""

from application.core.context import Services
from domain.log import erasure

UNNOTED_EVENTS = 1000
"""Looking through this many events for an erasure costs less than noting that there was none."""


def catch_up(services: Services) -> None:
    services.read_models.catch_up(services.log.head())
    services.workspace_models.forget_outdated()
    finish_erasures(services, wait=False)
    services.keys.remove_old_answers(services.now())


def finish_erasures(services: Services, *, wait: bool) -> None:
    """Clear the caches and the database's files of what any process has erased.

    The log says what is left to do, so it does not matter where or how that process ended.
    """
    models = services.workspace_models
    cleared, head = models.cleared_until(), services.log.head()
    streams = services.log.streams_with(erasure.TYPES, cleared, head)
    for scope, stream in streams:
        if stream == erasure.STREAM:  # nothing is cached of a deleted conversation
            models.forget_erased(scope)
            models.forget_files()
    for scope, _ in streams[:1]:  # all scopes share the database's files
        services.blobs(scope).scrub(wait=wait)
    if streams or head - cleared > UNNOTED_EVENTS:
        models.note_cleared(head)
