"""What Word's and PowerPoint's files share: a zip of XML parts, and how text is written in them.

Elements are matched without their namespaces, which differ between the programs and their editions.
"""

import io
import posixpath
import zipfile
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from domain.errors import Invalid
from domain.limits import Limits
from domain.wording import counted
from infrastructure.documents.readers.equations import linear
from infrastructure.documents.readers.text import on_one_line, raised
from infrastructure.documents.readers.xml import Element, attribute, name_of

_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_TEXT = frozenset({"pPr", "rPr", "extLst", "del", "moveFrom"})


class Link(NamedTuple):
    kind: str
    target: str
    """The name of a part, or an address outside the file."""


class Package:
    def __init__(self, data: bytes, suffix: str, limits: Limits) -> None:
        if data.startswith(_OLD_CONTAINER):
            raise Invalid(
                f"it is encrypted, or in Office's old format: save it as {suffix} with no password"
            )
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        unpacked = sum(member.file_size for member in self.archive.infolist())
        limits.check("document_bytes", "unpacked, it", unpacked)
        self._names = {name.lower(): name for name in self.archive.namelist()}
        self._links: dict[str, dict[str, Link]] = {}
        self._drawn: set[str] = set()
        self.unread = Counter[str]()
        """What has text, and could not be read."""
        self.left_out = Counter[str]()

    def main_part(self, usual: str) -> str:
        return next(iter(self.linked("", "officeDocument")), usual)

    def xml(self, part: str) -> Element:
        """Where it has something in two forms, for new programs and for old, one is kept."""
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        root = etree.fromstring(self.archive.read(part), parser)
        for forms in reversed(list(root.iter("{*}AlternateContent"))):
            with_text = (form for form in forms if form.find(".//{*}t") is not None)
            forms[:] = list(next(with_text, forms[0] if len(forms) else ()))
            forms.tag = "one-form"
        etree.strip_tags(root, "one-form")
        return root

    def links(self, part: str) -> dict[str, Link]:
        if part not in self._links:
            folder, name = posixpath.split(part)
            listing = self._names.get(posixpath.join(folder, "_rels", f"{name}.rels").lower())
            self._links[part] = {
                one.get("Id"): Link(one.get("Type").rpartition("/")[2], self._target(folder, one))
                for one in (self.xml(listing) if listing else ())
            }
        return self._links[part]

    def linked(self, part: str, kind: str) -> list[str]:
        links = self.links(part).values()
        return list(dict.fromkeys(link.target for link in links if link.kind == kind))

    def lines(self, element: Element, part: str) -> Iterator[str]:
        """All the text within an element, in order. One of an unknown kind is looked into."""
        match name_of(element):
            case "p":
                if text := self._inline(element, part).strip():
                    yield text
            case "tr" if element.find("{*}sdt") is None:
                cells = (" ".join(self.lines(cell, part)) for cell in element.iterfind("{*}tc"))
                yield f"| {' | '.join(map(on_one_line, cells))} |"
            case "chart" | "relIds" if link := self._drawing(element, part):
                yield from self.lines(self.xml(link), link)
            case "ser" | "chartData":
                yield " | ".join(filter(None, map(_points, element)))
            case "cNvPr" | "docPr" if described := on_one_line(element.get("descr", "")):
                yield f"[Picture: {described}]"
            case "OLEObject" | "oleObj" | "altChunk":
                self.unread["embedded file"] += 1
            case "blip" | "imagedata":
                self.left_out["picture"] += 1
            case "textpath" if element.get("string"):
                yield element.get("string")
            case name if name not in _NOT_TEXT:
                for child in element:
                    yield from self.lines(child, part)

    def remarks(self) -> tuple[str, ...]:
        return tuple(f"could not read {counted(n, what)}" for what, n in self.unread.items())

    def omissions(self) -> tuple[str, ...]:
        return tuple(counted(count, what) for what, count in sorted(self.left_out.items()))

    def _inline(self, element: Element, part: str) -> str:
        match name_of(element):
            case "t":
                return element.text or ""
            case "oMath":
                return f" {linear(element)} "
            case "drawing" | "pict" | "object":
                return "".join(f"\n{line}\n" for line in self.lines(element, part))
            case "r" if link := self._hyperlink(element, part):
                label = element.findtext("{*}t", "")
                return label if link in label else f"{label} ({link})"
            case "r" if _is_raised(element):
                return raised(element.findtext("{*}t", ""))
            case name if name in _NOT_TEXT:
                return ""
            case name:
                return _SIGNS.get(name) or "".join(self._inline(one, part) for one in element)

    def _hyperlink(self, run: Element, part: str) -> str | None:
        click = run.find("{*}rPr/{*}hlinkClick")
        link = None if click is None else self.links(part).get(attribute(click, "id"))
        return link.target if link and link.kind == "hyperlink" else None

    def _drawing(self, element: Element, part: str) -> str | None:
        """The part that holds a chart's or a diagram's text, the first time that it is met."""
        link = self.links(part).get(attribute(element, "dm") or attribute(element, "id"))
        if link is None or link.target in self._drawn:
            return None
        self._drawn.add(link.target)
        return link.target

    def _target(self, folder: str, link: Element) -> str:
        target: str = link.get("Target", "")
        if link.get("TargetMode") == "External":
            return target
        name = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
        return self._names.get(name.lower()) or self._names.get(unquote(name).lower(), name)


def comment(author: str, lines: Iterator[str]) -> str:
    return f"[Comment{f' by {author}' * bool(author)}: {on_one_line(' '.join(lines))}]"


def _is_raised(run: Element) -> bool:
    looks = run.find("{*}rPr")
    return looks is not None and looks.get("baseline", "0")[0] in "123456789"


def _points(values: Element) -> str:
    """The name, the categories or the numbers of a chart's series."""
    texts = (one.text or "" for one in values.iter("{*}v", "{*}pt", "{*}t"))
    return ", ".join(filter(str.strip, texts))
