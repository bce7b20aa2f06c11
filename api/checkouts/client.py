"""A developer's side of things: a checkout goes in, a map or a pack comes out."""

import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from api.checkouts.identity import CheckoutIdentity
from api.settings import Settings
from api.wiring import open_cache
from application.core.context import AsOf, Client
from application.knowledge import manifests, navigation
from application.knowledge import search as searching
from application.maps import reports, upload
from application.maps.builder import Mapper, Memo
from application.maps.repository_names import (
    FindRepository,
    Named,
    find_repository,
    identify_repository,
)
from application.packs import selections, stored, tasks
from domain.errors import Forbidden, Invalid, Refusal
from domain.identity import short_id
from domain.knowledge.manifest import Manifest, Navigation
from domain.knowledge.shortlist import MOST_PAGES
from domain.maps.version import WORKTREE
from domain.runs.events import MapPin
from infrastructure import word_vectors
from infrastructure.cache import FileCache
from infrastructure.parsing.pool import ParserPool
from infrastructure.repository.checkout import BaseCheckout
from infrastructure.repository.git import Git
from infrastructure.repository.locate import locate
from infrastructure.repository.revision import Revision
from projections.core.arrays import packed, unpacked
from projections.packs.index import Progress
from projections.workspace_models import FROM_FILES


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


