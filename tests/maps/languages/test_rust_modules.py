"""Where a module's file is, by the rules of "The path attribute" in the Rust reference."""

import pytest

from tests.maps.support import Mapped

CRATE = {"Cargo.toml": '[package]\nname = "shop"', "src/lib.rs": "mod a;"}
PLACED = '#[path = "other.rs"]\n/// Elsewhere.\npub mod inner;'
FOLDER = '#[path = "threads"]\nmod inline {\n%s\n}'


@pytest.mark.parametrize(
    ("declarer", "code", "meant"),
    [
        ("src/a/b.rs", PLACED, ["src/a/other.rs"]),
        ("src/a/mod.rs", PLACED, ["src/a/other.rs"]),
        ("src/a/b.rs", f"mod inline {{\n{PLACED}\n}}", ["src/a/b/inline/other.rs"]),
        ("src/a/mod.rs", f"mod inline {{\n{PLACED}\n}}", ["src/a/inline/other.rs"]),
        ("src/a/b.rs", FOLDER % PLACED, ["src/a/threads/other.rs"]),
        ("src/a/b.rs", FOLDER % "mod other;", ["src/a/threads/other.rs"]),
        ("src/a/b.rs", '#[path="../../up.rs"] mod inner;', ["up.rs"]),
        ("src/a/b.rs", '#[path = "missing.rs"] mod inner;', []),
        ("src/a/b.rs", '#[doc = "a"] mod inner;', ["src/a/b/inner.rs"]),
        (
            "src/a/b.rs",
            '#[cfg_attr(any(unix, wasi), path = "other.rs")]\nmod inner;',
            ["src/a/other.rs", "src/a/b/inner.rs"],
        ),
    ],
)
def test_a_path_is_relative_to_what_the_reference_says(store, repo, declarer, code, meant):
    folders = ("src/a", "src/a/b", "src/a/inline", "src/a/b/inline", "src/a/threads")
    decoys = [f"{folder}/{name}.rs" for folder in folders for name in ("other", "inner")]
    repo.write({**CRATE, **dict.fromkeys([*decoys, "up.rs"], "fn f() {}"), declarer: code})

    assert Mapped(store, repo).imports(declarer) == set(meant)


MOVED = {
    "Cargo.toml": '[package]\nname = "shop"',
    "src/lib.rs": "mod net;\nmod user;\npub fn top() {}",
    "src/net.rs": '#[path = "../platform/unix.rs"]\npub mod sys;\npub fn shared() {}',
    "platform/unix.rs": "pub mod poll;\npub fn open() {\n  super::shared();\n  crate::top();\n}",
    "platform/windows.rs": "pub fn open() {}",
    "platform/poll.rs": "pub fn wait() {\n  super::open();\n  crate::top();\n}",
    "src/user.rs": "use crate::net::sys::{open, poll::wait};\nfn go() {\n  open();\n  wait();\n}",
    "tests/borrow.rs": '#[path = "../src/user.rs"]\nmod user;',
}


def test_a_placed_module_keeps_its_place_among_the_others(store, repo):
    assert not Mapped(store, repo.write(MOVED)).lacks(
        "src/user.rs::go depends-on platform/unix.rs::open",
        "src/user.rs::go depends-on platform/poll.rs::wait",
        "platform/unix.rs::open depends-on src/net.rs::shared",
        "platform/unix.rs::open depends-on src/lib.rs::top",
        "platform/poll.rs::wait depends-on platform/unix.rs::open",
        "platform/poll.rs::wait depends-on src/lib.rs::top",
    )


def test_changing_a_path_changes_what_other_files_mean(store, repo):
    Mapped(store, repo.write(MOVED))

    repo.write({"src/net.rs": MOVED["src/net.rs"].replace("unix", "windows")})

    assert not Mapped(store, repo).lacks("src/user.rs::go depends-on platform/windows.rs::open")


def test_an_inline_module_does_not_hide_its_files_own_names(store, repo):
    code = """
        fn load() {}
        fn main() {
            load();
            cache::warm();
        }
        mod cache {
            pub fn warm() {
                load();
            }
            fn load() {}
        }
    """

    edges = Mapped(store, repo.write({"src/main.rs": code})).ends("depends-on")

    assert {(start[13:], *doubt, end[13:]) for start, doubt, end in edges} == {
        ("main", "load"),
        ("main", "warm"),
        ("warm", "cache.load"),
    }


def test_code_in_one_of_a_modules_alternatives_means_that_one(store, repo):
    choice = '#[cfg_attr(a, path = "a/mod.rs")]\n#[cfg_attr(b, path = "b/mod.rs")]\nmod backend;'
    backend = (
        "mod calls;\nfn go() { crate::backend::calls::open(); }\nuse crate::backend::calls::open;"
    )
    files = {"src/lib.rs": choice, "src/a/mod.rs": backend, "src/b/mod.rs": backend}
    repo.write(CRATE | files | dict.fromkeys(["src/a/calls.rs", "src/b/calls.rs"], "fn open() {}"))

    edges = Mapped(store, repo).ends("depends-on")

    assert {end for start, _, end in edges if start.startswith("src/b/")} == {
        "src/b/calls.rs",
        "src/b/calls.rs::open",
    }
