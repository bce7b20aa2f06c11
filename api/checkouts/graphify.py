"""A manifest's code navigation, from a graphify graph in place of a map."""

from pathlib import Path

from msgspec.structs import replace

from api.settings import Settings
from domain.knowledge.manifest import Manifest, navigation
from domain.knowledge.relevance import telling_terms
from domain.text import words
from infrastructure.documents import graphify
from infrastructure.repository.checkout import printable


def with_graph(manifest: Manifest, graph: Path | None, root: Path, settings: Settings) -> Manifest:
    """A graph that is named replaces the map's navigation. One that is only there stands in."""
    usual = root / graphify.USUAL_PLACE
    if graph is None and (manifest.code_navigation or not usual.is_file()):
        return manifest
    terms = set(telling_terms(manifest.task))
    symbols = graphify.symbols_in(graph or usual, settings.limits)
    files = (path for name, path in symbols if terms.intersection(words.terms(name)))
    return replace(manifest, code_navigation=tuple(navigation(printable(root.name), files)))
