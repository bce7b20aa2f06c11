"""Swift, Scala, Dart, Elixir, Lua and shell, in one repository that is mapped once."""

from textwrap import dedent

import pytest

from infrastructure.languages import language_of
from infrastructure.parsing.extraction import extract
from tests.maps.support import Mapped
from tests.support import Repo, Store

SWIFT = {
    "ios/Sources/Kiln/Kiln.swift": """
        /// Fires pots.
        @MainActor
        public final class Kiln: Oven {
            enum Error { case cold }
            static let hottest = 1300
            let probe: Probe
            var isHot: Bool { probe.read() > Self.hottest }

            init(probe: Probe) { self.probe = probe }

            /// Heats up.
            func fire(
                to degrees: Int
            ) throws {
                vent()
            }
        }

        extension Kiln: Equatable {
            static func == (a: Kiln, b: Kiln) -> Bool { a === b }
            func vent() {}
        }
    """,
    "ios/Sources/Kiln/Probe.swift": """
        protocol Probe { func read() -> Int }
        func report(_ error: Error) {}
    """,
    "ios/KilnTests/Firing.swift": """
        final class Firing: XCTestCase { func testFiring() { Kiln(probe: fake).fire(to: 1) } }
        @Test("vents") func vents() {}
    """,
}
SCALA = {
    "jvm/src/main/scala/Glaze.scala": """
        // A licence.
        package pots
        package glazes

        /** A coat of glass. */
        case class Glaze(recipe: Recipe) extends Coat:
          def mix(
              litres: Int
          ): Int =
            recipe.weigh(litres)

        extension (glaze: Glaze)
          def thin = 1
    """,
    "jvm/src/main/scala/Recipe.scala": """
        package pots

        trait Coat
        class Recipe { def weigh(litres: Int): Int = litres }
        package object shared { val Water = 1 }
    """,
    "jvm/src/test/scala/GlazeSuite.scala": """
        import pots.glazes.{Glaze => G}, pots.shared._

        class GlazeSuite extends Suite {
          test("mixes") { G(Water).thin() }
          "A glaze" should "shine" in { }
        }
    """,
}
DART = {
    "app/pubspec.yaml": "name: studio",
    "app/lib/studio.dart": "export 'src/wheel.dart';",
    "app/lib/src/clay.dart": "class Clay { void wedge() {} void expect() {} }\nconst grams = 500;",
    "app/lib/src/wheel.dart": """
        import 'package:meta/meta.dart';
        import 'clay.dart' as raw;
        import 'clay.dart' show Clay;

        sealed class Wheel {
          final Clay clay;
          Wheel.kick(
            this.clay,
          );

          /// Spins it.
          @mustCallSuper
          (int, int) spin(
            int turns,
          ) {
            clay.wedge();
            return (raw.grams, turns);
          }
        }
    """,
    "app/test/wheel_test.dart": """
        import 'package:studio/studio.dart';

        void main() {
          test('spins', () {
            expect(Wheel.kick(null)..spin(1), 1);
          });
        }
    """,
}
ELIXIR = {
    "beam/lib/shop/price_list.ex": '''
        defmodule Shop.PriceList do
          @moduledoc """
          What things cost.
          """

          @doc """
          Finds a price.

              def example, do: 1
          """
          @spec find!(atom) :: map()
          def find!(:cup), do: 1

          def find!(pot) when is_atom(pot) do
            pot |> listed?()
          end

          def map(prices), do: prices
          defp listed?(_), do: true
        end

        defimpl Size, for: Shop.PriceList do
          def size(_), do: 0
        end
    ''',
    "beam/lib/shop/logger.ex": "defmodule Shop.Logger do\n  def info(_), do: 1\nend",
    "beam/lib/shop_web/controllers/till_controller.ex": """
        defmodule ShopWeb.TillController do
          alias Shop.{PriceList}

          def show(pots) do
            Logger.info(Enum.map(pots, &PriceList.find!/1))
          end
        end
    """,
    "beam/test/till_test.exs": """
        defmodule TillTest do
          import Shop.PriceList

          test "shows", %{pots: pots} do
            ShopWeb.TillController.show(map(pots))
          end
        end
    """,
}
LUA = {
    "nvim/lua/shelf/init.lua": """
        local Shelf = {}

        local function tidy() end

        ---@param pot table
        --- Puts a pot away.
        function Shelf:insert(pot)
          self:sort()
        end

        Shelf.sort = function()
          tidy()
        end

        Shelf.find = cached(function() return 1 end)

        return Shelf
    """,
    "nvim/lua/shelf/json.lua": "return { encode = function() end }",
    "nvim/plugin/start.lua": """
        local shelf = require "shelf"
        local json = require("json")
        local encode = require("shelf.json").encode

        function start(pots)
          table.insert(pots, encode())
          shelf.sort()
        end
    """,
    "nvim/spec/shelf_spec.lua": 'it("holds", function() new():insert(1) end)',
}
SHELL = {
    "ops/lib/log.sh": """
        # shellcheck disable=SC2059
        # Says what went wrong.
        ops::log::warn() {
          echo "$1"
        }
        function clean-up { :; }
    """,
    "ops/prompt.zsh": "setopt prompt_subst\nfor pot (cup bowl) print ${(U)pot}",
    "ops/os-release": "A=1",
    "ops/bin/deploy": """
        #!/usr/bin/env bash
        source "$(dirname "$0")/../lib/log.sh"
        . /os-release

        deploy() {
          trap clean-up EXIT
          ops::log::warn "going"
        }
    """,
    "ops/test/deploy.bats": '@test "deploys {once}" {\n  run deploy\n}',
}
FILES = SWIFT | SCALA | DART | ELIXIR | LUA | SHELL


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    mapped = Mapped(Store(folder / "home"), Repo(folder / "studio").write(FILES))
    assert mapped.skipped == {}
    return mapped


