"""Wiring a trial to a local store of its own."""

from api.checkouts.client import wire_client
from api.clients.local import LocalClient
from api.settings import Settings
from api.wiring import wire
from application.checkouts.trial import Trial


def wire_trial(settings: Settings) -> Trial:
    services = wire(settings)
    return Trial(wire_client(LocalClient(services), settings), services)
