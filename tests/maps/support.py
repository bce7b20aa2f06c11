"""A small system of two services, and maps in forms that tests can compare."""

from typing import get_type_hints

from domain.packs.corpus import Relation
from projections.packs.corpus import IndexedCorpus
from tests.support import SCOPE

ORDERS = {
    "README.md": "# Shop",
    "compose.yaml": """
        services:
          orders:
            build: orders
            depends_on: [payments, db]
          payments:
            build: {context: ./payments}
          db:
            image: postgres:16
    """,
    "orders/README.md": "# Orders\n\nTakes orders and has them paid for.",
    "orders/schema.sql": "CREATE TABLE orders (\n  id serial,\n  amount integer\n);",
    "orders/__init__.py": "",
    "orders/web/routes.py": """
        from fastapi import APIRouter

        from orders.core.placing import place

        router = APIRouter(prefix="/orders")


        @router.post("/")
        def create(db, lines):
            return place(db, lines)


        @router.get("/{id}")
        def show(db, id):
            return db.execute("SELECT amount FROM orders WHERE id = %s", id)
    """,
    "orders/core/placing.py": """
        import httpx

        from orders.core.pricing import total


        def place(db, lines):
            amount = total(lines)
            db.execute("INSERT INTO orders (amount) VALUES (%s)", amount)
            httpx.post("http://payments:8000/charges", json=amount)
    """,
    "orders/core/pricing.py": '''
        def total(lines):
            """Add up the lines."""
            return sum(lines)
    ''',
    "orders/tests/test_pricing.py": """
        from orders.core.pricing import total


        def test_total():
            assert total([]) == 0
    """,
    "orders/tests/test_routes.py": """
        def test_posting(client):
            assert client.post("/orders")
    """,
    "payments/package.json": '{"name": "payments"}',
    "payments/server.js": """
        const stripe = require("stripe");
        const app = require("express")();

        app.post("/charges", async (request) => {
          await stripe.charges.create(request.body);
        });
    """,
}


class Asker:
    """Puts questions to the map of one repository."""

    def __init__(self, store, repo):
        self.store, self.report = store, store.index(repo)

    def __call__(self, use_case, **fields):
        request = get_type_hints(use_case)["request"]
        return self.store.call(use_case, request(repository=self.report.repository, **fields))


class Mapped:
    def __init__(self, store, repo, rev=None, **options):
        self.report = report = store.index(repo, rev, **options)
        self.origin = store, repo
        index = store.services.workspace_models.of(SCOPE).index
        indexed = index.map(SCOPE, report.repository, report.version)
        corpus = IndexedCorpus([indexed], store.services.blobs(SCOPE), index.fitted)
        nodes = [corpus.describe(node) for node in range(len(indexed.view))]
        keys = ["::".join(filter(None, (node.path, node.name))) for node in nodes]
        for number, component in indexed.view.component_table.items():
            keys[number] = component.key
        self.components = set(indexed.view.component_table.by_key)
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

    def ends(self, relation):
        """Each edge of a kind: its source, `["possibly"]` or nothing, and its target."""
        for edge in self.edges:
            source, found, target = edge.partition(f" {relation} ")
            if found:
                doubt = ["possibly"] * source.endswith(" possibly")
                yield source.removesuffix(" possibly"), doubt, target

    def named(self, kind):
        return {key.partition(":")[2] for key in self.components if key.startswith(f"{kind}:")}
