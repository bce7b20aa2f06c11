"""The graph that is kept for each warm map version."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from domain.limits import Limits
from projections.graph.queries import reach
from projections.graph.queries.keyed_graph import keyed_graph_of
from tests.maps.support import ORDERS
from tests.support import SCOPE, Repo, Store

MAP = "/repositories/shop/map"


@pytest.fixture(autouse=True)
def _no_automatic_collection():
    """A graph must go with its last reference, and not wait for the collector."""
    gc.disable()
    yield
    gc.enable()


def graph_of(store, report):
    index = store.services.workspace_models.of(SCOPE).index
    view = index.map(SCOPE, report.repository, report.version).view
    return keyed_graph_of(view, store.services.blobs(SCOPE))


def test_one_graph_serves_every_question_about_a_version(store, repo):
    report = store.index(repo.write(ORDERS))

    assert graph_of(store, report).uses is graph_of(store, report).uses


def test_a_graph_goes_when_its_version_has_to_make_room(tmp_path):
    store = Store(tmp_path / "home", limits=Limits(warm_bytes=1))
    first = store.index(Repo(tmp_path / "first").write(ORDERS))
    kept = weakref.ref(graph_of(store, first).uses)
    assert kept()

    store.index(Repo(tmp_path / "second").write({"main.py": "def main(): ..."}))

    assert kept() is None


def test_a_graph_goes_with_an_erasure(api, store, repo):
    kept = weakref.ref(graph_of(store, store.index(repo.write(ORDERS))).uses)
    assert api.get(f"{MAP}/impact", changed="total")["endpoints"]["items"]
    assert kept()

    api.post("/erasures", repository="shop", path="orders/core/placing.py")

    assert kept() is None
    assert not api.get(f"{MAP}/impact", changed="total")["endpoints"]["items"]


def test_each_question_sees_the_added_nodes_of_its_own_time(api, store, repo):
    store.index(repo.write(ORDERS))

    def joined(**fields):
        edges = api.get(f"{MAP}/path", start="README.md", end="total", **fields)["edges"]
        return edges and [edge["source"] for edge in edges]

    assert joined() is None
    edges = [
        {"repository": "shop", "key": key} for key in ("README.md", "orders/core/pricing.py::total")
    ]
    api.put("/nodes/till", name="Till", edges=edges)
    position = store.events()[-1].position
    assert joined() == ["node:till", "node:till"]
    api.put("/nodes/till", name="Till", edges=edges[:1])
    assert (joined(), joined(as_of=position)) == (None, ["node:till", "node:till"])


def test_questions_asked_at_once_get_the_answers_that_they_get_alone(store, repo):
    graph = graph_of(store, store.index(repo.write(ORDERS)))

    def answer(ends):
        return reach.path(graph, [ends[0]], [ends[1]]), reach.impact(graph, ends, 3)

    pairs = list(product(graph.nodes, repeat=2))
    with ThreadPoolExecutor(8) as threads:
        together = list(threads.map(answer, pairs))

    assert together == list(map(answer, pairs))
    assert any(path for path, _ in together)
