"""From a file's bytes to text with headings. Each reader is imported when its format is met."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePosixPath

from application.checkouts.ports import Converted, OutOfReach
from domain.errors import Invalid, Refusal
from domain.knowledge.layout import MARKDOWN
from domain.knowledge.page import Page
from domain.limits import Limits
from domain.text.scripts import composed
from domain.text.turns import TRANSCRIPTS
from infrastructure.decoding import decode
from infrastructure.documents import graphify
from infrastructure.edition import edition

READERS = {
    **dict.fromkeys((*MARKDOWN, ".txt", ".text", ".rst", ".adoc"), "text"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys(TRANSCRIPTS, "transcript"),
    ".docx": "docx",
    ".pptx": "pptx",
    ".pdf": "pdf",
}
"""The module in `readers/` for each suffix. Its `read` takes the bytes and the limits."""


@dataclass(frozen=True)
class FileFormats:
    limits: Limits

    @property
    def version(self) -> str:
        return edition()

    def is_document(self, path: str) -> bool:
        return path.lower().endswith(tuple(READERS))

    def convert(self, path: str, data: bytes) -> Converted:
        return convert(PurePosixPath(path).suffix.lower(), data, self.limits)

    def decode(self, data: bytes) -> str | None:
        return decode(data)

    def read_page(self, path: str, text: str, kind: str = "") -> Page:
        from infrastructure.documents.pages import read_page

        return read_page(path, text, kind, "", self.limits)

    def graph_symbols(self, data: bytes) -> list[tuple[str, str]]:
        return list(graphify.symbols_in(decode(data) or ""))


def convert(suffix: str, data: bytes, limits: Limits) -> Converted:
    """An unknown format is read as text. A refusal says what is wrong with the file."""
    try:
        reader = import_module(f"{__package__}.readers.{READERS.get(suffix, 'text')}")
        converted: Converted = reader.read(data, limits)
    except Refusal:
        raise
    except (MemoryError, ImportError) as error:
        raise OutOfReach(f"it cannot be converted here ({error!r:.200})") from error
    except RecursionError:
        raise Invalid("its elements are nested too deeply") from None
    except Exception as error:  # the libraries answer a damaged file with almost anything
        raise Invalid(f"it is damaged, or is no {suffix} file ({error!s:.200})") from error
    if converted.left_out and not converted.text.strip():
        raise Invalid(f"it has no text, only {', '.join(converted.left_out)}")
    limits.check("document_bytes", "its text", len(converted.text.encode()))
    return converted._replace(text=composed(converted.text))
