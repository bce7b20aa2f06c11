"""The names, lines, signatures and summaries of less usual declarations."""

import pytest

from infrastructure.languages import language_of
from infrastructure.parsing.extraction import extract
from projections.graph.linking.outline import Outline


def parts(path, text):
    facts = extract(path, text, language_of(path, text), 10)
    return dict(zip(Outline(facts).names, facts.parts, strict=True))


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        (
            "a.cc",
            "struct Fd { explicit operator bool() const; operator int() { return 1; } };\n"
            "Fd::operator bool() const {}\nio::Path::operator const std::string&() const {}",
            ["Fd", "Fd.operator bool", "Fd.operator int", "Path.operator const std::string&"],
        ),
        ("a.cc", 'TEST_CASE("slow" * doctest::skip()) {\n}', ["slow"]),
        ("test/test-a.c", "TEST_IMPL(starts) {}\nTEST_FS_IMPL(stops) {}", ["starts", "stops"]),
        ("a.c", "COMMAND(quit) {}\nCOMMAND(help, int) {}", ["COMMAND quit", "COMMAND help"]),
        ("a.c", "typedef struct node {\n  int a;\n} node_t;", ["node_t", "node"]),
        ("a.c", "API int (top)(void);\nint (max)(int a) {}", ["top", "max"]),
        ("a.c", "void (*handler(int signal))(int) {}", ["handler"]),
        ("a.h", "struct API alignas(8) Box { int size() {} };", ["Box", "Box.size"]),
        ("a.h", "class wxExport(core) Box { int size() {} };", ["Box", "Box.size"]),
        ("a.h", "inline Fd::operator bool() const {}", ["Fd.operator bool"]),
        ("a.cppm", "export module pump;\nexport int rate() { return 1; }", ["rate"]),
        ("a.ino", "void setup() {}", ["setup"]),
        ("a.csx", "int Rate() => 1;", ["Rate"]),
        (
            "a.cs",
            "class A { const int Most = 1; static readonly B Rule = new(); int own;\n"
            "public static A operator +(A a) => a; int this[int i] => 1;\n"
            "public static implicit operator A(string s) => null; }",
            ["A", "A.Most", "A.Rule", "A.operator +", "A.this", "A.operator A"],
        ),
    ],
)
def test_each_declaration_is_a_symbol(path, text, names):
    assert list(parts(path, text)) == names


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.h", "int *fill(int from,\n  int to);", "fill"),
        ("a.h", "class A { void fill(int from,\n  int to); };", "A.fill"),
        ("a.h", "class A { A(int from,\n  int to); };", "A.A"),
        ("a.cs", "interface A { void Fill(int from,\n  int to); }", "A.Fill"),
        ("a.cs", "record Span(int From,\n  int To);", "Span"),
        ("a.kt", "interface A { fun fill(from: Int,\n  to: Int)\n}", "A.fill"),
        ("a.kt", "data class Span(val from: Int,\n  val to: Int)", "Span"),
        ("a.java", "interface A { void fill(int from,\n  int to); }", "A.fill"),
        ("a.php", "<?php interface A { function fill($from,\n  $to); }", "A.fill"),
    ],
)
def test_a_signature_with_no_body_has_all_of_its_parameters(path, text, name):
    assert parts(path, text)[name].signature == (1, 2)


@pytest.mark.parametrize(
    ("comment", "summary"),
    [
        ("////////\n/// \\relates Tank\n/// \\brief Fill the tank\n///", "Fill the tank"),
        ("/**\n * @brief\n * Fill the tank\n */", "Fill the tank"),
        ("/**\n * @param to how far,\n *   in litres\n * @return nothing\n */", ""),
        ("/** {@inheritDoc} */", ""),
        ("/// <inheritdoc />", ""),
        ('/// <summary>\n/// Fill a <see cref="Tank"/>.\n/// </summary>', "Fill a Tank."),
        ('/// <param name="to">How far</param>\n/// <summary>Fill it.</summary>', "Fill it."),
    ],
)
def test_a_summary_is_about_its_symbol_and_has_no_markup(comment, summary):
    assert parts("a.cc", f"{comment}\nvoid fill() {{}}")["fill"].summary == summary


@pytest.mark.parametrize("declared", ["auto tank", "const auto& tank", "Map<int, Tank> tank"])
def test_a_macro_may_declare_a_variable(declared):
    text = f"void fill() {{ TRY({declared}, open(1, 2)); }}"
    language = language_of("a.cc", text)

    assert language.code(text) == f"void fill() {{ TRY();{declared}= open(1, 2) ; }}"


def test_a_body_that_cannot_be_read_costs_no_other_symbol():
    body = "{\n  return PICK(case, else) + ;\n  FOR_EACH(int, if, do) while;\n  new { class\n}\n}"
    text = f"namespace plant {{\nint odd() {body}\nint last() {{ return odd(); }}\n}}\n"

    facts = extract("a.cc", text, language_of("a.cc", text), 10)

    assert [(part.name, part.lines) for part in facts.parts] == [("odd", (2, 7)), ("last", (8, 8))]
    assert [one.name for one in facts.namespaces] == ["plant"]
