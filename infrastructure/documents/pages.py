"""Reading Markdown with YAML frontmatter. The domain's rules then say what page it is."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from domain.knowledge.frontmatter import WIKILINK
from domain.knowledge.page import MENTIONS, Page, PageLink, slug
from domain.knowledge.page_rules import page_of
from domain.knowledge.records.decisions import DecisionText
from domain.limits import Limits
from domain.maps.outline import Outline, frontmatter_of, outline_of
from domain.maps.passages import TITLE_CHARACTERS
from domain.text.scripts import WordPattern
from infrastructure.documents import adr
from infrastructure.documents.frontmatter import read_frontmatter

_CODE = re.compile(r"`[^`]++`")
_DOMAIN = re.compile(r"\*\*([^*\n]+)\*\*")
_ALIAS = WordPattern(r"(?<![\w-])([\w-]++)[`* ]{0,5}(?:->|→)[`* ]{0,5}([\w-]+)")


def read_page(path: str, text: str, kind: str, title: str, limits: Limits) -> Page:
    return page_of(MarkdownDocument(path, text, limits), path, kind, title)


class MarkdownDocument:
    def __init__(self, path: str, text: str, limits: Limits) -> None:
        self._path = path
        self._lines = unicodedata.normalize("NFC", text).replace("\xa0", " ").split("\n")
        first, self._front_end = frontmatter_of(self._lines) or (0, 0)
        self.front = read_frontmatter(self._lines, first, self._front_end, limits)
        self.body = "\n".join(line.rstrip() for line in self._lines[self._front_end :])

    @cached_property
    def _outline(self) -> Outline:
        return outline_of(self._lines, self._path)

    def heading(self) -> str | None:
        return next((one.title[:TITLE_CHARACTERS] for one in self._outline.headings), None)

    def as_decision(self) -> DecisionText:
        return adr.Record([*[""] * self._front_end, *self._lines[self._front_end :]], self._outline)

    def links_in_body(self) -> Iterator[PageLink]:
        if "[[" in self.body:
            code = {n for first, last in self._outline.verbatim for n in range(first, last + 1)}
            for number, line in enumerate(self._lines[self._front_end :], self._front_end + 1):
                if "[[" in line and number not in code:
                    for target in WIKILINK.findall(_CODE.sub("", line)):
                        yield PageLink(MENTIONS, target.strip(), number)

    def ontology(self) -> dict[str, str]:
        sections = {
            slug(section.partition("\n")[0]): section
            for section in re.split(r"(?m)^## +", self.body)
        }
        domains = {slug(name): slug(name) for name in _DOMAIN.findall(sections.get("domains", ""))}
        aliases = _ALIAS.findall(sections.get("aliases", ""))
        return {slug(alias): slug(domain) for alias, domain in aliases} | domains
