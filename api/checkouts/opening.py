"""Opening whatever was typed: a citation as it was delivered, or else a place as it is now."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import UNSET

from application.checkouts.client import CheckoutClient
from application.checkouts.ports import Checkout
from application.knowledge import places
from application.packs import citations
from domain.errors import Invalid, NotFound
from domain.maps.facts import place_of
from domain.packs.candidate import citations_in


def open_typed(
    client: CheckoutClient, request: citations.OpenCitation, checkout: Callable[[], Checkout | None]
) -> citations.Cited | places.Place:
    typed, is_narrowed = request.citation, request.selection or request.run
    if is_narrowed or typed in dict(citations_in(typed)):
        try:
            return client.call(citations.open_citation, request)
        except NotFound as undelivered:
            with suppress(NotFound):
                if not is_narrowed:
                    return _place(client, request, checkout())
            raise undelivered from None
    return _place(client, request, checkout())


def _place(
    client: CheckoutClient, request: citations.OpenCitation, checkout: Checkout | None
) -> places.Place:
    within = client.within(checkout, as_of=request.as_of)
    return client.call(
        places.open_place, places.OpenPlace(from_root(checkout, request.citation), **within)
    )


def bare(citation: str) -> str:
    """Without its brackets. A path may start with one too, as a route's folder does."""
    typed = citation.strip()
    return typed[1:-1].strip() if typed.startswith("[") and typed.endswith("]") else typed


def from_root(checkout: Checkout | None, typed: str) -> str:
    """Agents often give a file's whole path."""
    with suppress(Invalid):
        if checkout and typed.startswith("/"):
            return checkout.path_of(typed) or "."
    return typed


def label_of(opened: citations.Cited | places.Place) -> str:
    path = opened.path or opened.source or opened.name
    return place_of(path, opened.lines, getattr(opened, "cell", UNSET))
