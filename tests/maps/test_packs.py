from tests.maps.support import ORDERS, Mapped
from tests.support import Repo, Store

TASK = "POST /orders writes the wrong total"


def test_a_route_in_a_task_reaches_its_handler_table_test_and_the_service_it_calls(store, repo):
    pack = store.pack(repo.write(ORDERS), TASK)

    assert [item.name for item in pack.items if "routed" in item.signals] == ["create"]
    assert {(item.kind, item.name) for item in pack.items} >= {
        ("endpoint", "POST /orders"),
        ("symbol", "place"),
        ("data-entity", "orders"),
        ("test", "test_posting"),
        ("service", "payments"),
    }


def test_generated_docs_come_from_the_version_that_the_pack_read(api, store, repo):
    def endpoints(pack):
        [section] = (one for one in pack.items if one.name == "Endpoints of service orders")
        return section.citation, pack.selection

    first = endpoints(store.pack(repo.write(ORDERS), TASK, budget_bytes=50_000))
    repo.edit("orders/web/routes.py", ".get(", ".put(")
    second = endpoints(store.pack(repo, TASK, budget_bytes=50_000))

    texts = [api.get(f"/citations/{c}", selection=s)["text"] for c, s in (first, second)]
    assert first[0] == second[0]
    assert texts == [
        "- GET /orders/{id}\n- POST /orders\n",
        "- POST /orders\n- PUT /orders/{id}\n",
    ]


def test_at_most_eight_pages_and_thirty_sections_are_offered(store, repo):
    for number in range(12):
        code = f'from m{(number + 1) % 12}.a import refund\n\n@app.get("/{number}")\ndef refund():'
        repo.write(
            {
                f"m{number}/README.md": "Part of the shop.",
                f"m{number}/a.py": code + f' run("SELECT 1 FROM t{number}")',
                f"m{number}/test_a.py": "from .a import refund\ndef test_it(): refund()",
            }
        )

    pack = store.pack(repo, "refund", budget_bytes=1_000_000)

    pages = [item.citation.partition(":")[0] for item in pack.items if item.kind == "doc"]
    assert 1 < len(set(pages)) <= 8
    assert len(pages) + pack.omitted.get("doc", 0) <= 30


def test_several_repositories_give_one_pack_whose_items_say_where_they_are_from(
    api, store, tmp_path
):
    for name in ("till", "ledger"):
        store.index(Repo(tmp_path / name).write({"refunds.py": f"def refund_in_{name}(): ..."}))
    api.put("/workflows/both", repositories=["till", "ledger"])
    api.put("/cards/card", title="A refund is booked twice", workflow="both")

    pack = api.post(api.start() + "/selections")

    symbols = [item for item in pack["items"] if item["kind"] == "symbol"]
    assert {(item["repository"], item["name"]) for item in symbols} == {
        ("till", "refund_in_till"),
        ("ledger", "refund_in_ledger"),
    }
    for item in symbols:
        assert f"[{item['citation']}] {item['repository']}:refunds.py:1 " in pack["block"]
    assert len({item["citation"] for item in symbols}) == 2


def test_an_edited_map_is_the_map_that_a_new_store_would_make(store, repo, tmp_path):
    first = Mapped(store, repo.write(ORDERS))
    repo.edit("orders/core/pricing.py", "def total", "def tax(): ...\ndef total")
    repo.edit("orders/web/routes.py", '"/orders"', '"/baskets"')
    repo.edit("compose.yaml", "postgres:16", "mysql:8")

    edited, fresh = Mapped(store, repo), Mapped(Store(tmp_path / "other"), repo)

    assert (edited.components, edited.edges) == (fresh.components, fresh.edges)
    assert edited.components - first.components == {
        "endpoint:orders:POST /baskets",
        "endpoint:orders:GET /baskets/{id}",
        "outside-system:mysql",
    }
