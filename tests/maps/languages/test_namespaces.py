"""C#, Kotlin and PHP, whose files say which namespace they are in."""

import pytest

from tests.maps.support import Mapped
from tests.support import Repo, Store

CSHARP = {
    "Shop/Shop.csproj": "<Project />",
    "Shop/Usings.cs": "global using Shop.Money;",
    "Shop/anywhere/Price.cs": "namespace Shop.Money;\npublic record Price(int Cents);",
    "Shop/Stock.cs": "namespace Shop { class Stock { public void Take() {} } }",
    "Shop/Legacy/Stock.cs": "namespace Legacy { class Stock { public void Take() {} } }",
    "Shop/Result.cs": "namespace Shop;\nclass Result {}",
    "Shop/ResultOfT.cs": "namespace Shop;\nclass Result<T> { public static void Ok() {} }",
    "Shop/Audited.cs": "namespace Shop;\nclass AuditedAttribute {}",
    "Shop/Tax.cs": "namespace Shop.Taxes;\nstatic class Tax { public static int Vat() => 1; }",
    "Shop/Text.cs": """
        namespace Shop.Text;
        static class Words {
            public static string Shout(this string text) => text;
            public static void Take(this Stock stock, int count) {}
        }
    """,
    "Shop/Cart.Saving.cs": "namespace Shop.Carts;\npartial class Cart { void Save() {} }",
    "Shop/Cart.cs": """
        using Shop.Text;
        using static Shop.Taxes.Tax;
        using Old = Legacy.Stock;

        namespace Shop.Carts;

        [Audited]
        public partial class Cart(Stock stock) {
            public Price? Price => null;
            void Add(Old old) { stock.Take(); old.Take(); Save(); Vat(); "a".Shout(); }
            void Close() { Result<List<int>>.Ok(); Find().Take(); }
        }
    """,
    "Tool/Tool.csproj": "<Project />",
    "Tool/Cart.cs": "namespace Shop.Carts;\npartial class Cart { void Save() {} Price price; }",
    "Shop.Tests/CartTests.cs": """
        namespace Checks {
            class CartTests {
                [Fact]
                public void Fills() { var stock = new global::Shop.Stock(); stock.Take(); }
            }
        }
    """,
}
KOTLIN = {
    "kt/Tariff.kt": """
        package parking.fees

        class Tariff { fun nightRate(hours: Int): Int { return hours } }
        object Limits { const val HOURS = 24 }
        private fun round() = 1
    """,
    "kt/Money.kt": "package parking.money\n\nfun Int.euros() = this",
    "kt/LongMoney.kt": "package parking.money\n\nfun Long.euros() = this",
    "kt/Ticket.java": "package parking.fees;\npublic class Ticket { Tariff tariff; }",
    "kt/Open.kt": "package parking\n\nclass Open",
    "kt/Gate.kt": """
        package parking

        import parking.fees.*
        import parking.fees.Ticket as Stub
        import parking.money.euros

        enum class State { Open, Shut; companion object { val first = listOf(Open) } }

        class Gate
            @Inject
            constructor(private val tariff: Tariff) {
            fun charge(hours: Int, stub: Stub) {
                val most = Limits.HOURS
                get("/") { round() }
                tariff.nightRate(hours.euros())
            }

            companion object {
                fun make() = Gate(Tariff())
            }
        }
    """,
    "kt/GateTest.kt": """
        package parking

        class GateTest {
            @Test
            fun `opens at night`() {
                Gate.make()
            }
        }
    """,
}
PHP = {
    "php/app/Stock.php": "<?php\nnamespace App\\Models;\nclass Stock { function take() {} }",
    "php/app/Exception.php": "<?php\nnamespace App;\nclass Exception {}",
    "php/app/Sold.php": "<?php\nnamespace App\\Exception;\nclass Sold {}",
    "php/app/Saves.php": "<?php\nnamespace App;\ntrait Saves { function save() {} }",
    "php/app/Tax.php": "<?php\nnamespace App\\Money;\nfunction vat() {}",
    "php/helpers.php": "<?php\ndefine('CURRENCY', 'EUR');\nfunction money() {}",
    "php/app/boot/start.php": "<?php\nrequire_once dirname(__DIR__, 2) . '/helpers.php';",
    "php/app/Cart.php": r"""
        <?php
        namespace App;

        use App\Models\{Stock as Shelf};
        use function App\Money\vat;

        class Cart {
            use Saves;
            function __construct(private ?Shelf $shelf) {}
            function add($other) {
                $this->shelf?->take();
                $this->save();
                money(vat(), CURRENCY);
                throw new \Exception(Exception\Sold::class);
            }
            function merge($other) { $other->take(); }
        }
    """,
    "php/two.php": r"""
        <?php
        namespace First { use App\Cart as Thing; function one(Thing $thing) {} }
        namespace Second { use App\Saves as Thing; function two(Thing $thing) {} }
    """,
}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("namespaces")
    mapped = Mapped(Store(folder / "home"), Repo(folder / "shop").write(CSHARP | KOTLIN | PHP))
    assert mapped.skipped == {}
    return mapped


