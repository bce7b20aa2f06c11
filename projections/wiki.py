"""The pages among a set of documents. Each document is read once, until it changes."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from domain.blob import Blobs
from domain.identity import short_id
from domain.log import Scope
from domain.run_events import MapPin
from domain.system_map import File
from domain.wiki.page import STATUSES, Page, is_adr
from projections.arrays import ArrayCache, packed, unpacked
from projections.documents import documents
from projections.index import Index

T = TypeVar("T")

WARM_SETS = 256

ReadPage = Callable[[str, str, str, str], Page]
"""Given a document's path, its text, and the kind and title that it was filed as."""

_TYPED = re.compile(rf"^\W?type\W*({'|'.join(STATUSES)})\W*$", re.IGNORECASE | re.MULTILINE)
_FRONT_CHARACTERS = 2000
_OTHER_PROSE = (".markdown", ".mdx", ".rst", ".adoc", ".txt")


class PageIndex:
    def __init__(
        self, blobs: Callable[[Scope], Blobs], index: Index, cache: ArrayCache, read: ReadPage
    ) -> None:
        self.read = read
        self.of_sources = lru_cache(WARM_SETS)(self._of_sources)
        self.of_repository = lru_cache(WARM_SETS)(self._of_repository)
        self._blobs = blobs
        self._index = index
        self._cache = cache

    def _of_sources(
        self, scope: Scope, collection: str, sources: tuple[tuple[File, str], ...]
    ) -> list[Page]:
        """A page for each source, which is given as its document and its kind."""

        def read(new: Sequence[tuple[File, str]]) -> Iterator[Page]:
            found = documents(self._blobs(scope), [file for file, _ in new])
            for (file, text, facts), (_, kind) in zip(found, new, strict=True):
                page = self.read(facts.path or file.path, text, kind, facts.title)
                yield replace(page, source=file.path)

        keyed = {f"{file.path} {file.facts} {kind}": (file, kind) for file, kind in sources}
        return remembered(self._cache, (*scope, "sources", collection), keyed, read)

    def _of_repository(self, scope: Scope, pin: MapPin) -> list[Page]:
        """Its decision records, and any other file that says that it is a page."""
        repository = pin.repository

        def read(new: Sequence[File]) -> Iterator[Page | None]:
            for file, text, _ in documents(self._blobs(scope), new):
                page = None
                if is_adr(file.path) or _TYPED.search(text, 0, _FRONT_CHARACTERS):
                    page = self.read(file.path, text, "", "")
                    page = replace(page, repository=repository, project=page.project or repository)
                yield page

        files = self._index.map(scope, repository, pin.version).view.files
        keyed = {f"{file.path} {file.text}": file for file in files if _could_be_page(file.path)}
        return remembered(self._cache, (*scope, "repository", repository), keyed, read)


def _could_be_page(path: str) -> bool:
    return path.endswith(".md") or (path.endswith(_OTHER_PROSE) and is_adr(path))


def remembered(
    cache: ArrayCache,
    lineage: object,
    keyed: Mapping[str, T],
    read: Callable[[Sequence[T]], Iterable[Page | None]],
) -> list[Page]:
    """The page of each document. One whose key this lineage had last time is not read again."""
    if not keyed:
        return []
    name = f"pages-{short_id(lineage, length=32)}"
    arrays = cache.get(name)
    known = unpacked(arrays["pages"], dict[str, Page | None]) if arrays else {}
    if known.keys() != keyed.keys():
        new = [key for key in keyed if key not in known]
        known |= zip(new, read([keyed[key] for key in new]), strict=True)
        cache.put(name, {"pages": packed({key: known[key] for key in keyed})})
    return [page for key in keyed if (page := known[key])]
