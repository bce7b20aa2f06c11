"""One repository in every language, mapped once."""

import pytest

from tests.maps.support import Mapped
from tests.support import Repo, Store

PYTHON = {
    "py/src/shop/__init__.py": "from .cart import Cart as Basket",
    "py/src/shop/json.py": "",
    "py/src/shop/base.py": "class Base:\n    def save(self): ...",
    "py/src/shop/cart.py": """
        import json
        from . import base

        class Cart(base.Base):
            def add(self, item):
                item.reserve()
                self.save()

        class Item:
            def reserve(self): ...

        def refill(cart: Cart):
            cart.add(None)
    """,
    "py/tests/test_cart.py": "from shop import Basket\n\ndef test_adding():\n    Basket.add()",
}
SCRIPT = {
    "js/tsconfig.base.json": """{
        // Comments and trailing commas are allowed.
        "compilerOptions": {"paths": {"@/*": ["${configDir}/src/*"], "~lib/*": ["./lib/*"]},},
    }""",
    "js/lib/money.ts": "export function round() {}",
    "js/web/tsconfig.json": '{"extends": "../tsconfig.base.json"}',
    "js/web/src/price.ts": "export default function price() {}",
    "js/web/src/cart.tsx": """
        import cost from "@/price";
        import { round } from "~lib/money.js";
        import { Button } from "@shop/ui";
        export const Cart = () => <Button>{round(cost())}</Button>;
    """,
    "js/web/src/cart.test.ts": 'import { Cart } from "./cart";\nit("shows", () => { Cart() });',
    "js/ui/package.json": '{"name": "@shop/ui", "main": "dist/index.js"}',
    "js/ui/src/index.ts": 'export * from "./button";',
    "js/ui/src/button.jsx": "export function Button() {}",
    "js/old/jsconfig.json": '{"compilerOptions": {"baseUrl": "."}}',
    "js/old/tax.js": "function rate() {}\nmodule.exports = { rate };",
    "js/old/bill.js": 'const tax = require("tax");\nfunction bill() { tax.rate() }',
}
GO = {
    "go/go.mod": "module example.com/shop/v2",
    "go/store/store.go": "package store\n\ntype Store struct{}\n\nfunc Open() {}",
    "go/store/save.go": "package store\n\nfunc (s *Store) Save() { s.flush() }",
    "go/store/flush.go": "package store\n\nfunc (s Store) flush() {}",
    "go/store/save_test.go": "package store\n\nfunc TestOpen(t *testing.T) { Open() }",
    "go/main.go": """
        package main

        import (
            "fmt"
            db "example.com/shop/v2/store"
        )

        type Server struct{ store *db.Store }

        func (s *Server) Run() { fmt.Println(); s.store.Save() }
    """,
}
RUST = {
    "rs/Cargo.toml": '[workspace]\nmembers = ["core", "cli"]',
    "rs/core/Cargo.toml": '[package]\nname = "shop-core"',
    "rs/core/src/lib.rs": "mod cart;\nmod tax;\npub use cart::Cart;",
    "rs/core/src/tax/mod.rs": "pub fn rate() {}",
    "rs/core/src/cart.rs": """
        use crate::tax::{self, rate as levy};

        pub struct Cart;

        impl<T> Cart<T> {
            pub fn new() -> Self { levy(); Self::check() }
            fn check() { super::tax::rate() }
        }

        #[cfg(test)]
        mod tests {
            use super::*;

            #[test]
            fn starts_empty() { Cart::new(); }
        }
    """,
    "rs/cli/Cargo.toml": '[package]\nname = "cli"',
    "rs/cli/src/main.rs": "use shop_core::Cart;\nfn main() { Cart::new(); }",
}
JAVA = "jvm/src/main/java/com/example"
JVM = {
    f"{JAVA}/tax/Rates.java": """
        package com.example.tax;
        public class Rates { public static int vat() { return 1; } }
    """,
    f"{JAVA}/tax/Unused.java": "package com.example.tax;\npublic class Unused {}",
    f"{JAVA}/tax/Duty.java": "package com.example.tax;\npublic class Duty {}",
    f"{JAVA}/Base.java": "package com.example;\nclass Base { void save() {} }",
    f"{JAVA}/Stock.java": "package com.example;\nclass Stock { void take() {} }",
    f"{JAVA}/Cart.java": """
        package com.example;

        import static com.example.tax.Rates.vat;
        import com.example.tax.Unused;

        public class Cart extends Base {
            private Stock stock;
            static class Base {}
            Cart(com.example.tax.Duty duty) {}
            void add() { stock.take(); vat(); save(); }
        }
    """,
    "jvm/src/test/java/com/example/CartTest.java": """
        package com.example;
        class CartTest {
            @Test
            void adds() { var stock = 1; Cart cart = new Cart(); cart.add(); }
        }
    """,
}
RUBY = {
    "rb/cart.rb": 'require_relative "stock"\nclass Cart\n  def add(s)\n    s.take(1)\n  end\nend',
    "rb/stock.rb": "module Shop\n  class Stock\n    def take(n); end\n  end\nend",
}


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("languages")
    repo = Repo(folder / "shop").write(PYTHON | SCRIPT | GO | RUST | JVM | RUBY)
    mapped = Mapped(Store(folder / "home"), repo)
    assert mapped.skipped == {}
    return mapped