def test_csharp_follows_namespaces_and_every_kind_of_using(mapped):
    named = ("anywhere/Price", "Stock", "Legacy/Stock", "ResultOfT", "Audited", "Tax", "Text")
    assert mapped.imports("Shop/Cart.cs") == {f"Shop/{one}.cs" for one in (*named, "Cart.Saving")}
    assert not mapped.lacks(
        "Shop/Cart.cs::Cart.Add depends-on Shop/Stock.cs::Stock.Take",
        "Shop/Cart.cs::Cart.Add depends-on Shop/Legacy/Stock.cs::Stock.Take",
        "Shop/Cart.cs::Cart.Add depends-on Shop/Tax.cs::Tax.Vat",
        "Shop/Cart.cs::Cart.Add depends-on Shop/Text.cs::Words.Shout",
        "Shop/Cart.cs::Cart.Close depends-on Shop/ResultOfT.cs::Result.Ok",
        "Shop/Cart.cs::Cart.Price depends-on Shop/anywhere/Price.cs::Price",
        "Shop.Tests/CartTests.cs::CartTests.Fills tests Shop/Stock.cs::Stock.Take",
    )


def test_a_partial_class_and_a_global_using_end_at_their_project(mapped):
    saves = [end for start, _, end in mapped.ends("depends-on") if end.endswith("Cart.Save")]
    assert saves == ["Shop/Cart.Saving.cs::Cart.Save"]
    assert mapped.imports("Tool/Cart.cs") == set()


@pytest.mark.parametrize(
    ("path", "items", "used"),
    [
        ("App/App.csproj", '<Using Include="Shop.Money" />', ["Price"]),
        ("App/App.csproj", "<Using\n\tInclude='System; Shop.Money'/>", ["Price"]),
        ("App/App.csproj", '<Using Static="true" Include="Shop.Money.Tax" />', ["Tax"]),
        ("App/App.csproj", '<Using Include="Shop.Money.Tax"><Alias>Due</Alias></Using>', ["Tax"]),
        ("App/App.csproj", '<Using Include="Shop.Money" /><Using Remove="Shop.Money" />', []),
        ("App/App.csproj", '<!-- <Using Include="Shop.Money" /> -->', []),
        ("App/App.csproj", "<Using", []),
        ("Directory.Build.props", '<Using Include="Shop.Money" />', ["Price"]),
        ("Lib/Lib.csproj", '<Using Include="Shop.Money" />', []),
    ],
)
def test_a_using_in_a_project_file_holds_in_that_project(store, repo, path, items, used):
    files = {
        "App/App.csproj": "<Project />",
        "App/Till.cs": "class Till { Price Sum(Due due) => Vat(); }",
        "Lib/Price.cs": "namespace Shop.Money;\nrecord Price;",
        "Lib/Tax.cs": "namespace Shop.Money;\nclass Tax { public static int Vat() => 1; }",
    }
    Mapped(store, repo.write(files | {path: "<Project />"}))

    mapped = Mapped(store, repo.write({path: f"<Project><ItemGroup>{items}</ItemGroup></Project>"}))

    assert mapped.imports("App/Till.cs") == {f"Lib/{name}.cs" for name in used}


def test_an_extension_that_a_method_may_hide_is_only_possible(mapped):
    assert not mapped.lacks("Shop/Cart.cs::Cart.Close possibly depends-on Shop/Text.cs::Words.Take")


