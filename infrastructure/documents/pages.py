"""Reading Markdown with YAML frontmatter. The domain's rules then say what page it is."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from domain.errors import Invalid
from domain.knowledge.frontmatter import WIKILINK, Frontmatter, keyed, plain_key
from domain.knowledge.page import MENTIONS, Page, PageLink, slug
from domain.knowledge.page_rules import page_of
from domain.limits import Limits
from domain.maps.passages import frontmatter_of, title_of
from infrastructure.documents import adr
from infrastructure.yaml_text import BadYaml, load_yaml

_KEY = re.compile(r"""\s*["']?(\w[\w -]{0,60}?)["']?[ \t]*:(.*)""")
_CODE = re.compile(rf"{adr.FENCED.pattern}|`[^`\n]+`", re.M | re.S)
_DOMAIN = re.compile(r"\*\*([^*\n]+)\*\*")
_ALIAS = re.compile(r"(?<![\w-])([\w-]++)[`* ]{0,5}(?:->|→)[`* ]{0,5}([\w-]+)")


def read_page(path: str, text: str, kind: str, title: str, limits: Limits) -> Page:
    return page_of(MarkdownDocument(text, limits), path, kind, title)


class MarkdownDocument:
    def __init__(self, text: str, limits: Limits) -> None:
        self._lines = unicodedata.normalize("NFC", text).replace("\xa0", " ").split("\n")
        first, self._front_end = frontmatter_of(self._lines) or (0, 0)
        self.front = _frontmatter(self._lines, first, self._front_end, limits)
        self.body = "\n".join(line.rstrip() for line in self._lines[self._front_end :])

    def heading(self) -> str | None:
        return title_of(self._lines)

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


def _frontmatter(lines: Sequence[str], first: int, last: int, limits: Limits) -> Frontmatter:
    """`first` and `last` are the numbers of its two lines of dashes, or 0 if there is none."""
    written = list(enumerate(lines[first : max(last - 1, 0)], first + 1))
    key_lines: dict[str, int] = {}
    for number, line in sorted(written, key=lambda one: one[1][:1].isspace()):
        if key := _KEY.match(line):
            key_lines.setdefault(plain_key(key[1]), number)
    front = Frontmatter(written=written, key_lines=key_lines)
    try:
        if last > len(lines):
            raise Invalid("the frontmatter is never closed by a line of ---")
        if first:
            front.fields = _fields("".join(f"{line}\n" for _, line in written), limits)
    except _BadFields as error:
        front.mark_unreadable(first + 1, str(error))
    except BadYaml as error:
        front.mark_unreadable(first + error.line, f"the frontmatter is not YAML: {error.problem}")
    except Invalid as error:
        front.mark_unreadable(first, str(error))
    return front


class _BadFields(Invalid):
    """The frontmatter is YAML, but no set of fields."""


def _fields(text: str, limits: Limits) -> dict[str, Any]:
    loaded = load_yaml(text, limits)
    if not isinstance(loaded, dict | None):
        raise _BadFields("the frontmatter must be `key: value` lines")
    if len(fields := keyed(loaded or {})) < len(loaded or {}):
        raise _BadFields("the frontmatter has one key twice, spelled in two ways")
    return fields
