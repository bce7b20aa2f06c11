"""Which files are pages, and what kind of source a page makes.

A page folder is laid out as wiki-fabric lays one out. A repository has few pages among its files.
"""

import re
from collections.abc import Callable

from domain.knowledge.page import Page
from domain.knowledge.status import STATUSES

MARKDOWN = (".md", ".markdown", ".mdx")
TOP_FOLDERS = frozenset(
    {"patterns", "anti-patterns", "skills", "concepts", "questions"}
    | {"global", "domains", "projects", "evidence", "registry"}
)
"""The folders at the top of a page folder."""

_SIGNS = ("patterns", "anti-patterns", "projects", "domains", "evidence")
_OTHER_PROSE = (".markdown", ".mdx", ".rst", ".adoc", ".txt")
_ADR = re.compile(
    r"(^|/)(adrs?|decisions|(architecture[-_])?decision[-_](records|log))/(.*/)?"
    r"(?!readme\.|index\.|[^/]*template)[^/]+\.(md|markdown|mdx|rst|adoc|txt)$"
    r"|(^|/)adr[-_]?\d[^/]*\.(md|markdown|rst|adoc)$",
    re.IGNORECASE,
)
_TYPED = re.compile(rf"^\W?type\W*({'|'.join(STATUSES)})\W*$", re.IGNORECASE | re.MULTILINE)
_FRONT_CHARACTERS = 2000


def is_page_folder(has: Callable[[str], bool], *, is_named: bool) -> bool:
    """Whether a folder with these children is one.

    A home folder can have `projects/` too, so one that the user did not name needs two signs.
    """
    return sum(map(has, _SIGNS)) >= (1 if is_named else 2)


def top_folder(path: str) -> str:
    return path.partition("/")[0]


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def is_receipt(path: str) -> bool:
    return path.endswith(".json") and path.split("/")[-2:-1] == ["receipts"]


def is_ontology(path: str) -> bool:
    return path.lower().endswith("domains/ontology.md")


def is_adr(path: str) -> bool:
    """Whether this is where architecture decision records are kept."""
    return bool(_ADR.search(path))


def could_be_page(path: str) -> bool:
    """Whether a repository's file is worth reading to see if it is a page."""
    return path.endswith(".md") or (path.endswith(_OTHER_PROSE) and is_adr(path))


def is_page(path: str, text: str) -> bool:
    """Whether a repository's file is a decision record, or declares a type that can govern."""
    return is_adr(path) or bool(_TYPED.search(text, 0, _FRONT_CHARACTERS))


def source_kind(page: Page) -> str:
    """The kind that a page is ingested as, unless the user names one."""
    if page.type in STATUSES:
        return page.type
    return "discussion" if page.capture else "document"
