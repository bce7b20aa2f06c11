"""From a Word document to Markdown.

mammoth reads the styles, lists, tables and footnotes. What it would drop is first rewritten as
ordinary paragraphs.
"""

import io
import re
import zipfile
from collections.abc import Iterable

import mammoth
from lxml import etree

from application.checkouts.ports import Converted
from domain.limits import Limits
from infrastructure.documents.readers.equations import linear
from infrastructure.documents.readers.html import from_markup
from infrastructure.documents.readers.office import Package, comment
from infrastructure.documents.readers.xml import Element, attribute, name_of

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_STYLES = "p[style-name='Title'] => h1:fresh\np.satchel-code => pre:separator('\\n')"
_CODE_STYLE = re.compile(
    r"(source)?code(block|sample)?|html(preformatted|code)|preformatted(text)?"
)
_MONOSPACED = re.compile(r"Consolas|Courier|Menlo|Monaco|Lucida Console|\b(Mono|Code)\b")
_WRAPPERS = ("fldSimple", "dir", "bdo", "ruby", "rubyBase", "rt", "customXml", "smartTag")
_IGNORED = re.compile(r"An unrecognised element was ignored: .*?(\w+)$")
"""How mammoth says that it dropped something."""
_BACK_LINK = re.compile(r' <a href="#(?:foot|end)note-ref-[^"]*">↑</a>')


def read(data: bytes, limits: Limits) -> Converted:
    package = Package(data, ".docx", limits)
    main = package.main_part("word/document.xml")
    notes = [*package.linked(main, "footnotes"), *package.linked(main, "endnotes")]
    roots = {part: package.xml(part) for part in (main, *notes)}
    comments = {
        attribute(one, "id"): comment(attribute(one, "author"), package.lines(one, part))
        for part in package.linked(main, "comments")
        for one in package.xml(part)
    }
    for part, root in roots.items():
        _place_comments(root, comments)
        _simplify(package, part, root)
    margins = (
        f"[{kind.title()}: {' '.join(lines)}]"
        for kind in ("header", "footer")
        for part in package.linked(main, kind)
        if any(map(str.isalpha, "".join(lines := list(package.lines(package.xml(part), part)))))
    )
    roots[main].find("{*}body").extend(_paragraphs([*comments.values(), *dict.fromkeys(margins)]))

    html = mammoth.convert_to_html(
        _repacked(package, roots), style_map=_STYLES, include_embedded_style_map=False
    )
    for name in {found[1] for one in html.messages if (found := _IGNORED.match(one.message))}:
        dropped = (one for root in roots.values() for one in root.iter(f"{{*}}{name}"))
        package.unread.update(f"{name!r} element" for one in dropped if _has_text(one))
    text = from_markup(_BACK_LINK.sub("", html.value)).text
    return Converted(text, remarks=package.remarks(), left_out=package.omissions())


def _place_comments(root: Element, comments: dict[str, str]) -> None:
    """Move each comment to after the paragraph that it is about."""
    for reference in reversed(list(root.iter("{*}commentReference"))):
        if (id := attribute(reference, "id")) in comments:
            _add_after(reference, [comments.pop(id)])


def _simplify(package: Package, part: str, root: Element) -> None:
    """Leave only what mammoth knows. Tracked changes are read as if they were accepted."""
    deleted = sum(map(_has_text, root.iter("{*}del")))
    package.left_out.update(["tracked deletion"] * deleted)
    drawn = ("{*}drawing", "{*}pict", "{*}object", "{*}altChunk")
    for element in reversed(list(root.iter(*drawn))):
        if next(element.iterancestors(*drawn, "{*}del", "{*}moveFrom"), None) is None:
            _add_after(element, list(package.lines(element, part)))
            element.getparent().remove(element)
    for name in ("oMathPara", "oMath"):
        for equation in list(root.iter(f"{{*}}{name}")):
            run = _run(linear(equation))
            if name_of(equation.getparent()) in ("body", "tc"):
                run = _wrapped("p", run)
            equation.getparent().replace(equation, run)
    for field in list(root.iter("{*}ddList")):
        if (run := next(field.iterancestors("{*}r"), None)) is not None:
            run.addprevious(_run(_chosen(field)))
    for gap in root.iter("{*}br", "{*}cr", "{*}ptab"):  # or the words on each side run together
        gap.tag = f"{_WORD}br"
        gap.attrib.clear()
    for struck in root.iter("{*}dstrike"):
        struck.tag = f"{_WORD}strike"
    etree.strip_tags(root, *(f"{{*}}{name}" for name in _WRAPPERS))
    etree.strip_elements(root, "{*}commentReference")
    _mark_code(root)


def _chosen(field: Element) -> str:
    """What a drop-down field of an older form shows, which is stored only as a number."""
    entries = [attribute(one, "val") for one in field.iterfind("{*}listEntry")]
    marks = (field.find("{*}result"), field.find("{*}default"))
    at = next((attribute(one, "val") for one in marks if one is not None), "0")
    return next((entry for number, entry in enumerate(entries) if str(number) == at), "")


def _mark_code(root: Element) -> None:
    """Give lines of code a style that keeps them together, and keeps their indentation."""
    for paragraph in root.iterfind("{*}body/{*}p"):
        if _is_code(paragraph):
            etree.strip_elements(paragraph, "{*}pPr")
            style = etree.Element(f"{_WORD}pStyle", {f"{_WORD}val": "satchel-code"})
            paragraph.insert(0, _wrapped("pPr", style))


def _is_code(paragraph: Element) -> bool:
    """Whether it has a style for code, or else no style and only monospaced text."""
    if paragraph.find("{*}pPr/{*}numPr") is not None or paragraph.find("{*}hyperlink") is not None:
        return False
    if (style := paragraph.find("{*}pPr/{*}pStyle")) is not None:
        return bool(_CODE_STYLE.fullmatch(attribute(style, "val").lower()))
    fonts = [run.find("{*}rPr/{*}rFonts") for run in paragraph.iter("{*}r") if _has_text(run)]
    names = ("" if font is None else attribute(font, "ascii") for font in fonts)
    return bool(fonts) and all(map(_MONOSPACED.search, names))


def _add_after(element: Element, lines: list[str]) -> None:
    """Put paragraphs after the one that holds an element."""
    holder = next(element.iterancestors("{*}p"), element)
    for paragraph in reversed(_paragraphs(lines)):
        holder.addnext(paragraph)


def _paragraphs(lines: Iterable[str]) -> list[Element]:
    return [_wrapped("p", _run(line)) for line in lines]


def _run(text: str) -> Element:
    written = etree.Element(f"{_WORD}t")
    written.text = text
    return _wrapped("r", written)


def _wrapped(name: str, child: Element) -> Element:
    parent = etree.Element(f"{_WORD}{name}")
    parent.append(child)
    return parent


def _has_text(element: Element) -> bool:
    return any((one.text or "").strip() for one in element.iter("{*}t", "{*}delText"))


def _repacked(package: Package, roots: dict[str, Element]) -> io.BytesIO:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in dict.fromkeys(package.archive.namelist()):
            if name in roots:
                archive.writestr(name, etree.tostring(roots[name]))
            elif name.lower().endswith((".xml", ".rels")):
                archive.writestr(name, package.archive.read(name))
    return file
