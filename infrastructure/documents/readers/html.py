"""From HTML to Markdown."""

import html
import re
import warnings

from bs4 import BeautifulSoup, Tag, UnicodeDammit
from bs4.dammit import EncodingDetector
from markdownify import MarkdownConverter

from application.checkouts.ports import Converted
from domain.limits import Limits
from domain.text.scripts import SOFT_HYPHEN
from domain.wording import counted
from infrastructure.documents.readers import confluence
from infrastructure.documents.readers.text import decoded, on_one_line, raised, tidy

_NOT_CONTENT = (
    "script:not([type=syntaxhighlighter], [type^='math/']), style, noscript, template, nav,"
    " [role=navigation], [role=search], a.headerlink,"
    " [hidden]:not([role=tabpanel], [hidden=until-found])"
)
_CDATA = re.compile(r"<!(?:--)?\[CDATA\[(.*?)(\]\](?:--)?>|\Z)", re.DOTALL)
_LIKE_MARKUP = re.compile(r"^( {0,3})(?=#{1,6}\s|```|~~~|[=-]{3,}\s*$|<[A-Za-z!?])", re.MULTILINE)
_CONFLUENCE = re.compile("<(?:ac|ri):", re.IGNORECASE)
_ABSOLUTE = ("http://", "https://", "mailto:")
_UNLINKED = ("_noformat", "h1", "h2", "h3", "h4", "h5", "h6")
"""Within code and headings, a link is only its label."""


def read(data: bytes, limits: Limits) -> Converted:
    if EncodingDetector.find_declared_encoding(data, is_html=True):
        return from_markup(UnicodeDammit(data, ["utf-8"], is_html=True).unicode_markup or "")
    return from_markup(decoded(data))


def from_markup(markup: str) -> Converted:
    # To an HTML parser, CDATA is a comment that ends at the first `>`.
    markup = _CDATA.sub(lambda one: html.escape(one[1]) if one[2] else one[0], markup)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it remarks on XHTML, and on text that looks like a URL
        soup = BeautifulSoup(markup, "lxml")
    titles = soup.select("title:not(svg title)", limit=1)
    title = on_one_line(titles[0].extract().get_text()) if titles else ""
    for element in soup.select(_NOT_CONTENT):
        element.clear()  # to extract each would take time by the number of its siblings
        element.name = "span"
    elsewhere = confluence.as_html(soup) if _CONFLUENCE.search(markup) else []
    pictures = sum(not image.get("alt") for image in soup.find_all("img"))

    converter = _Converter(heading_style="atx", escape_asterisks=False, escape_underscores=False)
    content = main.extract() if (main := soup.select_one("main, [role=main]")) else soup
    text = f"# {title}\n\n" if title and not content.find("h1") else ""
    text += tidy(converter.convert_soup(content))
    if main and (around := tidy(converter.convert_soup(soup))):
        text = f"{text}\n## Elsewhere on the page\n\n{around}" if text else around
    left_out = [counted(pictures, "picture")] * bool(pictures)
    return Converted(text.replace(SOFT_HYPHEN, ""), left_out=(*left_out, *elsewhere))


class _Converter(MarkdownConverter):
    """Its methods are found by the name of a tag. Each takes the element and its converted text."""

    def escape(self, text: str, parent_tags: set[str]) -> str:
        """Text that only looks like a heading or a fence must not become one."""
        return _LIKE_MARKUP.sub(r"\1\\", text) if "_inline" not in parent_tags else text

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        target, label = str(el.get("href", "")), text.strip()
        if not (label and target.startswith(_ABSOLUTE) and parent_tags.isdisjoint(_UNLINKED)):
            return text
        return text.replace(label, label if target in label else f"[{label}]({target})", 1)

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _noted("Picture", str(el.get("alt", "")))

    def convert_svg(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        labels = el.find_all(["text", "foreignobject"])
        return _noted("Diagram", "; ".join(label.get_text(" ") for label in labels))

    def convert_iframe(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        place = str(el.get("src") or el.get("data") or "")
        return _noted("Embedded", place.partition(",")[0] if place[:5] == "data:" else place) + text

    convert_embed = convert_object = convert_iframe

    def convert_math(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        tex = el.select_one("annotation[encoding*=tex]")
        return on_one_line(str(el.get("alttext") or (tex or el).get_text(" ")))

    def convert_input(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if el.get("type") == "checkbox":
            return "[x] " if el.has_attr("checked") else "[ ] "
        return str(el.get("value", "")) if el.get("type", "text") == "text" else ""

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return raised(text)

    def convert_time(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text or str(el.get("datetime", ""))

    def convert_script(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Older exports of Confluence keep code in scripts, and MathJax keeps equations there."""
        if el.get("type") == "syntaxhighlighter":
            return self.convert_pre(el, html.unescape(html.unescape(el.get_text())), parent_tags)
        return html.unescape(el.get_text())

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if not text.strip():
            return ""
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        code = text.rstrip().lstrip("\n")
        return f"\n\n{fence}{el.get('data-language', '')}\n{code}\n{fence}\n\n"

    def _set_apart(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """These are blocks, whose words would otherwise run into those of the next."""
        return f" {text} " if "_inline" in parent_tags else f"\n\n{text.strip()}\n\n"

    convert_aside = convert_header = convert_footer = convert_summary = _set_apart
    convert_option = convert_address = convert_legend = convert_button = _set_apart


def _noted(kind: str, what: str) -> str:
    return f" [{kind}: {on_one_line(what)}] " if what.strip() else ""
