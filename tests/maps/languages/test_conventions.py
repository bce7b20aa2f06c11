"""Which files are tests and which symbols are public, as each language has it."""

from textwrap import dedent

import pytest

from domain.maps.visibility import is_declared_public
from domain.text.paths import Purpose, purpose_of
from infrastructure.languages import language_of
from infrastructure.parsing.extraction import extract

TESTS = """
    core/src/commonTest/kotlin/Fakes.kt app/src/androidTest/java/a/Robot.kt
    app/src/testDebug/kotlin/Rule.kt Shop.Tests/Fakes.cs src/Shop.UnitTests/Fakes.cs
    src/CartTests.cs src/Cart/CartTest.php db/log_test.cc base/file_unittest.cc src/test_heap.c
    ui/tst_dial.cpp
    Tests/KilnTests/Fakes.swift KilnUITests/Launch.swift os/test/src/Util.scala
    pkgs/a/test/util.dart integration_test/robot.dart apps/a/test/support/case.ex
    apps/a/test/test_helper.exs lua/shelf_spec.lua checks/deploy.bats
"""
SOURCES = """
    core/src/commonMain/kotlin/SpeedTest.kt src/latest/Api.kt src/Contests.cs src/Contests/Vote.cs
    src/Latest.php src/contest.cc Sources/Kiln/Protests.swift lib/shop/test/helper.ex
    lib/phoenix/conn_test.ex a.inl a.ipp a.tpp a.cu a.cuh a.c++ a.h++ django/test/client.py
"""


@pytest.mark.parametrize("path", TESTS.split())
def test_a_test_file(path):
    assert purpose_of(path) == Purpose.TEST


@pytest.mark.parametrize("path", SOURCES.split())
def test_a_source_file(path):
    assert purpose_of(path) == Purpose.SOURCE


# The symbols whose names end in 1 are the public ones.
SAMPLES = {
    "a.kt": """
        class A1 private constructor(private val a: Int) {
            fun b1() {}
            private fun c0() {}
            @Suppress("d0")
            internal fun d0() {}
        }
    """,
    "a.scala": "class A1(private val a: Int) {\n  def b1 = 1\n  private[a] def c0 = 1\n}",
    "a.php": "<?php\nclass A1 {\n  function b1() {}\n  protected function c0() {}\n}",
    "a.swift": """
        open class A1 {
            public func b1() {}
            func c0() {}
            public private(set) static var d1 = 1
        }
        public extension A1 {
            func e1() {}
            private func f0() {}
        }
        public protocol G1 {
            func h1()
        }
        struct I0 {
            func j0() {}
        }
    """,
    "a.dart": "void a1() {}\nvoid _b0() {}",
    "a.ex": """
        defmodule A1 do
          def b1, do: 1
          @spec c0() :: integer
          defp c0, do: 1
        end
    """,
    "a.lua": "function M.a1() end\nlocal function b0() end\nlocal c0 = function() end",
    "a.sh": "a1() { :; }\n_b0() { :; }",
    "a.cc": """
        static int a0() {}
        class B1 {
          void c0() {}
         public:
          static void d1() {}
         private:
          void e0() {}
        };
        struct F1 {
          void g1() {}
        };
    """,
}


@pytest.mark.parametrize("path", SAMPLES)
def test_what_is_public(path):
    text = dedent(SAMPLES[path])
    facts = extract(path, text, language_of(path, text), 10)

    found = {
        part.name: is_declared_public(facts.language, part, lambda: text.split("\n"))
        for part in facts.parts
        if part.kind != "passage"
    }
    assert found == {name: name.endswith("1") for name in found}
    assert set(found.values()) == {True, False}
