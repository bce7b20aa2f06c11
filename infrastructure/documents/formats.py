"""From a file's bytes to text with headings. Each library is imported when its format is met."""

import io
import logging
import re
import warnings
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from application.checkouts.ports import Converted, OutOfReach
from domain.errors import Invalid, Refusal
from domain.knowledge.layout import MARKDOWN
from domain.knowledge.page import Page
from domain.limits import Limits
from domain.maps.passages import PAGE_BREAK
from infrastructure.decoding import decode
from infrastructure.documents import graphify
from infrastructure.edition import edition

TEXT = (*MARKDOWN, ".txt", ".text", ".rst", ".adoc")

_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"
_NOT_CONTENT = "script, style, noscript, template, nav, svg, [hidden], a.headerlink"
_UNSTORABLE = re.compile("[\0\f\ud800-\udfff]")


@dataclass(frozen=True)
class FileFormats:
    limits: Limits

    @property
    def version(self) -> str:
        return edition()

    def is_document(self, path: str) -> bool:
        return path.lower().endswith((*TEXT, *CONVERTERS))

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
        converted = CONVERTERS.get(suffix, _text)(data, limits)
    except Refusal:
        raise
    except (MemoryError, ImportError) as error:
        raise OutOfReach(f"it cannot be converted here ({error!r:.200})") from error
    except RecursionError:
        raise Invalid("its elements are nested too deeply") from None
    except Exception as error:  # the libraries answer a damaged file with almost anything
        raise Invalid(f"it is damaged, or is no {suffix} file ({error!s:.200})") from error
    limits.check("document_bytes", "its text", len(converted.text.encode()))
    return converted


def _text(data: bytes, limits: Limits) -> Converted:
    if (text := decode(data)) is None:
        raise Invalid("it is binary data, not text")
    return Converted(text)


def _html(data: bytes, limits: Limits) -> Converted:
    from bs4 import BeautifulSoup
    from bs4.dammit import EncodingDetector
    from markdownify import MarkdownConverter

    is_declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it remarks on XHTML, and on text that looks like a URL
        soup = BeautifulSoup(data if is_declared else _text(data, limits).text, "lxml")
    title = " ".join(soup.title.extract().get_text().split()) if soup.title else ""
    for element in soup.select(_NOT_CONTENT):
        element.extract()
    content = soup.select_one("main, [role=main]") or soup
    converter = MarkdownConverter(
        heading_style="atx", strip=["a", "img"], escape_asterisks=False, escape_underscores=False
    )
    text = _tidy(converter.convert_soup(content))
    return Converted(f"# {title}\n\n{text}" if title and not content.find("h1") else text)


def _docx(data: bytes, limits: Limits) -> Converted:
    import mammoth

    if data.startswith(_OFFICE_CONTAINER):
        raise Invalid("it is encrypted, or in Word's old format: save it as .docx with no password")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    limits.check("document_bytes", "unpacked, it", unpacked)
    html = mammoth.convert_to_html(
        io.BytesIO(data), style_map="p[style-name='Title'] => h1:fresh", convert_image=lambda _: []
    )
    return _html(html.value.encode(), limits)


def _pdf(data: bytes, limits: Limits) -> Converted:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs each flaw that it gets round
    reader = PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise Invalid("it is encrypted: save a copy with no password")
    pages, size = [], 0
    for page in reader.pages:
        pages.append(_tidy(page.extract_text()))
        limits.check("document_bytes", "its text", size := size + len(pages[-1]))
    empty = [str(number) for number, text in enumerate(pages, 1) if not text]
    if len(empty) == len(pages):
        raise Invalid("it has no text, so it is probably scanned: run OCR on it")
    remark = f"no text on page {', '.join(empty)}, which may be scanned"
    return Converted("".join(f"{PAGE_BREAK}\n{text}" for text in pages), (remark,) * bool(empty))


def _tidy(text: str) -> str:
    lines = _UNSTORABLE.sub(" ", text).strip().splitlines()
    return "".join(f"{line.rstrip()}\n" for line in lines)


CONVERTERS: dict[str, Callable[[bytes, Limits], Converted]] = {
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
    ".docx": _docx,
    ".pdf": _pdf,
}
