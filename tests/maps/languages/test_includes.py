"""C and C++: include paths, and functions that are declared in one file and defined in another."""

import pytest

from application.maps.queries import get_neighbours
from domain.errors import Invalid
from tests.maps.support import Asker, Mapped
from tests.support import Repo, Store

PLANT = {
    "CMakeLists.txt": """
        add_library(plant)
        target_include_directories(plant PRIVATE
            ${PROJECT_SOURCE_DIR}/src/util
        )
    """,
    "include/plant/pump.h": """
        #include "valve.h"
        namespace plant {
        class Pump {
         public:
          void start(Valve &valve);
          virtual int rate() const = 0;
        };
        int pressure();
        }
    """,
    "include/plant/valve.h": "namespace plant { struct Valve { void open() {} }; }",
    "src/util/clock.h": "long now(void);",
    "src/compat/clock.h": "long now(void);",
    "src/compat/time.h": "struct tm { int hour; };",
    "src/posix.c": "#include <clock.h>\nlong now(void) { return 1; }",
    "src/windows.c": "#include <clock.h>\nlong now(void) { return 2; }",
    "src/gauge.c": "static int pressure(void) { return 0; }\nint leak(void) { return 0; }",
    "src/pump.cc": """
        #include <plant/pump.h>
        using namespace plant;
        void Pump::start(Valve &valve) { valve.open(); rate(); }
        namespace plant { int pressure() { return 1; } }
    """,
    "src/main.cc": """
        #include <time.h>
        #include "plant/pump.h"
        #include "clock.h"
        namespace p = plant;
        int main() {
          p::Pump *pump;
          pump->start({});
          return p::pressure() + now() + leak();
        }
    """,
    "tests/pump_test.cc": """
        #include "../include/plant/pump.h"
        TEST(Pump, Holds) { plant::pressure(); }
        TEST_CASE("holds again", "[pump]") {
          plant::pressure();
        }
    """,
}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("includes")
    return Mapped(Store(folder / "home"), Repo(folder / "plant").write(PLANT))


def test_an_include_is_found_beside_its_file_or_on_the_builds_include_paths(mapped):
    assert mapped.imports("include/plant/pump.h") == {"include/plant/valve.h"}
    assert mapped.imports("src/main.cc") == {"include/plant/pump.h", "src/util/clock.h"}
    assert mapped.imports("src/posix.c") == {"src/util/clock.h"}


def test_a_call_means_the_body_behind_the_prototype_that_it_can_see(mapped):
    assert {edge for edge in mapped.edges if edge.startswith("src/main.cc::main ")} == {
        "src/main.cc::main depends-on include/plant/pump.h::Pump",
        "src/main.cc::main depends-on src/pump.cc::Pump.start",
        "src/main.cc::main depends-on src/pump.cc::pressure",
        "src/main.cc::main depends-on src/util/clock.h::now",
        "src/main.cc::main possibly depends-on src/posix.c::now",
        "src/main.cc::main possibly depends-on src/windows.c::now",
        "src/main.cc::main possibly depends-on src/gauge.c::leak",
    }


def test_a_method_outside_its_class_has_its_prototype_and_its_members(mapped):
    assert not mapped.lacks(
        "src/pump.cc::Pump.start depends-on include/plant/pump.h::Pump.start",
        "src/pump.cc::Pump.start depends-on include/plant/pump.h::Pump.rate",
        "src/pump.cc::Pump.start depends-on include/plant/valve.h::Valve.open",
    )


def test_a_test_that_a_macro_defines_has_its_own_name(mapped):
    assert mapped.symbols["tests/pump_test.cc::holds again"].lines == (3, 5)
    assert not mapped.lacks(
        "tests/pump_test.cc::Pump.Holds tests src/pump.cc::pressure",
        "tests/pump_test.cc::holds again tests src/pump.cc::pressure",
    )


@pytest.mark.parametrize(
    "edit",
    [
        {"include/plant/pump.h": PLANT["include/plant/pump.h"].replace('"valve.h"', "<valve>")},
        {"src/windows.c": "#include <clock.h>\nstatic long now(void) { return 2; }"},
        {"src/util/clock.h": "long now(void);\nint leak(void);"},
        {"CMakeLists.txt": "include_directories(src/compat)\n"},
    ],
)
def test_an_edit_gives_the_edges_that_a_fresh_index_would(store, repo, tmp_path, edit):
    before = Mapped(store, repo.write(PLANT))

    after = Mapped(store, repo.write(edit))

    assert after.edges == Mapped(Store(tmp_path / "fresh"), repo).edges != before.edges


def test_a_functions_name_means_its_body_or_the_prototype_of_several(store, repo):
    files = {
        "pump.h": "int start(void);\nint wait(void);\nint stop(void);",
        "unix.c": '#include "pump.h"\nint start(void) {}\nint wait(void) {}\nint stop(void) {}',
        "win.c": '#include "pump.h"\nint wait(void) {}',
        "tool.c": "static int stop(void) {}",
    }
    ask = Asker(store, repo.write(files))

    assert ask(get_neighbours, node="start").node.key == "unix.c::start"
    assert ask(get_neighbours, node="wait").node.key == "pump.h::wait"
    with pytest.raises(Invalid, match="could mean"):
        ask(get_neighbours, node="stop")
