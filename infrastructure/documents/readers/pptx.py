"""From a PowerPoint deck to the text of its slides, in the order of the show."""

from collections.abc import Iterator

from application.checkouts.ports import Converted
from domain.entities.source import SLIDE_TITLE
from domain.errors import Invalid
from domain.limits import Limits
from domain.maps.passages import PAGE_BREAK
from infrastructure.documents.readers.office import Package, comment
from infrastructure.documents.readers.text import on_one_line, tidy
from infrastructure.documents.readers.xml import Element, attribute

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "sldImg")


def read(data: bytes, limits: Limits) -> Converted:
    package = Package(data, ".pptx", limits)
    main = package.main_part("ppt/presentation.xml")
    links, listed = package.links(main), package.xml(main).iterfind("{*}sldIdLst/{*}sldId")
    authors = {
        one.get("id"): one.get("name", "")
        for part in (*package.linked(main, "commentAuthors"), *package.linked(main, "authors"))
        for one in package.xml(part)
    }
    titles, slides, size = [], [], 0
    for part in dict.fromkeys(links[attribute(one, "id")].target for one in listed):
        slide = package.xml(part)
        titles.append(title := on_one_line(" ".join(_take(package, part, slide, _TITLES))))
        heading = f"{SLIDE_TITLE}{title}\n" if title else ""
        body = tidy("\n\n".join(filter(None, _blocks(package, part, slide, authors))))
        slides.append(heading + (body and f"\n{body}"))
        limits.check("document_bytes", "its text", size := size + len(body))
    if not any(slides):
        raise Invalid("its slides have no text" + ", only pictures" * bool(package.left_out))
    empty = ", ".join(str(number) for number, text in enumerate(slides, 1) if not text)
    return Converted(
        "".join(f"{PAGE_BREAK}\n{text}" for text in slides),
        remarks=package.remarks(),
        left_out=package.omissions() + (f"slide {empty}, with no text",) * bool(empty),
        title=titles[0],
    )


def _blocks(package: Package, part: str, slide: Element, authors: dict[str, str]) -> Iterator[str]:
    if slide.get("show") in ("0", "false"):
        yield "[Hidden slide]"
    _take(package, part, slide, _FURNITURE)
    for shape in slide.iterfind("{*}cSld/{*}spTree/*"):
        yield "\n".join(package.lines(shape, part))
    for notes in package.linked(part, "notesSlide"):
        page = package.xml(notes)
        _take(package, notes, page, (*_FURNITURE, "dt", "hdr", "ftr"))
        if said := "\n".join(package.lines(page, notes)):
            yield f"Notes: {said}"
    for thread in package.linked(part, "comments"):
        for first in package.xml(thread).iter("{*}cm"):
            for one in (first, *first.iter("{*}reply")):
                lines = [one.findtext("{*}text", "")]
                for body in one.iterfind("{*}txBody"):
                    lines += package.lines(body, thread)
                yield comment(authors.get(one.get("authorId"), ""), iter(lines))


def _take(package: Package, part: str, page: Element, kinds: tuple[str, ...]) -> list[str]:
    """Remove the placeholders of these kinds from a slide or its notes, and give their text."""
    lines: list[str] = []
    for shape in list(page.iter("{*}sp")):
        placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
        if placeholder is not None and placeholder.get("type") in kinds:
            for body in shape.iter("{*}txBody"):
                lines += package.lines(body, part)
            shape.getparent().remove(shape)
    return lines