def test_python_follows_relative_imports_src_layouts_and_reexports(mapped):
    cart = "py/src/shop/cart.py"
    assert mapped.imports(cart) == {"py/src/shop/base.py"}
    assert mapped.edges[f"{cart}::Cart.add depends-on py/src/shop/base.py::Base.save"] == 7
    assert not mapped.lacks(
        f"{cart}::Cart.add possibly depends-on {cart}::Item.reserve",
        f"{cart}::refill depends-on {cart}::Cart.add",
        f"py/tests/test_cart.py::test_adding tests {cart}::Cart.add",
    )


def test_typescript_follows_extended_paths_and_workspaces_to_their_source(mapped):
    cart = "js/web/src/cart.tsx"
    assert mapped.imports(cart) == {"js/web/src/price.ts", "js/lib/money.ts", "js/ui/src/index.ts"}
    assert not mapped.lacks(
        f"{cart}::Cart depends-on js/web/src/price.ts::price",
        f"{cart}::Cart depends-on js/ui/src/button.jsx::Button",
        f"js/web/src/cart.test.ts::shows tests {cart}::Cart",
        "js/old/bill.js::bill depends-on js/old/tax.js::rate",
    )


def test_go_follows_modules_packages_and_receivers(mapped):
    assert mapped.imports("go/main.go") == {"go/store/store.go", "go/store/save.go"}
    assert not mapped.lacks(
        "go/main.go::Server.Run depends-on go/store/save.go::Store.Save",
        "go/store/save.go::Store.Save depends-on go/store/flush.go::Store.flush",
        "go/store/save_test.go::TestOpen tests go/store/store.go::Open",
    )


def test_rust_follows_workspaces_mod_and_use(mapped):
    cart, tax = "rs/core/src/cart.rs", "rs/core/src/tax/mod.rs"
    assert mapped.imports("rs/core/src/lib.rs") == {cart, tax}
    assert not mapped.lacks(
        f"rs/cli/src/main.rs::main depends-on {cart}::Cart.new",
        f"{cart}::Cart.new depends-on {tax}::rate",
        f"{cart}::Cart.new depends-on {cart}::Cart.check",
        f"{cart}::Cart.check depends-on {tax}::rate",
        f"{cart}::starts_empty tests {cart}::Cart.new",
    )


def test_java_follows_packages_fields_and_ancestors(mapped):
    cart, test = f"{JAVA}/Cart.java", "jvm/src/test/java/com/example/CartTest.java::CartTest.adds"
    assert mapped.imports(cart) == {
        f"{JAVA}/{name}.java" for name in ("Base", "Stock", "tax/Rates", "tax/Duty")
    }
    assert mapped.symbols[test].kind == "test"
    assert not mapped.lacks(
        f"{cart}::Cart.add depends-on {JAVA}/Stock.java::Stock.take",
        f"{cart}::Cart.add depends-on {JAVA}/tax/Rates.java::Rates.vat",
        f"{cart}::Cart.add depends-on {JAVA}/Base.java::Base.save",
        f"{test} tests {cart}::Cart.add",
    )


def test_ruby_gets_symbols_and_possible_edges(mapped):
    assert not mapped.lacks(
        "rb/cart.rb depends-on rb/stock.rb",
        "rb/cart.rb::Cart.add possibly depends-on rb/stock.rb::Shop.Stock.take",
    )


def test_no_edge_is_guessed_from_one_language_to_another(mapped):
    ends = [edge.split() for edge in mapped.edges if " possibly depends-on " in edge]
    assert {end[0].split("/")[0] == end[-1].split("/")[0] for end in ends} == {True}


def test_a_renamed_crate_and_a_table_of_tests_are_read(store, repo):
    files = {
        "core/Cargo.toml": '[package]\nname = "shop-core"',
        "core/src/lib.rs": "pub fn total() {}",
        "cli/Cargo.toml": '[package]\nname = "cli"\n[dependencies]\nbase = {package = "shop-core"}',
        "cli/src/main.rs": "fn main() { base::total(); }",
        "a.test.js": 'it.each([1, 2])("adds", (n) => { add(n); });',
    }
    found = Mapped(store, repo.write(files))

    assert not found.lacks("cli/src/main.rs::main depends-on core/src/lib.rs::total")
    assert found.symbols["a.test.js::adds"].kind == "test"
