"""C and C++ give the same symbols with their macros as without them."""

import random
import re

import pytest

from infrastructure.languages import language_of
from infrastructure.languages.c.macros import without_macros
from infrastructure.parsing.extraction import extract
from infrastructure.syntax import Syntax

# What stands between « and » is left out of the plain form.
CPP = {
    "export macro": "class «PUMP_API» Pump : public Part { int rate() { return 1; } };",
    "capital class": "struct «PUMP_API» URL «FINAL» { «PUMP_API» URL(int) {} URL() {} };",
    "mixed case": "class «DllExport» Pump { void run() {} };",
    "arguments": 'class «DEPRECATED("old") PUMP_API» Pump «PUMP_FINAL» { void run() {} };',
    "declspec": "class «__declspec(dllexport)» Pump { void run() {} };",
    "template": "template <class T>\nclass «API» Box { «CONSTEXPR» auto get() -> T {} };",
    "enum": "enum class «API» Mode : int { «MODES(X)» On «OLD(1)» = 1, Off «OLD», };\nvoid f() {}",
    "function": "«API» std::map<int, Pump> «CALL» all(int a «UNUSED») «NOEXCEPT» { return {}; }",
    "out of line": "«INLINE» Pump::Pump() : a{MAX(1)}, b(2) {}\n«INLINE» Pump::~Pump() {}",
    "operator": "struct P { «API» bool operator<(P o) const «NOEXCEPT» { return 1; } P() {} };",
    "members": """
        class Dial : public Widget {
          «Q_OBJECT»
          «Q_PROPERTY(int value READ value NOTIFY moved)»
          Dial() {}
        public «slots»:
          void turn() «Q_DECL_OVERRIDE» { «emit» moved(1); «Q_UNUSED(a)» }
        «signals:»
          void moved(int);
        private «Q_SLOTS»:
          int value «GUARDED_BY(lock)» {0};
          «DISALLOW_COPY(Dial);»
          void reset() «LOCKS_EXCLUDED(lock)» {}
          «NO_MOVE(Dial)»
        };
    """,
    "namespace": """
        «PUMP_BEGIN_NAMESPACE»
        namespace detail «VISIBILITY(default)» {
        «PUMP_EXPORT» template <class T> struct Seal { void fit() {} };
        «Q_DECLARE_METATYPE(List<int>)»

        UUID make() { return {}; }
        }
        «PUMP_END_NAMESPACE»
    """,
    "cuda": "«__global__» void add(float* a) {}\n«__host__ __device__» Vec scale(Vec v) {}",
    "branches in a class's head": """
        «#ifdef FAST»
        class Pump : public Fast {
        «#else»
        «class Pump : public Slow {»
        «#endif»
          void run() {}
        };
    """,
    "branches in initializers": """
        Pump::Pump() : a(1)
        «#if B»
          , b(2)
        «#endif»
        {}
    """,
}
C = {
    "export macro": "«API» int count(void) { return 1; }\n«API» FILE *open_log(void) { return 0; }",
    "wrapped type": "«API(»const char *«)» name(void) { return 0; }\n«PyAPI_FUNC(»int«)» f() {}",
    "lower case": "«local» int «ZEXPORT» fill(void) {}\nstatic int «__init» start(void) {}",
    "capital names": "«API» UUID «WINAPI» CRC32(«IN» BYTE «FAR» *data) «ATTR(1)» { return 0; }",
    "type on its own line": "«BEGIN_DECLS»\n\nUUID\nnext_id(void)\n{\n}\n«END_DECLS»",
    "typedef": "typedef struct «PACKED» id { int a; } «ALIGNED(8)» UUID;\ntypedef FILE LOG;",
    "callback": "typedef BOOL («WINAPI» *visit)(int);\n«API» int walk «OF(»(int a)«)»;\nint f() {}",
    "lower case line": "«module_init(start)»\n\nint stop(void) { return 0; }",
    "two heads": """
        «#if defined(WIDE)»
        int start(wchar_t *name) {
        «#elif OLD»
        «int start() {»
        «#else»
        «int start(char *name) {»
        «#endif»
          return 0;
        }
        int stop(void) { return 0; }
    """,
    "opposite conditions": """
        void drain(void) {
        «#ifdef SAFE»
          if (ready()) {
        «#endif»
        «#if !defined(SAFE)»
          «if (1) {»
        «#endif»
          }
        }
        int stop(void) { return 0; }
    """,
    "two ends": "void a() {\n«#if X»\n}\n«#else»\n«}»\n«#endif»\nvoid b() {}",
    "dead code": "«#if 0»\n«it's not { code»\n«void old() {}»\n«#else»\nvoid b() {}\n«#endif»",
    "quoted": """«API» char *a() { f('{'); return "}\\""; /*}*/ } // {\n«API» int b() {}""",
}