@dataclass(frozen=True)
class CheckoutClient:
    call: Client
    settings: Settings
    workspace: str
    progress: Progress

    def __post_init__(self) -> None:
        """No erasure elsewhere could reach text in this home's cache, so none is left there."""
        for written_by_first_release in ("converted-", "stamps-"):
            self.cache.discard(FROM_FILES + written_by_first_release)
        if self.settings.server or self.settings.database_url:
            self.cache.discard(f"{FROM_FILES}pages-")

    @cached_property
    def cache(self) -> FileCache:
        """What is remembered of the files on this machine."""
        return open_cache(self.settings).named(FROM_FILES)

    def index(
        self, checkout: BaseCheckout, name: str | None, ref: str | None, *, force: bool = False
    ) -> reports.MapReport:
        name = self.identify(checkout, name, force=force)
        pin = self._map(checkout, name, ref := ref or checkout.ref)
        report = self.call(
            reports.get_map,
            reports.GetMap(pin.repository, pin.version, workspace=self.workspace),
        )
        unlisted = (reports.Skipped(*one) for one in checkout.unlisted().items())
        return replace(report, ref=ref, skipped=tuple(sorted({*report.skipped, *unlisted})))

    def pack(
        self,
        checkout: BaseCheckout,
        task: str,
        paths: Sequence[str] = (),
        budget_bytes: int | None = None,
        today: date | None = None,
    ) -> stored.Pack:
        """The same task in the same worktree is the same card, and goes on in the same run."""
        tasks.require_task(task)
        if not self.settings.server:
            word_vectors.start_loading()
        inside = tuple(_within(checkout.root, path) for path in paths)
        pin, workspace = self.map(checkout), self.workspace
        opening = tasks.OpenTask(pin.repository, short_id(checkout.root), task, workspace=workspace)
        run = self.call(tasks.open_task, opening)
        if today is None and isinstance(checkout, Revision):
            today = checkout.commit_date()
        request = selections.Select(
            run=run.id,
            refresh=True,
            refs={pin.repository: pin.version},
            paths=inside,
            budget_bytes=budget_bytes,
            today=today,
            workspace=workspace,
        )
        return self.call(selections.select, request)

    def search(
        self,
        checkout: BaseCheckout | None,
        query: str,
        limit: int = 10,
        today: date | None = None,
        as_of: AsOf = None,
    ) -> searching.Results:
        request = searching.Search(query, limit, **self.within(checkout, today, as_of))
        return self.call(searching.search, request)

    def manifest(
        self,
        checkout: BaseCheckout | None,
        task: str,
        paths: Sequence[str] = (),
        project: str | None = None,
        max: int = MOST_PAGES,
        today: date | None = None,
        as_of: AsOf = None,
        *,
        judge: bool = False,
    ) -> Manifest:
        within = self.within(checkout, today, as_of)
        request = manifests.GetManifest(task, tuple(paths), project, max, judge, **within)
        return self.call(manifests.get_manifest, request)

    def navigation(
        self, checkout: BaseCheckout, task: str, *, refresh: bool
    ) -> tuple[Navigation, ...]:
        """Without `refresh`, it comes from the map that is there already, or there is none."""
        within = self.within(checkout, refresh=refresh)
        request = navigation.GetNavigation(task, **within)
        return self.call(navigation.get_navigation, request).code_navigation

    def within(
        self,
        checkout: BaseCheckout | None,
        today: date | None = None,
        as_of: AsOf = None,
        *,
        refresh: bool = True,
    ) -> dict[str, Any]:
        """The fields that confine a request to what serves a checkout, as it is now."""
        fields: dict[str, Any] = {"workspace": self.workspace, "today": today, "as_of": as_of}
        if checkout is None:
            return fields
        if refresh and as_of is None:
            with suppress(Forbidden):  # a token that may not send maps reads the stored one
                pin = self.map(checkout)
                refs = {pin.repository: pin.version}
                return fields | {"repositories": (pin.repository,), "refs": refs}
        return fields | {"repositories": (self.name(checkout),)}

    def map(self, checkout: BaseCheckout, ref: str | None = None) -> MapPin:
        """On a server, only `index` moves a branch: a checkout may hold anybody's loose ends."""
        if ref is None and self.settings.server:
            ref = WORKTREE + short_id(platform.node(), checkout.root, length=12)
        return self._map(checkout, self.identify(checkout), ref or checkout.ref)

    def _map(self, checkout: BaseCheckout, name: str, ref: str) -> MapPin:
        key = f"mapped-{short_id(checkout.root, type(checkout).__name__, name, length=32)}"
        before = unpacked(found["memo"], Memo) if (found := self.cache.get(key)) else Memo()
        parser = ParserPool(self.settings.limits.parse_seconds)
        mapper = Mapper(self.call, self.workspace, parser, self.progress)
        if (after := mapper.map(checkout, name, ref, before)) != before:
            self.cache.put(key, {"memo": packed(after)})
        return MapPin(name, after.version)

    def has_map(self, checkout: BaseCheckout) -> bool:
        request = upload.GetListing(self.name(checkout), workspace=self.workspace)
        return self.call(upload.get_listing, request).version is not None

    def name(self, checkout: BaseCheckout) -> str:
        """The name that its repository has, or would get. Nothing is recorded."""
        return self.find(checkout).repository

    def find(self, checkout: BaseCheckout) -> Named:
        return self._named(checkout, None, force=False)[1]

    def identify(
        self, checkout: BaseCheckout, name: str | None = None, *, force: bool = False
    ) -> str:
        """The name of its repository, which from now on no other repository can take."""
        request, named = self._named(checkout, name, force=force)
        if not named.is_recorded:
            named = self.call(identify_repository, request)
        if named.needs_sample:  # another checkout took the name in between
            return self.identify(checkout, name, force=force)
        return named.repository

    def _named(
        self, checkout: BaseCheckout, name: str | None, *, force: bool
    ) -> tuple[FindRepository, Named]:
        """The answer, with the request that was enough to get it."""
        is_for_server = bool(self.settings.server)
        own = CheckoutIdentity(checkout, self.cache, is_for_server)
        wanted, *others = (name,) if name else own.names()
        request = FindRepository(
            repository=wanted,
            identity=own.identity(),
            also_called=tuple(others),
            exactly=bool(name),
            force=force,
            workflow_ref=None if is_for_server else checkout.origin,
            workspace=self.workspace,
        )
        if (named := self.call(find_repository, request)).needs_sample:
            request = replace(request, sample=own.sample())
            named = self.call(find_repository, request)
        return request, named


def _within(root: Path, path: str) -> str:
    """A path from the root. It may be typed from there, from the current folder, or in full."""
    for start in (Path.cwd(), root):
        full = Path(os.path.realpath(start / path.replace("\\", "/")))
        if full.is_relative_to(root) and (start == root or full.exists()):
            return "/".join(full.relative_to(root).parts)
    raise Invalid(f"The path {path!r} is not inside {root}.")
