"""What a document says about itself, in its frontmatter and by where it lies."""

import unicodedata
from datetime import date
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from domain.identity import Hash, digest
from domain.knowledge.records.names import Number, record_names
from domain.packs.corpus import Address
from domain.text.paths import name_of, stem_of
from domain.text.words import tokens

Tier = Literal["project", "domain", "global"]
TIERS: tuple[Tier, ...] = ("project", "domain", "global")
"""In order of precedence."""

PROVENANCE = {
    "originated_in": "discussed in",
    "decided_in": "decided in",
    "validated_in": "validated in",
}
MENTIONS = "mentions"
"""The relation of a link that says nothing more."""


class PageLink(Struct, frozen=True, array_like=True):
    relation: str
    target: str
    line: int


class Problem(Struct, frozen=True, array_like=True):
    line: int
    code: str
    message: str
    fatal: bool = False
    """It leaves in doubt whether the page is current, so the page is not delivered."""

    @property
    def remark(self) -> str:
        return f"line {self.line}: {self.message}{'; it will not be delivered' * self.fatal}"


class Page(Struct, frozen=True, omit_defaults=True):
    """A plain document is a page with no type."""

    path: str
    hash: Hash
    """A hash of what it says. How the file was saved makes no difference."""
    type: str = ""
    id: str = ""
    title: str = ""
    summary: str = ""
    is_blank: bool = False
    status: str = ""
    scope: Tier = "global"
    project: str = ""
    domains: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    trust_tier: str = "unverified"
    review_after: date | None = None
    stale_after: date | None = None
    expires: date | None = None
    due: date | None = None
    trigger: str = ""
    owner: str = ""
    counterexamples: tuple[str, ...] = ()
    links: tuple[PageLink, ...] = ()
    code_paths: tuple[str, ...] = ()
    capture: str = ""
    """The kind of conversation, pull request or issue that it is the record of."""
    ontology: dict[str, str] = {}
    """In an ontology: each domain and alias, with the domain that it stands for."""
    subject_terms: str = ""
    """The search terms of its title, tags and summary, with spaces between."""
    text_terms: str = ""
    key_lines: dict[str, int] = {}
    """The line of each key that lint may have to point at."""
    problems: tuple[Problem, ...] = ()
    source: str | None = None
    repository: str | None = None
    collection: str | None = None
    is_record: bool = False
    """It lies where a project keeps its decision records."""
    number: Number | None = None
    retires: tuple[str, ...] = ()
    """The decisions that it says it supersedes, by the names that `records/names.py` gives them."""

    @property
    def names(self) -> list[str]:
        """All that a link may call it, but for the ends of its path."""
        as_record = record_names(self.path, self.number) if self.type == "decision" else ()
        return [self.stem, self.id, *self.aliases, *as_record]

    @property
    def stem(self) -> str:
        name = name_of(self.path).lower()
        return name[:-3] if name.endswith(".md") else stem_of(name)

    @property
    def folders(self) -> list[str]:
        return self.path.lower().split("/")[:-1]

    @property
    def address(self) -> Address:
        return Address(self.repository, self.source or self.path)

    @property
    def notes(self) -> list[str]:
        """Where it came from, and where it does not hold."""
        links = (link for link in self.links if link.relation in PROVENANCE)
        origins = [f"{PROVENANCE[link.relation]}: [[{link.target}]]" for link in links]
        return [*origins, *(f"does not apply: {one}" for one in self.counterexamples)]

    @property
    def doubts(self) -> list[str]:
        """The problems that whoever ingests it is told of. Lint reports them all."""
        return [one.remark for one in self.problems if one.fatal or one.code == "DATE"]

    def of_repository(self, name: str) -> "Page":
        """A repository's page is of the project of that name, unless it names another."""
        return replace(self, repository=name, project=self.project or name)

    def targets(self, relation: str) -> list[str]:
        return [link.target for link in self.links if link.relation == relation]


def unreadable_page(path: str, cause: str) -> Page:
    """Stands in for a file that could not be read, so that lint and a manifest can report it."""
    problem = Problem(line=1, code="FILE", message=cause, fatal=True)
    return Page(path=path, hash=digest(b""), problems=(problem,))


def slug(name: str) -> str:
    """The form in which names are compared."""
    return "-".join(tokens(unicodedata.normalize("NFKC", name).casefold().replace("_", " ")))