def path_of(name):
    [path] = (path for path in FILES if path.endswith(f"/{name}"))
    return path


def symbols_of(name, line_end="\n"):
    path = path_of(name)
    text = dedent(FILES[path]).lstrip("\n").replace("\n", line_end)
    facts = extract(path, text, language_of(path, text), 10)
    return [
        (facts.qualified_name(at), part)
        for at, part in enumerate(facts.parts)
        if part.kind != "passage"
    ]


def uses(mapped, source):
    """What a symbol uses, by name. A `?` marks a possible edge."""
    name, _, symbol = source.partition("::")
    return {
        target.partition("::")[2] + "?" * bool(doubt)
        for relation in ("depends-on", "tests")
        for start, doubt, target in mapped.ends(relation)
        if start == f"{path_of(name)}::{symbol}"
    }


@pytest.mark.parametrize(
    ("name", "symbols"),
    [
        (
            "Kiln.swift",
            "Kiln Kiln.Error Kiln.hottest Kiln.isHot Kiln.init Kiln.fire Kiln.== Kiln.vent",
        ),
        ("Glaze.scala", "Glaze Glaze.mix Glaze.thin"),
        ("Recipe.scala", "Coat Recipe Recipe.weigh Water"),
        ("wheel.dart", "Wheel Wheel.kick Wheel.spin"),
        (
            "price_list.ex",
            "Shop.PriceList Shop.PriceList.find! Shop.PriceList.map Shop.PriceList.listed? "
            "Size.Shop.PriceList Size.Shop.PriceList.size",
        ),
        ("init.lua", "tidy Shelf.insert Shelf.sort Shelf.find"),
        ("log.sh", "ops::log::warn clean-up"),
    ],
)
def test_a_files_symbols(name, symbols):
    assert [name for name, _ in symbols_of(name)] == symbols.split()


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "symbol", "lines", "signature", "summary"),
    [
        ("Kiln.swift", "Kiln", (2, 17), (2, 3), "Fires pots."),
        ("Kiln.swift", "Kiln.fire", (12, 16), (12, 14), "Heats up."),
        ("Glaze.scala", "Glaze.mix", (7, 10), (7, 9), ""),
        ("wheel.dart", "Wheel.kick", (7, 9), (7, 9), ""),
        ("wheel.dart", "Wheel.spin", (12, 18), (12, 15), "Spins it."),
        ("price_list.ex", "Shop.PriceList", (1, 20), (1, 1), "What things cost."),
        ("price_list.ex", "Shop.PriceList.find!", (11, 16), (11, 12), "Finds a price."),
        ("init.lua", "Shelf.insert", (7, 9), (7, 7), "Puts a pot away."),
        ("log.sh", "ops::log::warn", (3, 5), (3, 3), "Says what went wrong."),
    ],
)
def test_a_symbols_lines_and_summary(name, symbol, lines, signature, summary, line_end):
    part = dict(symbols_of(name, line_end))[symbol]

    assert (part.lines, part.signature, part.summary) == (lines, signature, summary)


