"""An answer that depends on edges says where the map lacks them."""

import pytest

from application.maps import queries, structure
from tests.maps.support import Asker
from tests.support import Repo, Store

FILES = {
    "py/README.md": "# Prices",
    "py/prices.py": "def price(): ...\ndef unused(): ...",
    "py/cart.py": "from prices import price\ndef total():\n    return price()",
    "py/notes.ipynb": '{"cells": [{"cell_type": "markdown", "source": "No code here"}]}',
    "py/schema.sql": "CREATE TABLE carts (id int);",
    "rb/tax.rb": "def levy\n  1\nend",
    "rb/bill.rb": "def bill\n  levy()\nend",
    "zig/main.zig": 'const util = @import("util.zig");',
    "zig/util.zig": "pub fn help() void {}",
}
NONE = "The map has no edges for files that are read only as text: {}. Search for a name to find its uses."  # noqa: E501
POSSIBLE = (
    "The map has only possible edges, matched by name, for most uses in {}. "
    "Some may be wrong, and others missing."
)
OTHER = "The map has no edges from other source: {} (no grammar)."


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gaps")
    return Asker(Store(folder / "home"), Repo(folder / "shop").write(FILES))


@pytest.mark.parametrize(
    ("node", "warnings"),
    [
        ("price", []),
        ("unused", [OTHER.format("2 *.zig files")]),
        ("levy", [POSSIBLE.format("1 *.rb file")]),
        ("util.zig", [NONE.format("1 *.zig file"), OTHER.format("1 *.zig file")]),
        ("README.md", [NONE.format("1 *.md file"), OTHER.format("2 *.zig files")]),
    ],
)
def test_impact_and_neighbours_say_what_the_map_lacks(ask, node, warnings):
    assert list(ask(queries.get_impact, changed=(node,)).warnings) == warnings
    assert list(ask(queries.get_neighbours, node=node).warnings) == warnings


def test_a_path_says_what_the_map_lacks(ask):
    assert ask(queries.get_path, start="total", end="price").warnings == ()
    assert ask(queries.get_path, start="main.zig", end="util.zig").warnings == (
        NONE.format("2 *.zig files"),
    )


@pytest.mark.parametrize("question", [structure.get_cycles, structure.get_hubs])
def test_cycles_and_hubs_speak_of_the_code_that_they_are_asked_about(ask, question):
    assert ask(question, within="py").warnings == ()
    assert ask(question).warnings == (NONE.format("2 *.zig files"), POSSIBLE.format("2 *.rb files"))


def test_the_command_line_never_says_flatly_that_nothing_uses_unread_code(satchel, repo):
    repo.write(FILES)

    impact = satchel("map", "impact", "zig/util.zig", cwd=repo.path)
    path = satchel("map", "path", "main.zig", "util.zig", cwd=repo.path)

    assert impact.stderr.splitlines()[:2] == [
        "No use of it was found.",
        NONE.format("1 *.zig file"),
    ]
    assert (path.returncode, NONE.format("2 *.zig files") in path.stderr) == (1, True)