def parsed(path, text):
    language = language_of(path, text)
    assert not Syntax(language, language.code(text).encode(), 10).has_errors
    return extract(path, text, language, 10)


def symbols(facts):
    return [
        (part.kind, facts.qualified_name(at), part.lines)
        for at, part in enumerate(facts.parts)
        if part.kind != "passage"
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "marked"),
    [
        pytest.param(path, text, id=f"{path}: {name}")
        for path, cases in (("a.cc", CPP), ("a.c", C), ("a.h", C))
        for name, text in cases.items()
    ],
)
def test_symbols_are_those_of_the_text_without_macros(path, marked, line_end):
    plain = re.sub("«.*?»", "", marked)
    written = re.sub("[«»]", "", marked).replace("\n", line_end)

    assert symbols(parsed(path, written)) == symbols(parsed(path, plain)) != []


@pytest.mark.parametrize(
    "text",
    [
        "FILE *open_log(UUID id, HANDLE) { CHECK(id); FILE *f = OPEN(id); return f; }",
        "struct RGB { BYTE R; BOOL OK(); RGB(int); };\nenum { A, B = MAX(A, 1) };",
        'TEST_CASE("a pump starts", "[pump]") { REQUIRE(start()); }',
        "REGISTER(handler);\nint sizes[] = { SIZE(1) };\nstruct stat found {};",
        "char *class; struct namespace *find(int template) { return NULL; }",
        "int old(a, b) UCHAR a; int b; { return a; }",
        'auto text = R"x(class API A { )" })x"; int big = 1\'000;',
    ],
)
def test_real_names_in_capitals_stay(text):
    assert without_macros(text) == text


@pytest.mark.parametrize("path", ["pump_test.c", "pump_test.cc"])
def test_a_test_macro_keeps_its_body_and_calls(path):
    facts = parsed(path, "END_NAMESPACE\nTEST(Pump, Starts) {\n  EXPECT_TRUE(start())\n}")

    assert [lines for _, _, lines in symbols(facts)] == [(2, 4)]
    assert {"EXPECT_TRUE", "start"} <= {one.name for one in facts.references}


def test_whole_branches_and_all_includes_are_read():
    text = """
        #ifdef WIN
        #include "win.h"
        int win(void) { return 1; }
        #else
        int posix(void) { return 1; }
        #endif
        #if A
        int both(int a) {
        #else
        #include "b.h"
        int both(void) {
        #endif
        }
    """
    facts = parsed("a.c", text)

    assert [name for _, name, _ in symbols(facts)] == ["win", "posix", "both"]
    assert [(one.module, one.line) for one in facts.imports] == [("win.h", 3), ("b.h", 11)]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("void send(Options options = {}) {}", ["send"]),
        ("struct Tool { virtual void move() {}; };", ["Tool", "Tool.move"]),
        ("void all() { for_each_pump(p, pumps) { stop(p); } }", ["all"]),
        (
            "struct P { STDMETHOD(Run)(int a) PURE; STDMETHOD_(ULONG, Hold)() {} };",
            ["P", "P.Run", "P.Hold"],
        ),
        ("int PREFIX(inflate)(int a) {}\nHRESULT (*hook)(int);\nvoid f() {}", ["inflate", "f"]),
        ("#define TWICE(a) /* once */ a; \\\n /* again */ a\nvoid f() {}", ["TWICE", "f"]),
    ],
)
def test_forms_that_the_grammar_misreads_are_read(text, names):
    assert [name for _, name, _ in symbols(parsed("a.cc", text))] == names


def test_a_macro_on_its_own_line_leaves_a_function_its_comment():
    [part] = parsed("a.c", "// Starts the pump.\nPUMP_API\nint start(void) {}").parts

    assert part.summary == "Starts the pump."


def test_any_text_keeps_its_lines():
    pieces = re.findall(r"\w+|\S|\n", re.sub("[«»]", "", "\n".join([*CPP.values(), *C.values()])))
    pieces += [
        "\n#if A\n",
        "\n#else\n",
        "\n#endif\n",
        "\n#define A(\\\n",
        "/*",
        "*/",
        'R"(',
        "\\\n",
    ]
    chance = random.Random(1)
    for _ in range(3000):
        text = " ".join(chance.choices(pieces, k=30))

        assert without_macros(text).count("\n") == text.count("\n"), text
