"""A corpus read straight from its folder, with nothing ingested."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path

from api.settings import Settings
from api.wiring import open_cache, read_page
from domain.errors import Invalid, NotFound
from domain.identity import digest
from domain.knowledge.page import Page, Problem
from domain.knowledge.page_set import PageSet
from domain.text.secrets import mask
from infrastructure.decoding import decode
from infrastructure.documents import folders
from infrastructure.documents.formats import MARKDOWN
from infrastructure.repository.checkout import printable
from infrastructure.repository.git import Git
from projections.knowledge.pages import remembered
from projections.workspace_models import FROM_FILES


class Corpus:
    def __init__(self, folder: Path, settings: Settings) -> None:
        if not folder.is_dir():
            raise NotFound("folder", str(folder))
        self.root = folders.corpus_in(Path(os.path.realpath(folder)))
        self._settings = settings

    def page_set(self, today: date | None) -> PageSet:
        """Every file is read each time."""
        keyed = {}
        for path, passed_over in self._found:
            if path.lower().endswith(MARKDOWN) and not passed_over:
                data = self._read(path)
                key = f"{printable(path)} {digest(data) if isinstance(data, bytes) else data}"
                keyed[key] = printable(path), data
        return PageSet(self._pages(keyed), today or datetime.now(UTC).date())

    def receipts(self) -> dict[str, str]:
        paths = (path for path, passed_over in self._found if not passed_over)
        files = {path: self._read(path) for path in paths if Path(path).match("receipts/*.json")}
        return {
            printable(path): (decode(data) or "") if isinstance(data, bytes) else ""
            for path, data in files.items()
        }

    def unread(self) -> list[str]:
        """A remark for each link and each closed folder, since pages may lie behind them."""
        return [
            f"{printable(path)}: not read ({why})"
            for path, why in self._found
            if why in ("link", "unreadable")
        ]

    @property
    def revision(self) -> str | None:
        git = Git.around(self.root)
        return git.commit("HEAD") if git else None

    @cached_property
    def _found(self) -> list[folders.Found]:
        return list(folders.walk(self.root))

    def _pages(self, keyed: Mapping[str, tuple[str, bytes | Invalid]]) -> list[Page]:
        """Pages are remembered only where an erasure reaches them: in a store's own home."""
        settings = self._settings
        if settings.server or settings.database_url:
            return list(self._parse(list(keyed.values())))
        with suppress(OSError):  # the cache is in there, and is nobody else's to read
            settings.home.mkdir(0o700, parents=True, exist_ok=True)
        cache = open_cache(settings).named(FROM_FILES)
        return remembered(cache, ("corpus", self.root), keyed, self._parse)

    def _read(self, path: str) -> bytes | Invalid:
        try:
            return folders.read_bytes(f"{self.root}/{path}", self._settings.limits)
        except Invalid as refusal:
            return refusal

    def _parse(self, files: Sequence[tuple[str, bytes | Invalid]]) -> Iterator[Page]:
        for path, data in files:
            if isinstance(data, bytes) and (text := decode(data)) is not None:
                yield read_page(self._settings.limits, path, mask(text))
            else:
                cause = "it is binary data, not text" if isinstance(data, bytes) else str(data)
                yield Page(path, digest(b""), problems=(Problem(1, "FILE", cause, fatal=True),))
