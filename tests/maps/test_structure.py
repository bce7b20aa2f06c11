"""Cycles and hubs."""

from itertools import pairwise, permutations
from random import Random

import pytest

from application.maps.structure import get_cycles, get_hubs
from domain.errors import NotFound, TooLarge
from projections.graph.queries.dependencies import CYCLE_SEARCHES, Dependencies
from projections.graph.queries.elements import MapEdge, MapNode
from projections.graph.queries.keyed_graph import KeyedGraph
from projections.graph.queries.overview import Level
from tests.maps.support import Asker
from tests.support import Repo, Store

TANGLE = {
    "web/views.py": """
        from core.orders import place


        def render(order):
            return order.describe()


        def create():
            return place()
    """,
    "core/orders.py": """
        from core.prices import total


        def place():
            return total()
    """,
    "core/prices.py": """
        from core.money import cents


        def total():
            from web.views import render

            return render(cents())
    """,
    "core/money.py": """
        def cents():
            return 0
    """,
    "core/receipt.py": """
        from web.views import create


        class Receipt:
            def describe(self):
                return create()
    """,
    "jobs/ping.py": "import jobs.pong",
    "jobs/pong.py": "import jobs.ping\nimport tests.helpers",
    "tests/helpers.py": "import jobs.ping\nimport core.money",
}


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("structure")
    return Asker(Store(folder / "home"), Repo(folder / "shop").write(TANGLE))


def members(cycles):
    return [set(group.members.items) for group in cycles.groups.items]


def counts(hubs):
    return [
        (one.node.key, one.dependents, one.all_dependents, one.dependencies)
        for one in hubs.hubs.items
    ]


def among(pairs):
    nodes = {key: MapNode(key, "file", key, key) for pair in pairs for key in pair}
    edges = [MapEdge(source, "depends-on", target) for source, target in pairs]
    return Dependencies(KeyedGraph(nodes, edges), Level.FILE, edges)


def test_each_group_has_a_cycle_with_the_lines_that_make_it_imports_first(ask):
    found = ask(get_cycles)

    assert members(found) == [
        {"core/orders.py", "core/prices.py", "web/views.py"},
        {"jobs/ping.py", "jobs/pong.py"},
    ]
    assert [
        (step.source, step.target, [edge.line for edge in step.edges.items])
        for step in found.groups.items[0].cycle
    ] == [
        ("core/orders.py", "core/prices.py", [1, 5]),
        ("core/prices.py", "web/views.py", [5, 7]),
        ("web/views.py", "core/orders.py", [1, 9]),
    ]


def test_tests_and_possible_edges_count_only_when_asked_for(ask):
    assert members(ask(get_cycles, tests=True))[1] == {
        "jobs/ping.py",
        "jobs/pong.py",
        "tests/helpers.py",
    }
    group = ask(get_cycles, possible=True).groups.items[0]
    assert [(step.target, step.edges.items[0].certain) for step in group.cycle] == [
        ("core/receipt.py", False),
        ("web/views.py", True),
    ]


def test_cycles_within_a_module_are_none_among_modules(ask):
    assert members(ask(get_cycles, level=Level.MODULE)) == [{"module:core", "module:web"}]


def test_a_cycle_that_leaves_the_folder_asked_about_is_left_out(ask):
    assert members(ask(get_cycles, within="core")) == []
    assert members(ask(get_cycles, within="jobs")) == [{"jobs/ping.py", "jobs/pong.py"}]


def test_what_is_cut_is_counted_and_a_cycle_is_never_cut(ask):
    groups = ask(get_cycles, limit=1).groups

    [group] = groups.items
    assert (groups.omitted, group.members.omitted) == (1, 2)
    assert [step.edges.omitted for step in group.cycle] == [1, 1, 1]


def test_hubs_are_ranked_by_their_direct_dependents(ask):
    found = ask(get_hubs, limit=2)

    assert counts(found) == [("web/views.py", 2, 3, 1), ("core/money.py", 1, 4, 0)]
    assert found.hubs.omitted == 4
    assert counts(ask(get_hubs, tests=True))[0] == ("core/money.py", 2, 7, 0)
    assert counts(ask(get_hubs, level=Level.SYMBOL))[0] == ("core/money.py::cents", 1, 4, 0)


@pytest.mark.parametrize("question", [get_cycles, get_hubs])
def test_a_question_with_no_answer_says_why(ask, question):
    with pytest.raises(NotFound, match="no node in the map called 'nowhere'"):
        ask(question, within="nowhere")
    with pytest.raises(TooLarge, match="SATCHEL_MAX_PAGE_ROWS"):
        ask(question, limit=5000)


def test_a_cycle_that_was_broken_is_still_there_as_of_before(api, store, repo):
    store.index(repo.write(TANGLE))
    position = store.events()[-1].position
    store.index(repo.write({"jobs/ping.py": "import os"}))

    def groups(**fields):
        return api.get("/repositories/shop/map/cycles", within="jobs", **fields)["groups"]["items"]

    assert (len(groups(as_of=position)), len(groups())) == (1, 0)


@pytest.mark.parametrize("seed", range(40))
def test_groups_cycles_and_counts_are_those_that_trying_everything_gives(seed):
    random, keys = Random(seed), "abcdefg"
    pairs = set(random.sample(list(permutations(keys, 2)), random.randint(6, 14)))
    pairs -= {(a, b) for a, b in pairs if a < b and (b, a) in pairs and seed % 4}
    reach = set(pairs)
    for middle in keys:
        reach |= {(a, b) for a in keys for b in keys if {(a, middle), (middle, b)} <= reach}
    groups = {frozenset(b for b in keys if {(a, b), (b, a)} <= reach) for a in keys} - {frozenset()}

    dependencies = among(sorted(pairs))

    assert {frozenset(group) for group, _ in dependencies.cycles()} == groups
    for group, cycle in dependencies.cycles():
        walk = [cycle[-1].target, *(step.target for step in cycle)]
        assert list(pairwise(walk)) == [(step.source, step.target) for step in cycle]
        assert set(pairwise(walk)) <= pairs
        shorter = (one for size in range(2, len(cycle)) for one in permutations(group, size))
        assert not any(set(pairwise([*one, one[0]])) <= pairs for one in shorter)
    for hub in map(dependencies.hub, dependencies.most_depended_on()):
        key = hub.node.key
        assert hub.dependents == sum(b == key for _, b in pairs)
        assert hub.all_dependents == sum(b == key != a for a, b in reach)


def test_two_files_that_use_each_other_are_found_however_large_their_group():
    ring = [f"{number:04}" for number in range(5 * CYCLE_SEARCHES)]
    steps = [(key, ring[index - back]) for index, key in enumerate(ring) for back in (1, 2)]

    [(_, cycle)] = among([*steps, ("0000", "y"), ("y", "z"), ("z", "y"), ("z", "0000")]).cycles()

    assert [step.source for step in cycle] == ["y", "z"]
