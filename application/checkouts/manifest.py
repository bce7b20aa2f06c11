"""A manifest for a checkout or a folder of pages, and the file of its receipt."""

import json
from contextlib import AbstractContextManager, suppress
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from application.checkouts.client import CheckoutClient
from application.checkouts.page_folder import PageFolder
from application.checkouts.ports import Checkout, Formats, Location
from application.core.context import Client
from application.knowledge import receipts
from application.knowledge.manifests import GetManifest, ask_of, compile_manifest
from application.knowledge.page_judging import judge_pages
from domain.errors import Invalid
from domain.knowledge.manifest import Manifest, Navigation, navigation
from domain.knowledge.receipt import id_of
from domain.knowledge.relevance import telling_terms
from domain.limits import Limits
from domain.text import words
from domain.text.paths import name_of
from domain.text.printable import printable

USUAL_GRAPH = "graphify-out/graph.json"


class Connection(Protocol):
    """A store that is not opened until it is needed. A folder of pages seldom needs one."""

    @property
    def workspace(self) -> str: ...

    def client(self) -> Client: ...

    def checkout_client(self) -> AbstractContextManager[CheckoutClient]: ...


def make_manifest(
    store: Connection,
    request: GetManifest,
    limits: Limits,
    *,
    checkout: Checkout | None,
    folder: PageFolder | None,
    navigate: bool,
    refresh: bool,
) -> Manifest:
    """Select from the folder's pages or, without one, from those that serve the checkout.

    With a folder, the checkout's map gives only the code navigation. `navigate` asks for that,
    and `refresh` has the checkout mapped first.
    """
    ask = ask_of(request, limits)
    if folder is None:
        with store.checkout_client() as client:
            return client.manifest(
                checkout,
                request.task,
                paths=ask.paths,
                project=request.project,
                max=request.max,
                today=request.today,
                as_of=request.as_of,
                judge=request.judge_borderline,
            )
    code: tuple[Navigation, ...] = ()
    if checkout and navigate:
        with store.checkout_client() as client:
            code = client.navigation(checkout, request.task, refresh=refresh)
    judge = partial(store.client(), judge_pages) if request.judge_borderline else None
    return compile_manifest(folder.page_set(), ask, code, judge, store.workspace)


def with_graph(
    manifest: Manifest, formats: Formats, root: Location, graph: Location | None
) -> Manifest:
    """Take the code navigation from a graphify graph.

    One that is named replaces the map's navigation. One in the usual place under `root` is used
    only where there is none, and a fault in it is only a warning, since nobody asked for it.
    """
    if graph is None and manifest.code_navigation:
        return manifest
    location, inner = (graph, "") if graph else (root, USUAL_GRAPH)
    try:
        if graph is None and not root.is_file(USUAL_GRAPH):
            return manifest
        symbols = formats.graph_symbols(location.read(inner))
    except Invalid as error:
        fault = f"{location.as_typed(inner)} is no graphify graph: {error}."
        if graph:
            raise Invalid(fault) from error
        return replace(manifest, warnings=(fault, *manifest.warnings))
    terms = set(telling_terms(manifest.task))
    files = (path for name, path in symbols if terms.intersection(words.terms(name)))
    return replace(manifest, code_navigation=tuple(navigation(_name(root), files)))


def keep_receipt(
    store: Connection, manifest: Manifest, folder: PageFolder | None, home: Location
) -> tuple[str, str]:
    """Record the manifest, write its file in the folder or else the home, and say where.

    Returns the file's path and the receipt's id.
    """
    request = receipts.WriteReceipt(
        manifest=manifest,
        fabric_root=_name(folder.root) if folder else None,
        revision=folder.root.commit() if folder else None,
        workspace=store.workspace,
    )
    written = store.client()(receipts.write_receipt, request)
    root = folder.root if folder else home
    # A valid file is left as it is, though a colleague may have written it at another commit.
    if _receipt_id(root, written.path) != written.id:
        root.write(written.path, written.file.encode())
    return root.as_typed(written.path), written.id


def _receipt_id(root: Location, inner: str) -> str | None:
    with suppress(Invalid, ValueError, AttributeError):
        return id_of(json.loads(root.read(inner)))
    return None


def _name(folder: Location) -> str:
    return printable(name_of(folder.real_path))
