"""Which collection the files that are named to `ingest` go into, and which they leave."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from application.checkouts.client import CheckoutClient
from application.checkouts.ingest_files import Note
from application.checkouts.ingestion import Ingestion, Report
from application.checkouts.ports import Checkout, Formats, Location
from domain.errors import Invalid
from domain.identity import DEFAULT
from domain.knowledge.page import slug
from domain.knowledge.unmatched import choices
from domain.wording import counted

OF_REPOSITORY = "repository:"
"""Starts the name of a collection that serves one repository."""


class Outcome(NamedTuple):
    report: Report
    remarks: list[str]
    problems: list[Note]
    """The report's, and those met in removing earlier copies."""


def ingest_paths(
    client: CheckoutClient,
    formats: Formats,
    paths: Sequence[Location],
    *,
    checkout: Checkout | None,
    collection: str | None,
    kind: str | None,
    origin: str | None,
    remove: bool,
) -> Outcome:
    """Add the files to the collection named, or else to the checkout's own, or remove them."""
    name_of = client.name if remove or collection else client.identify
    name = name_of(checkout) if checkout else None
    own = f"{OF_REPOSITORY}{name}" if name else DEFAULT
    into = Ingestion(
        client,
        formats,
        collection=collection or own,
        repository=None if collection else name,
        kind=kind and slug(kind),
        origin=origin,
    )
    holders = into.holders(paths)
    others = set[str]().union(*holders.of_path.values()) - {into.collection}
    shared = sorted(one for one in others - {DEFAULT} if not one.startswith(OF_REPOSITORY))
    if shared and not collection:
        raise Invalid(f"Some of this is in {', '.join(shared)}. Name one with --collection.")

    report = into.remove(paths) if remove else into.add(paths)
    remarks, problems = [], list(report.problems)
    # An earlier copy would go stale, and be read by those whom the collection keeps out.
    for earlier in sorted(others & {own, DEFAULT}) if collection else ():
        moved = into.remove_copies(paths, earlier)
        remarks.append(f"Removed {counted(moved.removed, 'earlier copy')} from {earlier}.")
        problems += (replace(one, path=f"{one.path}, in {earlier}") for one in moved.problems)

    remarks += (f"Some of this is in {one} too, and stays there." for one in shared)
    if collection and collection not in holders.collections:
        state = "is new" if report.added else "does not exist"
        there_are = choices("other collection", holders.collections, collection)
        remarks.append(f"The collection {collection!r} {state}. {there_are}")
    remarks += (
        f"Nothing in {report.collection} came from {path}."
        for path, held_in in holders.of_path.items()
        if remove and report.collection not in held_in
    )
    return Outcome(report, remarks, problems)
