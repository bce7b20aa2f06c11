import re

import pytest

from application.maps import exports, queries
from domain.errors import Invalid, NotFound, TooLarge
from projections.graph.queries.elements import MapEdge, MapNode
from projections.graph.queries.keyed_graph import KeyedGraph
from projections.graph.queries.mermaid import MOST_CHARACTERS, MOST_EDGES, flowchart
from tests.maps.support import ORDERS, Asker
from tests.support import Repo, Store

CREATE, PLACE = "orders/web/routes.py::create", "orders/core/placing.py::place"
POST = "endpoint:orders:POST /orders"


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("queries")
    return Asker(Store(folder / "home"), Repo(folder / "shop").write(ORDERS))


def keys(listed):
    return [getattr(one, "node", one).key for one in listed.items]


def told(edges):
    return [" ".join(edge.identity) for edge in edges]


def test_find_puts_the_best_fit_first_and_counts_what_it_cuts(ask):
    assert keys(ask(queries.find_nodes, query="total").nodes) == [
        "orders/core/pricing.py::total",
        "orders/tests/test_pricing.py::test_total",
    ]
    assert keys(ask(queries.find_nodes, query="GET /orders/17").nodes) == [
        "endpoint:orders:GET /orders/{id}"
    ]
    cut = ask(queries.find_nodes, kind="service", limit=1).nodes
    assert (keys(cut), cut.omitted) == (["service:payments"], 1)


@pytest.mark.parametrize(
    "typed", [PLACE, "place", " place ", "placing.py::place", "./orders/core/placing.py::place"]
)
def test_a_node_goes_by_any_name_that_only_it_has(ask, typed):
    assert ask(queries.get_neighbours, node=typed).node == MapNode(
        PLACE, "symbol", "place", "orders/core/placing.py", (6, 9)
    )


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"node": "orders"}, Invalid, "could mean .*'data-entity:orders'.*'service:orders'"),
        ({"node": "plac"}, NotFound, "no node in the map called 'plac'"),
        ({"node": "x" * 5000}, TooLarge, "SATCHEL_MAX_QUERY_CHARACTERS"),
        ({"node": "place", "limit": 5000}, TooLarge, "SATCHEL_MAX_PAGE_ROWS"),
        ({"node": "place", "ref": "gone"}, NotFound, "'shop' at 'gone'"),
    ],
)
def test_a_question_with_no_answer_says_why(ask, fields, error, message):
    with pytest.raises(error, match=message):
        ask(queries.get_neighbours, **fields)


def test_each_neighbour_cites_its_line(ask):
    found, path = ask(queries.get_neighbours, node="place"), "orders/core/placing.py"

    assert found.outgoing.items == (
        MapEdge(PLACE, "depends-on", "orders/core/pricing.py::total", True, path, 7),
        MapEdge(PLACE, "writes", "data-entity:orders", True, path, 8),
        MapEdge(PLACE, "depends-on", "service:payments", False, path, 9),
    )
    assert told(found.incoming.items) == [
        f"{path} contains {PLACE}",
        f"{CREATE} depends-on {PLACE}",
    ]


def test_a_path_leads_from_an_endpoint_to_its_table_and_back(ask):
    chain = [
        f"{CREATE} handles {POST}",
        f"{CREATE} depends-on {PLACE}",
        f"{PLACE} writes data-entity:orders",
    ]
    ends = "POST /orders", "data-entity:orders"

    assert told(ask(queries.get_path, start=ends[0], end=ends[1]).edges) == chain
    assert told(ask(queries.get_path, start=ends[1], end=ends[0]).edges) == chain[::-1]
    assert ask(queries.get_path, start="orders/core", end="place").edges == ()
    assert ask(queries.get_path, start="README.md", end="place").edges is None


def test_impact_follows_uses_to_endpoints_and_tests(ask):
    found = ask(queries.get_impact, changed=("orders/core/pricing.py",))

    assert keys(found.files) == ["orders/core/placing.py", "orders/web/routes.py"]
    assert keys(found.endpoints) == [POST]
    assert [(one.node.name, one.distance, one.certain) for one in found.tests.items] == [
        ("test_total", 1, True),
        ("test_posting", 3, False),
    ]
    near = ask(queries.get_impact, changed=("total",), depth=1)
    assert (keys(near.endpoints), keys(near.test_files)) == ([], ["orders/tests/test_pricing.py"])


def test_a_change_to_a_table_reaches_the_code_that_uses_it(ask):
    found = ask(queries.get_impact, changed=("schema.sql",))

    assert keys(found.files)[:2] == ["orders/core/placing.py", "orders/web/routes.py"]


