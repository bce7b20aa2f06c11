"""What a server does between requests."""

from application.context import Services
from projections.pull import pull


def catch_up(services: Services) -> None:
    head = services.log.head()
    for model in (services.catalog, services.history):
        pull(services.log, model, head)
    for scope in services.catalog.erasing(head):
        services.derived.forget_erased(scope)