def test_each_languages_tests(mapped):
    tests = {key.partition("::")[2] for key, node in mapped.symbols.items() if node.kind == "test"}

    assert tests == {
        *("Firing.testFiring", "vents", "GlazeSuite.mixes", "GlazeSuite.shine", "spins"),
        *("TillTest.shows", "holds", "deploys {once}"),
    }


@pytest.mark.parametrize(
    ("name", "imported"),
    [
        ("Glaze.scala", ["Recipe.scala"]),
        ("GlazeSuite.scala", ["Glaze.scala", "Recipe.scala"]),
        ("wheel.dart", ["clay.dart"]),
        ("wheel_test.dart", ["studio.dart"]),
        ("till_controller.ex", ["price_list.ex"]),
        ("till_test.exs", ["price_list.ex", "till_controller.ex"]),
        ("start.lua", ["init.lua", "json.lua"]),
        ("deploy", ["log.sh"]),
    ],
)
def test_a_files_imports(mapped, name, imported):
    assert mapped.imports(path_of(name)) == set(map(path_of, imported))


@pytest.mark.parametrize(
    ("source", "used"),
    [
        ("Kiln.swift::Kiln.isHot", {"Probe.read?", "Kiln.hottest"}),
        ("Kiln.swift::Kiln.fire", {"Kiln.vent"}),
        ("Probe.swift::report", set()),
        ("Firing.swift::Firing.testFiring", {"Kiln?", "Kiln.fire?"}),
        ("Glaze.scala::Glaze.mix", {"Recipe.weigh"}),
        ("GlazeSuite.scala::GlazeSuite.mixes", {"Glaze", "Water", "Glaze.thin?"}),
        ("wheel.dart::Wheel.spin", {"Clay.wedge", "grams"}),
        ("wheel_test.dart::spins", {"Wheel", "Wheel.kick", "Wheel.spin?"}),
        ("price_list.ex::Shop.PriceList.find!", {"Shop.PriceList.listed?"}),
        (
            "till_controller.ex::ShopWeb.TillController.show",
            {"Shop.PriceList", "Shop.PriceList.find!"},
        ),
        (
            "till_test.exs::TillTest.shows",
            {"ShopWeb.TillController", "ShopWeb.TillController.show", "Shop.PriceList.map"},
        ),
        ("init.lua::Shelf.insert", {"Shelf.sort"}),
        ("start.lua::start", {"Shelf.sort", "encode"}),
        ("shelf_spec.lua::holds", {"Shelf.insert?"}),
        ("deploy::deploy", {"ops::log::warn", "clean-up"}),
        ("deploy.bats::deploys {once}", {"deploy?"}),
    ],
)
def test_what_a_symbol_uses(mapped, source, used):
    assert uses(mapped, source) == used
