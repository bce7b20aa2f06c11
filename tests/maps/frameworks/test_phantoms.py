"""What only documentation says makes no node and no edge."""

import json

import pytest

from tests.maps.support import Mapped

CLUES = '''fetch("/orders") "https://api.phantom.io/" "SELECT a FROM phantoms"'''
DOCUMENTED = {
    "docstring.py": f"def f():\n    '''Größe 大きさ\n\n    >>> {CLUES}\n    '''\n",
    "module.py": f"'''\n{CLUES}\n'''\nx = 1  # {CLUES}\n",
    "attribute.py": f"x = 1\n'''{CLUES}'''\nf.__doc__ = '''{CLUES}'''\ny = Doc('''{CLUES}''')\n",
    "schema.py": 'url = Field(examples=["https://api.phantom.io/"])\n',
    "model.py": '''
        class Base:
            """Derive a table from this, or from models.Model:

                __tablename__ = "phantoms"
                name = models.CharField()
            """
    ''',
    "tight.ts": 'let x = f(1)/*"https://api.phantom.io/"*/',
    "block.ts": f"/*\n{CLUES}\nprisma.phantom.create()\n*/\nlet x = 1; // {CLUES}\n",
    "page.jsx": f"const Help = () => <code>{CLUES}</code>;\n",
    "block.go": f"package a\n/*\n{CLUES}\n*/\ntype A struct {{\n\tB int // not a gorm.Model\n}}\n",
    "Block.java": f"/**\n{CLUES}\n*/\nclass Block /* @Entity */ {{ int a; // {CLUES}\n}}\n",
    "block.rs": f'/*!\n{CLUES}\n*/\n#[doc = r#"{CLUES}"#]\nfn a() {{}} /// {CLUES}\n',
    "block.rb": f"=begin\n{CLUES}\n=end\ndef a; end # {CLUES}\n__END__\n{CLUES}\n",
    "block.php": f"<?php\n/*\n{CLUES}\n*/\nfunction a() {{}} # {CLUES}\n",
    "Block.cs": f"/*\n{CLUES}\n*/\nclass Block {{ }} // {CLUES}\n",
    "block.c": f"/*\n{CLUES}\n*/\nint a(void) {{ return 0; }} // {CLUES}\n",
    "Block.kt": f"/**\n{CLUES}\n*/\nclass Block // {CLUES}\n",
    "block.ex": f'defmodule A do\n  @moduledoc """\n  {CLUES}\n  """\n'
    f'  @doc ~S"""\n  {CLUES}\n  """\n  def a, do: 1\nend\n',
    "block.lua": f"--[[\n{CLUES}\n]]\nlocal function a() end\n",
    "block.swift": f"/*\n{CLUES}\n*/\nfunc a() {{}}\n",
    "block.scala": f"/**\n{CLUES}\n*/\nclass A\n",
    "block.dart": f"/**\n{CLUES}\n*/\nvoid a() {{}}\n",
    "block.sh": f"a() {{ true; }} # {CLUES}\n",
    "Block.vue": f"<template>\n<!--\n{CLUES}\n-->\n</template>\n<script>let a = 1</script>\n",
    "book.ipynb": json.dumps(
        {
            "nbformat": 4,
            "cells": [
                {"cell_type": "markdown", "source": CLUES},
                {"cell_type": "code", "source": "a = 1"},
            ],
        }
    ),
    "docs/conf.py": 'links = {"phantom": "https://api.phantom.io/"}\n',
}
SERVER = 'from flask import Flask\n@app.get("/orders")\ndef orders(): ...\n'


def test_documentation_makes_no_node_and_no_edge(store, repo):
    mapped = Mapped(store, repo.write({**DOCUMENTED, "server.py": SERVER}))

    assert not mapped.skipped
    assert mapped.named("outside-system") | mapped.named("data-entity") == set()
    assert [edge for edge in mapped.edges if "depends-on endpoint:" in edge] == []


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", 'def f():\n    """Größe 大きさ 大きさ 大きさ"""; return "https://api.real.io/"\n'),
        ("a.ts", '/* a */ const url = "https://api.real.io/"; // b\n'),
        ("b.ts", 'f(/* "https://api.phantom.io/" */"https://api.real.io/")'),
        ("a.rb", 'def url\n  "https://api.real.io/"\nend\n'),
        ("a.rs", 'fn url() -> &\'static str {\n    "https://api.real.io/"\n}\n'),
        ("a.c", '#define URL "https://api.real.io/"\n'),
        (
            "A.java",
            'class A { var b = switch (a) { default -> "https://api.real.io/"; }; }',
        ),
    ],
)
def test_code_beside_documentation_still_counts(store, repo, path, code):
    assert Mapped(store, repo.write({path: code})).named("outside-system") == {"api.real.io"}


def test_a_namespace_in_a_query_is_no_table(store, repo):
    queries = r"'DELETE FROM Shop\Entity\Tag t', " + r'"SELECT id FROM orders\nWHERE id = 1"'

    mapped = Mapped(store, repo.write({"a.php": f"<?php function a() {{ run({queries}); }}"}))

    assert mapped.named("data-entity") == {"orders"}
