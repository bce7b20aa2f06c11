"""Kotlin that its grammar misreads gives every symbol, on its own lines."""

import random
import re

import pytest

from infrastructure.languages import language_of
from infrastructure.languages.jvm.kotlin_rewording import for_the_grammar
from infrastructure.parsing.extraction import extract
from infrastructure.syntax import Syntax

KOTLIN = language_of("a.kt", "")

STATEMENTS = [
    "when (a) {\nis Gate if a.isOpen -> lift()\nelse -> 0\n}",
    "when (a) {\n!is Gate<*> if (b && c) -> lift()\nelse -> 0\n}",
    "when (a) {\nMode.ON if b -> lift()\nelse if c -> 1\nelse -> 0\n}",
    "val b = if (a is Gate) lift() else if (c) 1 else 0",
    "val open: Boolean\nlock {\nb = c\nopen = lift()\n}",
    "val bit = 1 shl id\nset = set or lift()",
    "val id = Gates.add {\nlift()\n} get Gates.id",
    "val b = c\nwhere?.let { lift() }",
    "val b = c\ninline = true\ninternal.close()\nlift()",
    "val b = c\nsuspend {\nlift()\n}.start()",
    'val b = $$"${port:#{null}}"\nlift()',
    'val b = "${c.map { "${it.d}=${it.e}" }} if set }"\nlift()',
    "val b = object : Task { override fun run() = 1 }\nlift()",
    "if (!lift(a) && b !in c && d!! != e) return",
    "val b = Gate().close<Bar>(c)\nval e = lift<Bar>(d)",
    "val b = c + lift(d)",
    "val b: Map<\nString,\nInt,\n> = lift()",
]
MEMBERS = [
    "val size\n@Unsafe(Api::class)\nget() = 1\nfun last() {}",
    "var size = 0\n@Synchronized set(value) {\nfield = value\n}\nfun last() {}",
    "context(log: Log, wait: () -> Unit)\nfun last() {}",
    "\tcontext(Log) private fun last() {}",
    "fun last(check: context(Log) Gate.() -> Unit) {}",
    "annotation class Rule(val groups: Array<Int> = [])\nfun last() {}",
    'enum class Mode { ON, OFF; fun word() = "on" }\nfun last() {}',
    "class Box<T : List<T>>(val a: T) : Base<T>(a)\nfun last() {}",
    "class Inner {fun one()=1}\nfun last() {}",
]


def lines_of(text):
    parts = extract("a.kt", text, KOTLIN, 10).parts
    return {part.name: part.lines for part in parts if part.kind != "passage"}


def is_read(text):
    return not Syntax(KOTLIN, for_the_grammar(text).encode(), 10).has_errors


@pytest.mark.parametrize("code", STATEMENTS)
def test_a_statement_is_read_with_its_calls(code):
    text = f"class Gate {{\nfun run() {{\n{code}\n}}\n}}\n"

    assert is_read(text)
    references = extract("a.kt", text, KOTLIN, 10).references
    assert ("lift", "call") in {(one.name, one.use) for one in references}
    assert lines_of(text)["Gate"] == (1, text.count("\n"))


@pytest.mark.parametrize("code", MEMBERS)
def test_a_member_is_read(code):
    text = f"class Gate {{\n{code}\n}}\n"

    assert is_read(text)
    assert lines_of(text)["last"][1] == text.count("\n") - 1


def test_an_annotated_declaration_is_no_expression():
    text = (
        '@file:Suppress("a")\n\n@Qualifier\nannotation class Io\n\n'
        '@Preview(name = "a)")\n@Composable\nprivate fun Shown() {\nGate()\n}\n\n'
        "/** The first. */ @Qualifier\nannotation class Main\n"
    )

    assert lines_of(text) == {"Io": (3, 4), "Shown": (6, 10), "Main": (12, 13)}


def test_a_script_may_annotate_a_statement():
    assert is_read('@Suppress("a")\nplugins {\nid("b")\n}\n')


def test_a_body_that_cannot_be_read_costs_no_other_symbol():
    unknown = "when (a) {\nMode.ON if (b) -> ) {\n}\n}"
    text = f"class Gate(val a: Int = 1) {{\nfun run() {{\n{unknown}\n}}\nfun last() = lift()\n}}\n"

    assert not is_read(text)
    assert lines_of(text) == {"Gate": (1, 9), "run": (2, 7), "last": (8, 8)}


def test_any_text_keeps_its_lines():
    pieces = re.findall(r"\w+|\S|\s", "\n".join([*STATEMENTS, *MEMBERS, "class A constructor("]))
    chance = random.Random(1)
    for _ in range(3000):
        text = "".join(chance.choices([*pieces, *STATEMENTS, *MEMBERS], k=30))

        assert for_the_grammar(text).count("\n") == text.count("\n"), text
