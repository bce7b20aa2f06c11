"""Pages read straight from their folder, with nothing ingested."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from application.checkouts.ports import Formats, Found, Location
from domain.errors import Invalid
from domain.identity import digest
from domain.knowledge.layout import is_markdown, is_receipt
from domain.knowledge.page import Page, unreadable_page
from domain.knowledge.page_set import PageSet
from domain.maps.version import Reason
from domain.text.printable import printable
from domain.text.secrets import mask
from projections.core.arrays import ArrayCache
from projections.knowledge.pages import remembered


@dataclass(frozen=True)
class PageFolder:
    root: Location
    formats: Formats
    cache: ArrayCache | None
    """None where pages may not be kept, because no erasure would reach them."""
    today: date

    def page_set(self) -> PageSet:
        """Every file is read each time, and only those that changed are parsed."""
        keyed = {}
        for path in filter(is_markdown, self._files):
            data = self._read(path)
            key = f"{printable(path)} {digest(data) if isinstance(data, bytes) else data}"
            keyed[key] = printable(path), data
        if self.cache is None:
            return PageSet(self._parse(list(keyed.values())), self.today)
        pages = remembered(self.cache, ("folder", self.root.real_path), keyed, self._parse)
        return PageSet(pages, self.today)

    def receipts(self) -> dict[str, str]:
        """The text of each receipt, by its path. One that cannot be read has none."""
        files = {path: self._read(path) for path in filter(is_receipt, self._files)}
        return {
            printable(path): (self.formats.decode(data) or "") if isinstance(data, bytes) else ""
            for path, data in files.items()
        }

    def unread(self) -> list[str]:
        """A remark for each link and each unreadable folder, since pages may lie behind them."""
        return [
            f"{printable(path)}: not read ({reason})"
            for path, reason in self._found
            if reason in (Reason.LINK, Reason.UNREADABLE)
        ]

    @cached_property
    def _found(self) -> list[Found]:
        return list(self.root.walk())

    @property
    def _files(self) -> Iterator[str]:
        return (path for path, passed_over in self._found if not passed_over)

    def _read(self, path: str) -> bytes | Invalid:
        try:
            return self.root.read(path)
        except Invalid as refusal:
            return refusal

    def _parse(self, files: Sequence[tuple[str, bytes | Invalid]]) -> Iterator[Page]:
        for path, data in files:
            if isinstance(data, Invalid):
                yield unreadable_page(path, str(data))
            elif (text := self.formats.decode(data)) is None:
                yield unreadable_page(path, "it is binary data, not text")
            else:
                yield self.formats.read_page(path, mask(text))
