"""Headings and code blocks, in each kind of markup."""

import subprocess
import sys

import pytest

from domain.maps.outline import outline_of
from domain.maps.passages import passages
from tests.support import ROOT


def headings(text, path):
    return [(one.lines[0], one.title) for one in outline_of(text.split("\n"), path).headings]


@pytest.mark.parametrize("path", ["a.md", "a.txt", ""])
@pytest.mark.parametrize(
    "block",
    [
        "```\n~~~\n# no\n```",
        "~~~\n```\n# no\n~~~",
        "````md\n```sh\n# no\n```\n````",
        "```\n```sh\n# no\n```",
        "- ```sh\n  # no\n  ```",
        "1. Run:\n\n   ```\n   # no\n   ```",
        "    ```\n    # no",
        "```code``` in a sentence",
        "<!--\n# no\n-->",
        "```\n\nno\n---\n```",
        "> quoted\n---",
        "A paragraph\nabove a rule\n---",
    ],
)
def test_no_block_makes_a_heading_or_hides_a_later_one(block, path):
    text = f"# One\n\n{block}\n\n## Two ##\n"

    assert [title for _, title in headings(text, path)] == ["One", "Two"]


@pytest.mark.parametrize(
    ("path", "text", "found"),
    [
        ("a.md", "One\n===\n\n  ## C#\n\nTwo\n--", [(1, "One"), (4, "C#"), (6, "Two")]),
        ("a.md", "#\xa0One\n<!--\nno -->\n# Two", [(1, "One"), (4, "Two")]),
        ("a.md", "Run\n~~~\n# no\n~~~\n# One", [(5, "One")]),
        ("a.md", "+++\n# no\ntitle = 'A'\n+++\n# One", [(5, "One")]),
        ("a.md", "---\n# no\ntitle: A\n---\n# One", [(5, "One")]),
        (
            "a.rst",
            "===\nOne\n===\n\nTwo\n~~~\n\n# no\n\nGo\n^^",
            [(1, "One"), (5, "Two"), (10, "Go")],
        ),
        ("a.txt", "One\n~~~\n\n# Two\n\nThree\n~~~~~", [(1, "One"), (4, "Two"), (6, "Three")]),
        ("a.adoc", "= One\n\n.Run\n----\n# no\n----\n\n== Two", [(1, "One"), (8, "Two")]),
        ("a.adoc", "One\n===\n\n////\n== no\n////\n\nThree\n-----", [(1, "One"), (8, "Three")]),
    ],
)
def test_each_markup_has_its_own_headings(path, text, found):
    assert headings(text, path) == found


def test_restructuredtext_sets_aside_literal_blocks_and_comments():
    text = "Run::\n\n  one\n\n.. note:: Said\n\n.. Not\n   said\nEnd"

    assert outline_of(text.split("\n"), "a.rst").verbatim == [(2, 4), (7, 8)]


def test_passages_and_titles_follow_the_headings():
    lines = ["```", "# no", "~~~", "```", "# One", "text", "\f", "Two", "===", "text"]

    found = passages(lines, (1, len(lines)), prose=True, path="a.md")

    assert [(one.name, one.lines) for one in found] == [
        ("", (1, 4)),
        ("One", (5, 6)),
        ("Two", (8, 10)),
    ]
    assert outline_of(lines, "a.md").headings[0].title == "One"


def test_the_markdown_parser_is_not_imported_until_markdown_is_read():
    script = (
        "import sys; from domain.maps.passages import outline_of;"
        "print(outline_of(['One', '==='], 'a.rst').headings[0].title, 'markdown_it' in sys.modules)"
    )

    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)

    assert ran.stdout == "One False\n"
