"""Questions about a name or a file that an agent would otherwise answer with grep."""

from msgspec import Struct

from application.core.context import Context
from application.maps.opening import Listed, ListQuery, Named, OpenMap, open_map
from domain.identity import Hash
from domain.maps.facts import Lines
from domain.places import outline, place, references
from domain.places.outline import OutlineEntry
from domain.places.references import Reference
from domain.runs.events import MapPin
from projections.packs.corpus import IndexedCorpus


class FindReferences(ListQuery, frozen=True):
    name: Named
    """A symbol, as `name`, `Class.name` or `path::name`, or any other text."""


class Definition(Struct, frozen=True):
    path: str
    lines: Lines | None
    name: str


class References(Struct, frozen=True):
    version: Hash
    definitions: Listed[Definition]
    references: Listed[Reference]
    omitted_calls: int
    """How many of the omitted references are calls."""
    unread_files: int
    """Those that may have more, for a name that very many have."""


def find_references(context: Context, request: FindReferences) -> References:
    """List where a name is defined, what calls it, and each other line that has it as a word."""
    opened = open_map(context, request, name := request.name.strip())
    defined = place.definitions(corpus := _corpus(opened), name)
    found, unread_files = references.find(corpus, name, defined)
    subjects = map(corpus.describe, defined)
    return References(
        version=opened.version,
        definitions=request.cut([Definition(it.path or "", it.lines, it.name) for it in subjects]),
        references=request.cut(found),
        omitted_calls=sum(one.how.endswith("call") for one in found[request.limit :]),
        unread_files=unread_files,
    )


class GetOutline(ListQuery, frozen=True):
    path: Named
    """A file, folder or class, or a pattern with *."""


class Outline(Struct, frozen=True):
    version: Hash
    path: str
    entries: Listed[OutlineEntry]


def get_outline(context: Context, request: GetOutline) -> Outline:
    """List a file's symbols or headings, or a folder's files. The deepest are the first cut."""
    opened = open_map(context, request, request.path)
    path, entries = outline.of(_corpus(opened), request.path.strip())
    shallow = sorted(range(len(entries)), key=lambda at: entries[at].depth)[: request.limit]
    kept = tuple(entries[at] for at in sorted(shallow))
    return Outline(opened.version, path, Listed(kept, len(entries) - len(kept)))


def _corpus(opened: OpenMap) -> IndexedCorpus:
    session = opened.session
    indexed = session.indexed_map(MapPin(opened.repository, opened.version))
    return IndexedCorpus([indexed], session.blobs, session.fitted)