def test_a_services_page_has_every_section(ask):
    [page, _] = ask(exports.get_docs, node="orders").pages.items

    assert page.sections == {
        "Purpose": "Takes orders and has them paid for.",
        "Public symbols": "- total (pricing.py): Add up the lines.\n- place (placing.py)\n"
        "- create (routes.py)\n- show (routes.py)",
        "Endpoints": "- GET /orders/{id}\n- POST /orders",
        "Data": "- Reads: orders\n- Writes: orders",
        "Dependencies": "- Depends on: payments\n- Outside systems: postgresql",
        "Tests": "- orders/tests/test_pricing.py\n- orders/tests/test_routes.py",
    }
    everything = ask(exports.get_docs).pages
    assert [page.key for page in everything.items][:3] == [
        "service:orders",
        "service:payments",
        "module:orders",
    ]


def test_an_export_has_what_the_index_report_counts(ask):
    export = ask(exports.export_map)

    kinds, relations = [one.kind for one in export.nodes], [one.relation for one in export.edges]
    assert {kind: kinds.count(kind) for kind in kinds} == ask.report.nodes
    assert {relation: relations.count(relation) for relation in relations} == ask.report.edges


def test_an_export_folds_small_nodes_into_their_holders(ask):
    assert set(told(ask(exports.export_map, level="service").edges)) == {
        "service:orders depends-on service:payments",
        "service:orders depends-on data-entity:orders",
        "service:orders reads data-entity:orders",
        "service:orders writes data-entity:orders",
        "service:orders uses-external outside-system:postgresql",
        "service:payments uses-external outside-system:stripe",
    }
    assert set(told(ask(exports.export_map, level="file", around="pricing.py").edges)) == {
        "module:orders/core contains orders/core/pricing.py",
        "orders/core/placing.py depends-on orders/core/pricing.py",
        "orders/tests/test_pricing.py tests orders/core/pricing.py",
    }
    assert ask(exports.draw_map, level="service", around="stripe").mermaid == (
        'flowchart LR\n  n0[["payments"]]\n  n1{{"stripe"}}\n  n0 -->|uses-external| n1\n'
    )


def test_a_name_in_a_diagram_stays_text():
    name = 'a"] --> b["<img src=x>`\n%%{init}%% #35; __x__'
    drawn = flowchart(KeyedGraph({"key": MapNode("key", "symbol", name)}, []))

    [label] = re.fullmatch(r'flowchart LR\n  n0\["((?:[\w ./-]|#\d+;)*)"\]\n', drawn).groups()
    assert re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) == name


@pytest.mark.parametrize("width", [1, 100])
def test_a_diagram_stays_within_what_mermaid_draws_and_counts_the_rest(width):
    names = [str(number) * width for number in range(700)]
    nodes = {name: MapNode(name, "module", name) for name in names}
    drawn = flowchart(KeyedGraph(nodes, [MapEdge(name, "tests", names[0]) for name in names[1:]]))

    shown = drawn.count("-->")
    assert 300 < shown <= MOST_EDGES
    assert len(drawn) <= MOST_CHARACTERS
    assert drawn.endswith(f"%% Left out: {699 - shown} nodes, {699 - shown} edges.\n")


def test_open_incidents_and_added_nodes_show_beside_what_they_touch(api, store, repo, clock):
    store.index(repo.write(ORDERS))
    incident = {"title": "Down", "severity": 1, "occurred_at": clock.ago(days=1)}
    api.put("/incidents/now", component="payments", **incident)
    api.put("/incidents/past", component="payments", status="resolved", **incident)
    api.put("/product-links/ended", active=False)
    edges = [{"repository": "shop", "key": "service:payments", "relation": "uses-external"}]
    api.put("/nodes/till", name="Till", edges=edges)
    api.put("/nodes/kiosk", name="Kiosk", edges=edges, product_link="ended")

    found = api.get("/repositories/shop/map/neighbours", node="service:payments")

    sources = {edge["source"] for edge in found["incoming"]["items"]}
    assert sources == {"incident:now", "node:till", "service:orders", PLACE}


def test_a_diff_lists_what_changed_and_not_what_only_moved(store, repo):
    before = Asker(store, repo.write(ORDERS))
    position = store.events()[-1].position
    repo.edit("orders/core/pricing.py", "def total", "def tax(): ...\n\n\ndef total")
    repo.edit("orders/core/placing.py", "total(lines)", "0")
    repo.edit("orders/web/routes.py", '"/{id}"', '"/{id}/state"')
    after = Asker(store, repo)

    found = after(queries.compare_maps, base=before.report.version)

    show = "orders/web/routes.py::show"
    old, new = (f"endpoint:orders:GET /orders/{{id}}{end}" for end in ("", "/state"))
    assert (keys(found.added), keys(found.removed)) == ([new, "orders/core/pricing.py::tax"], [old])
    assert [key for key in keys(found.changed) if "::" in key] == [PLACE, show]
    assert told(found.added_edges.items) == [f"{show} handles {new}"]
    assert told(found.removed_edges.items) == [
        f"{PLACE} depends-on orders/core/pricing.py::total",
        f"{show} handles {old}",
    ]
    assert keys(after(queries.find_nodes, query="tax", as_of=position).nodes) == []