def test_kotlin_follows_packages_whatever_their_folders_and_into_java(mapped):
    gate = "kt/Gate.kt"
    assert mapped.imports(gate) == {
        "kt/Tariff.kt",
        "kt/Ticket.java",
        "kt/Money.kt",
        "kt/LongMoney.kt",
    }
    assert mapped.imports("kt/Ticket.java") == {"kt/Tariff.kt"}
    assert {edge for edge in mapped.edges if edge.startswith(f"{gate}::Gate.charge ")} == {
        f"{gate}::Gate.charge depends-on kt/{end}"
        for end in (
            "Tariff.kt::Tariff.nightRate",
            "Tariff.kt::Limits",
            "Tariff.kt::Limits.HOURS",
            "Ticket.java::Ticket",
            "Money.kt::Int.euros",
        )
    }
    assert not mapped.lacks(
        f"kt/GateTest.kt::GateTest.opens at night tests {gate}::Gate.make",
    )


def test_kotlin_that_its_grammar_misreads_keeps_its_lines(mapped):
    assert mapped.symbols["kt/Gate.kt::Gate"].lines == (9, 21)
    assert mapped.symbols["kt/Gate.kt::Gate.charge"].lines == (12, 16)


def test_php_follows_use_traits_typed_properties_and_global_functions(mapped):
    cart = "php/app/Cart.php"
    named = ("app/Stock", "app/Sold", "app/Saves", "app/Tax", "helpers")
    assert mapped.imports(cart) == {f"php/{one}.php" for one in named}
    assert mapped.imports("php/app/boot/start.php") == {"php/helpers.php"}
    assert not mapped.lacks(
        f"{cart}::Cart.add depends-on php/app/Stock.php::Stock.take",
        f"{cart}::Cart.add depends-on php/app/Saves.php::Saves.save",
        f"{cart}::Cart.add depends-on php/app/Tax.php::vat",
        f"{cart}::Cart.add depends-on php/helpers.php::money",
        f"{cart}::Cart.add depends-on php/helpers.php::CURRENCY",
        f"{cart}::Cart.merge possibly depends-on php/app/Stock.php::Stock.take",
    )


def test_each_namespace_of_a_file_has_its_own_imports(mapped):
    ends = {(start, end) for start, _, end in mapped.ends("depends-on") if "two.php::" in start}
    assert ends == {
        ("php/two.php::one", "php/app/Cart.php::Cart"),
        ("php/two.php::two", "php/app/Saves.php::Saves"),
    }


def test_a_name_with_equally_near_definitions_may_mean_either(store, repo):
    clock = "package time\n\nclass Clock"
    repo.write(
        {"a/Clock.kt": clock, "b/Clock.kt": clock, "b/B.kt": "package time\nval b = Clock()"}
    )
    repo.write({"Main.kt": "package time\n\nval now = Clock()"})

    assert {edge for edge in Mapped(store, repo).edges if "::" in edge} == {
        "b/B.kt::b depends-on b/Clock.kt::Clock",
        "Main.kt::now possibly depends-on a/Clock.kt::Clock",
        "Main.kt::now possibly depends-on b/Clock.kt::Clock",
    }


@pytest.mark.parametrize(
    "edit",
    [
        {"Shop/Usings.cs": "global using Shop.Taxes;"},
        {"Shop/Result.cs": "namespace Shop.Carts;\nclass Stock { public void Take() {} }"},
        {"Shop/Result.cs": "global using Legacy;\nnamespace Shop;\nclass Result {}"},
        {"Shop/Stock.cs": "namespace Other { class Stock { public void Take() {} } }"},
        {"Shop/Tax.cs": "namespace Shop.Taxes;\nclass Tax { void A() {} static int Vat() => 1; }"},
        {"kt/Tariff.kt": KOTLIN["kt/Tariff.kt"].replace("private ", "")},
        {"php/app/Exception.php": "<?php\nnamespace App;\nfunction money() {}"},
    ],
)
def test_an_edit_gives_the_edges_that_a_fresh_index_would(store, repo, tmp_path, edit):
    before = Mapped(store, repo.write(CSHARP | KOTLIN | PHP))

    after = Mapped(store, repo.write(edit))

    assert after.edges == Mapped(Store(tmp_path / "fresh"), repo).edges
    assert after.version != before.version


def test_an_included_file_is_php_if_it_says_so(store, repo):
    repo.write({"menu.inc": "<?php\nfunction menu() {}", "table.inc": "1, 2, 3,"})

    mapped = Mapped(store, repo)

    assert set(mapped.symbols) == {"menu.inc::menu"}
    assert mapped.skipped == {"table.inc": "no grammar"}
