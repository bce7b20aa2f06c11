"""The folders of decision records that `.adr-dir` files name, on this machine's disk."""

from contextlib import suppress
from pathlib import Path

from domain.knowledge import layout
from infrastructure.decoding import decode

_MOST_BYTES = 4096


class AdrDirs:
    def __init__(self) -> None:
        self._named: dict[Path, str | None] = {}

    def name(self, file: Path) -> bool:
        """Whether an `.adr-dir` in any folder above the file makes it a record."""
        return any(
            layout.is_adr(file.relative_to(top).as_posix(), [folder])
            for top in file.parents
            if (folder := self._named_in(top)) is not None
        )

    def _named_in(self, top: Path) -> str | None:
        if top not in self._named:
            self._named[top], pointer = None, top / layout.ADR_DIR
            with suppress(OSError):
                if pointer.is_file() and pointer.stat().st_size <= _MOST_BYTES:
                    text = decode(pointer.read_bytes()) or ""
                    self._named[top] = layout.folder_named_by(layout.ADR_DIR, text)
        return self._named[top]
