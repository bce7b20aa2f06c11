"""Reading Markdown with YAML frontmatter. The domain's rules then say what page it is."""

import re
import unicodedata
from collections.abc import Iterator

from domain.knowledge.frontmatter import WIKILINK
from domain.knowledge.page import MENTIONS, Page, PageLink, slug
from domain.knowledge.page_rules import page_of
from domain.limits import Limits
from domain.maps.passages import frontmatter_of, title_of
from infrastructure.documents import adr
from infrastructure.documents.frontmatter import read_frontmatter

_CODE = re.compile(rf"{adr.FENCED.pattern}|`[^`\n]+`", re.M | re.S)
_DOMAIN = re.compile(r"\*\*([^*\n]+)\*\*")
_ALIAS = re.compile(r"(?<![\w-])([\w-]++)[`* ]{0,5}(?:->|→)[`* ]{0,5}([\w-]+)")


def read_page(path: str, text: str, kind: str, title: str, limits: Limits) -> Page:
    return page_of(MarkdownDocument(path, text, limits), path, kind, title)


class MarkdownDocument:
    def __init__(self, path: str, text: str, limits: Limits) -> None:
        self._path = path
        self._lines = unicodedata.normalize("NFC", text).replace("\xa0", " ").split("\n")
        first, self._front_end = frontmatter_of(self._lines) or (0, 0)
        self.front = read_frontmatter(self._lines, first, self._front_end, limits)
        self.body = "\n".join(line.rstrip() for line in self._lines[self._front_end :])

    def heading(self) -> str | None:
        return title_of(self._lines, self._path)

    def status_in_body(self) -> str:
        return adr.status_in(self.body)

    def links_in_body(self) -> Iterator[PageLink]:
        if "[[" in self.body:
            prose = _CODE.sub(lambda code: "\n" * code[0].count("\n"), self.body)
            for number, line in enumerate(prose.split("\n"), self._front_end + 1):
                for target in WIKILINK.findall(line):
                    yield PageLink(MENTIONS, target.strip(), number)

    def ontology(self) -> dict[str, str]:
        sections = {
            slug(section.partition("\n")[0]): section
            for section in re.split(r"(?m)^## +", self.body)
        }
        domains = {slug(name): slug(name) for name in _DOMAIN.findall(sections.get("domains", ""))}
        aliases = _ALIAS.findall(sections.get("aliases", ""))
        return {slug(alias): slug(domain) for alias, domain in aliases} | domains
