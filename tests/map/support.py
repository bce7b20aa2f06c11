"""A map as plain sets and dicts, for tests to compare."""

from domain.pack.corpus import Relation
from projections.corpus import IndexedCorpus
from tests.support import SCOPE


class Mapped:
    def __init__(self, store, repo, rev=None, **options):
        self.report = report = store.index(repo, rev, **options)
        index = store.services.index
        indexed = index.map(SCOPE, report.repository, report.version)
        corpus = IndexedCorpus([indexed], store.services.blobs(SCOPE), index.word_vectors)
        nodes = [corpus.describe(node) for node in range(len(indexed.view))]
        keys = ["::".join(filter(None, (node.path, node.name))) for node in nodes]
        for number, landmark in indexed.view.chart.items():
            keys[number] = landmark.key
        self.landmarks = set(indexed.view.chart.by_key)
        self.version = report.version
        self.skipped = {one.path: one.reason.value for one in report.skipped}
        self.files = {node.path for node in nodes if node.kind == "file"}
        self.symbols = {
            k: n for k, n in zip(keys, nodes, strict=True) if n.kind in ("symbol", "test")
        }
        edges = indexed.view.edges
        self.edges = {
            f"{keys[a]} {'possibly ' * (not certain)}{Relation(kind).label} {keys[b]}": line
            for a, b, kind, certain, line in zip(*edges[:5], strict=True)
        }

    def imports(self, path):
        """The files on which a file as a whole depends."""
        ends = (edge.split(" ") for edge in self.edges)
        return {end[-1] for end in ends if end[0] == path and end[-1] in self.files}

    def lacks(self, *edges):
        return set(edges) - set(self.edges)
