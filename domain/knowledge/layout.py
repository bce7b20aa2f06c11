"""Which files are pages, and what kind of source a page makes.

A page folder is laid out as wiki-fabric lays one out. A repository has few pages among its files.
"""

import re
from collections.abc import Callable, Collection

from domain.knowledge.page import Page
from domain.knowledge.records.names import RECORD_FOLDER, number_in
from domain.knowledge.records.status import STATUSES
from domain.knowledge.records.status_words import entries, words_of
from domain.patterns import lazy
from domain.text.paths import folder_of, joined, name_of, normal, stem_of

MARKDOWN = (".md", ".markdown", ".mdx")
TYPED_SUFFIX = ".md"
"""Besides its decision records, only such files of a repository can be pages."""
TOP_FOLDERS = frozenset(
    {"patterns", "anti-patterns", "skills", "concepts", "questions"}
    | {"global", "domains", "projects", "evidence", "registry"}
)
"""The folders at the top of a page folder."""
ADR_DIR = ".adr-dir"
"""The file in which adr-tools names the folder of a project's decision records."""
RECORD = "adr"
"""The kind under which a file is read as a decision record, wherever it lies."""
RECORD_LINES = 1000
"""How far a decision record is read for its status and for the records that it supersedes."""

_SIGNS = ("patterns", "anti-patterns", "projects", "domains", "evidence")
_PROSE = (*MARKDOWN, ".rst", ".adoc", ".asciidoc", ".org", ".txt")
_CONVERTED = (".html", ".htm", ".xhtml", ".docx", ".pdf")
_ADR = lazy(
    rf"(^|/)({RECORD_FOLDER})/|(^|/)([a-z]+[-_])?adr[-_ ]?\d[^/]*(?<!\.txt)$", re.IGNORECASE
)
_TEMPLATE = entries(
    "template vorlage modèle gabarit plantilla modelo modello шаблон テンプレート 模板 템플릿"
)
_ABOUT_RECORDS = entries("""
    madr adr//s decision//s record//s architecture architectural design new blank empty for of the
    short long full minimal bare simple basic light default nygard title x/x/xx/xxx n/nn/nnn
    yyyy//mmdd mm dd en ja zh de fr es pt""")
_GUIDES = ("readme", "index", "agents", "claude", "contributing")
_PLACEHOLDER = lazy(r"(adr[-_]?)?(0*x{3,}|n{3,}|yyyy)", re.IGNORECASE)
_TYPED = lazy(rf"^\W?type\W*({'|'.join(STATUSES)})\W*$", re.IGNORECASE | re.MULTILINE)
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


def is_adr(path: str, named_folders: Collection[str] = ()) -> bool:
    """Whether this is a decision record, given the folders that `.adr-dir` files name."""
    if not path.lower().endswith(_PROSE):
        return False
    is_filed = _ADR.search(path) or any(_lies_in(path, folder) for folder in named_folders)
    return bool(is_filed) and not _is_about_records(path)


def is_converted_record(path: str) -> bool:
    """Whether it is a record that a wiki or Word saved. One with no number may be an attachment."""
    is_numbered = number_in(name_of(path)) is not None
    return path.lower().endswith(_CONVERTED) and is_numbered and is_adr(f"{stem_of(path)}.md")


def folder_named_by(adr_dir_path: str, text: str) -> str:
    return joined(folder_of(adr_dir_path), normal(text.strip().partition("\n")[0].strip()))


def _lies_in(path: str, folder: str) -> bool:
    """A folder that holds other documents too has only its numbered files taken for records."""
    if name_of(folder) in ("", "doc", "docs"):
        return folder_of(path) == folder and number_in(name_of(path)) is not None
    return path.startswith(f"{folder}/")


def _is_about_records(path: str) -> bool:
    """An index or a template. `0003-use-jinja-templates.md` is neither."""
    name = stem_of(name_of(path))
    if name.lower().partition(".")[0].strip("_") in _GUIDES:
        return True
    if name_of(folder_of(path)).lower().strip("_.") in ("template", "templates"):
        return True
    words = [word for word in words_of(name) if not word.isdigit()]
    if _TEMPLATE.isdisjoint(words):
        return bool(_PLACEHOLDER.match(name))
    number = number_in(name)
    is_unnumbered = number.value == 0 if number else not _ABOUT_RECORDS.isdisjoint(words[:1])
    return is_unnumbered or (_TEMPLATE | _ABOUT_RECORDS).issuperset(words)


def is_page(path: str, text: str) -> bool:
    """Whether a repository's file is a decision record, or declares a type that can govern."""
    is_typed = path.endswith(TYPED_SUFFIX) and _TYPED.search(text, 0, _FRONT_CHARACTERS)
    return is_adr(path) or bool(is_typed)


def source_kind(page: Page) -> str:
    """The kind that a page is ingested as, unless the user names one."""
    if page.is_record and not is_adr(page.path):
        return RECORD
    if page.type in STATUSES:
        return page.type
    return "discussion" if page.capture else "document"
