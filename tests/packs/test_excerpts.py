import ast
from itertools import pairwise
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from application.packs import citations
from domain.maps.facts import Facts
from domain.packs.excerpts.spans import cut
from tests.support import Repo, Store

TASK = "Settling an order ignores the coupon when the voucher has lapsed"


def step(number):
    return (
        f"    stage_{number} = prepare(\n        order,\n        attempts={number},\n    )\n"
        f"    if stage_{number}.failed:\n        return stage_{number}\n\n"
    )


COUPON = "    if coupon.voucher.lapsed:\n        order.discount = 0\n\n"
LONG = (
    "import decimal\n\n\ndef settle_order(order, coupon):\n"
    + "".join(map(step, range(60)))
    + COUPON
    + "".join(map(step, range(60, 120)))
    + "    return order\n"
)
WHOLE = (4, LONG.count("\n"))


def shown_lines(pack, path):
    items = [item for item in pack.items if item.path == path and item.shown]
    return [line for item in items for line in range(item.shown[0], item.shown[1] + 1)]


@pytest.fixture
def pack(store, repo):
    return store.pack(repo.write({"orders.py": LONG}), TASK, budget_bytes=1500)


def test_a_long_function_gives_the_lines_that_the_task_speaks_of(pack):
    [item] = [one for one in pack.items if one.lines[0] <= 425 <= one.lines[1]]

    assert COUPON.rstrip() in pack.block
    assert (item.name, item.form, item.within) == ("settle_order", "source", WHOLE)
    first, last = item.lines
    text = "".join(LONG.splitlines(keepends=True)[first - 1 : last])
    assert f"orders.py:{first}-{last} settle_order (part of 4-{WHOLE[1]})\n{text}" in pack.block


def test_an_excerpt_is_made_of_whole_statements(store, repo):
    pack = store.pack(repo.write({"orders.py": LONG}), TASK, budget_bytes=4000)

    inner = [item.lines for item in pack.items if item.lines[0] > WHOLE[0]]
    assert inner
    for first, last in inner:
        assert ast.parse(dedent("\n".join(LONG.split("\n")[first - 1 : last]))).body


def test_each_excerpt_has_a_citation_of_its_own_that_opens_the_whole_symbol(store, pack):
    excerpts = [item for item in pack.items if item.name == "settle_order"]

    assert len({item.citation for item in excerpts}) == len(excerpts) > 1
    for item in excerpts:
        opened = store.call(citations.open_citation, citations.OpenCitation(item.citation))
        assert opened.text == LONG[LONG.index("def ") :]


@pytest.mark.parametrize("line", [47, 300, 790])
def test_the_line_of_a_stack_frame_is_always_shown(store, repo, line):
    trace = f'  File "/srv/orders.py", line {line}, in settle_order\nKeyError: 1'

    pack = store.pack(repo.write({"orders.py": LONG}), f"{TASK}\n{trace}", budget_bytes=500)

    assert line in shown_lines(pack, "orders.py")


def test_a_files_items_stand_together_in_line_order(store, shop):
    pack = store.pack(shop, "Rotator.rotate must issue a token before Vault.forget is called")

    placed = sorted(pack.items, key=lambda item: pack.block.index(f"[{item.citation}]"))
    tokens = [at for at, item in enumerate(placed) if item.path == "auth/tokens.py"]
    assert tokens == list(range(len(tokens)))
    assert [placed[at].lines for at in tokens] == sorted(placed[at].lines for at in tokens)
    assert placed != list(pack.items)


def test_the_budget_is_a_ceiling(store, repo):
    others = "".join(f"def ship_{n}(box):\n    return box.weigh({n})\n\n\n" for n in range(300))
    repo.write({"orders.py": f"{others}def lapse(order, coupon):\n{COUPON}"})

    pack = store.pack(repo, "A lapsed voucher keeps the coupon's discount")

    assert [item.name for item in pack.items] == ["lapse"]


def test_no_line_is_shown_twice_at_any_budget(tmp_path):
    methods = "".join(
        f"    def settle_{n}(self, order):\n        return {n}\n\n" for n in range(30)
    )
    repo, store = Repo(tmp_path / "any"), Store(tmp_path / "home")
    repo.write({"orders.py": f"{LONG}\n\nclass Coupon:\n    lapsed = False\n\n{methods}"})

    @settings(max_examples=15)
    @given(st.integers(300, 15_000))
    def check(budget):
        pack = store.pack(repo, TASK, budget_bytes=budget)

        lines = shown_lines(pack, "orders.py")
        assert len(set(lines)) == len(lines) > 0
        assert pack.size_bytes <= budget

    check()


PIECES = [
    "",
    "  ",
    "x = f(",
    "    y,",
    ")",
    "if x:",
    "    # é",
    '"""',
    "}",
    "\tgo()",
    "@at",
    "a \\",
]


@given(st.lists(st.sampled_from(PIECES), max_size=80))
def test_spans_hold_every_line_that_is_not_blank_once(lines):
    spans = cut(lines, Facts())

    ranges = list(zip(spans.first.tolist(), spans.last.tolist(), strict=True))
    held = [n for first, last in ranges for n in range(first, last + 1) if lines[n - 1].strip()]
    assert held == [number for number, line in enumerate(lines, 1) if line.strip()]
    assert all(one[1] < other[0] for one, other in pairwise(ranges))


@pytest.mark.parametrize(
    "fields",
    [
        ["\t\tkind:  text,", "\t\tsecret: true,"],
        ["\t\tcheck: func(raw string) error {", "\t\t\treturn nonEmpty(raw)", "\t\t},"],
    ],
)
def test_a_table_is_cut_between_its_entries(fields):
    entry = ['\t"KEY_%d": {', '\t\tvalue: "",', *fields, "\t},"]
    lines = ["options := table{", *(one.replace("%d", str(n)) for n in range(20) for one in entry)]

    spans = cut([*lines, "}"], Facts())

    assert len(spans.first) > 10
    assert all(lines[first - 1].startswith('\t"KEY_') for first in spans.first[1:])


def test_stack_frames_can_use_up_the_whole_budget(store, repo):
    repo.write({"orders.py": LONG.replace("prepare", "prepare" * 40)})
    trace = "".join(f'File "orders.py", line {n}, in settle_order\n' for n in range(9, 800, 14))

    for budget in range(11_000, 11_500, 100):
        assert budget - 500 < store.pack(repo, trace, budget_bytes=budget).size_bytes <= budget
