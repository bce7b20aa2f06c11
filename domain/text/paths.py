"""What a file is for, as far as its path tells."""

import posixpath
import re
from enum import IntEnum
from hashlib import blake2b

from domain.patterns import lazy


class Purpose(IntEnum):
    SOURCE = 0
    TEST = 1
    PROSE = 2
    SAMPLE = 3
    """Examples, benchmarks, build output and other people's code."""
    DATA = 4
    """Translations, snapshots, pictures and tables: many words, seldom the place to work."""
    OTHER = 5
    """Configuration, templates and styles."""
    KNOWLEDGE = 6
    """Not in a repository at all: a source, or a node that was added."""


_CODE = lazy(
    r"\.(pyi?|pyx|[cm]?[jt]sx?|vue|svelte|astro|ipynb|go|rs|java|kts?|scala|swift|c|cc|cpp|cxx"
    r"|h|hh|hpp|hxx|cs|rb|php|exs?|erl|hs|ml|lua|dart|zig|sh|bash|zsh|sql"
    r"|r|jl|p[lm]|mm?|groovy|clj[sc]?|fs[ix]?|vb|bas|pas|f|f77|f9[05]|for|f0[38]|cob|cbl|ad[abs]|nim"
    r"|cr|elm|purs|lhs|mli|hrl|gleam|lisp|el|rkt|tcl|ps1|psm1|bat|cmd|fish|awk|vim|cuh?|sol|s?v|vhdl?"
    r"|asm|s|gd|hx|coffee|odin|mojo|raku|sas|apex|abap|glsl|hlsl|wgsl|[ch]\+\+|inl|[it]pp|sc|sbt|ksh|bats"
    r"|rake|phtml|cppm|ixx|ino|csx|inc|module)$"
)
_PROSE = lazy(
    r"\.(md|mdx|markdown|rst|adoc)$|(^|/)(?!requirements|constraints|cmakelists)[^/]*\.txt$"
    r"|(^|/)(readme|changelog|changes|licen[cs]e|authors|install)$"
)
_DATA = lazy(r"\.(pot?|snap|svg|csv|tsv|jsonl|geojson|xlf|xliff|log)$")
_TEST = lazy(
    r"(^|/)(tests|__tests__|__mocks__|specs?|e2e|testdata|fixtures)/|^(test|testing)/|(^|/)src/test/"
    r"|(^|/)(test_[^/]*|tests|conftest)\.py$|[._-](test|spec|test-d)\.(?!ex$)\w+$|\.tests?/"
    r"|(^|/)(tst|test)[_-][^/]*\.(c|cc|cpp|cxx|lua)$|[_-](unittests?|tests)\.(c|cc|cpp|cxx)$"
    r"|/(test|integration_test|test_driver)/.*\.(dart|exs|scala|lua|sh)$|\.bats$"
    r"|^(integration_test|test_driver)/|/test/support/"
)
_CAPITALISED_TEST = lazy(
    r"(^|/)src/(\w+Test|test[A-Z]\w*)/|Tests/.*\.(cs|swift)$|Tests\.(cs|swift)$|[a-z\d]Test\.php$"
)
"""Only the capital tells `commonTest` from `latest`."""
_SAMPLE = lazy(
    r"(^|/)(docs?|examples?|samples?|demos?|bench|benches|benchmarks?|tutorials?|galler(y|ies)"
    r"|_?vendor(ed)?|third[_-]?party|externals?|node_modules|dist)/"
)
_OWN_BENCHMARKS = lazy(r"^((?:include|src/[^/]+)/)benchmark/")
"""A library for benchmarking keeps its source in a folder of that name."""
_JVM_PACKAGE = lazy(r"(src/\w+/(?:java|kotlin|scala)/).*/")
"""`com/example` is a name, and says nothing of what a file is for."""
_INDEX_FILE = lazy(r"/(__init__|index|mod)$")
_RULES = (
    (_DATA, Purpose.DATA),
    (_TEST, Purpose.TEST),
    (_PROSE, Purpose.PROSE),
    (_SAMPLE, Purpose.SAMPLE),
    (_CODE, Purpose.SOURCE),
)


def purpose_of(path: str, *, is_script: bool = False) -> Purpose:
    """`is_script` says that a `#!` line makes it code, whatever its name."""
    lowered = _OWN_BENCHMARKS.sub(r"\1", _JVM_PACKAGE.sub(r"\1", path.lower()))
    if is_script and not _CODE.search(lowered):
        lowered += ".sh"
    purpose = next((purpose for rule, purpose in _RULES if rule.search(lowered)), Purpose.OTHER)
    if purpose != Purpose.DATA and _CAPITALISED_TEST.search(path):
        purpose = Purpose.TEST
    if purpose in (Purpose.TEST, Purpose.SAMPLE) and not _CODE.search(lowered):
        return Purpose.DATA
    return purpose


def is_code(path: str) -> bool:
    """Whether its extension is that of a programming language, with a grammar here or not."""
    return bool(_CODE.search(path.lower()))


def is_prose(path: str) -> bool:
    return bool(_PROSE.search(path.lower()))


def may_be_script(path: str) -> bool:
    """Whether its name leaves it to a `#!` line to say what it is."""
    return stem_of(path) == path or path.endswith((".cgi", ".fcgi", ".wsgi", ".command", ".in"))


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def stem_of(path: str) -> str:
    """The path without the last extension of its file name."""
    return re.sub(r"(?<=[^/])\.\w+$", "", path)


def module_of(path: str) -> str:
    """The path without its extension or, for a folder's own file, that folder."""
    return _INDEX_FILE.sub("", stem_of(path))


def ancestors_of(path: str) -> list[str]:
    """The folders that hold a path, nearest first. The last is the root, written as ''."""
    folders = []
    while path:
        path = folder_of(path)
        folders.append(path)
    return folders


def joined(folder: str, path: str) -> str:
    """A normal path from the root, which is itself written as ''."""
    normal = posixpath.normpath(posixpath.join(folder, path))
    return "" if normal == "." else normal


def normal(path: str) -> str:
    """`./auth/` and `\\auth` are both `auth`."""
    return joined("", path.replace("\\", "/").lstrip("/"))


def path_mark(path: str) -> str:
    """Stands for a path where no name may be kept, since an erasure could not reach it there."""
    return blake2b(path.encode(errors="backslashreplace"), digest_size=6).hexdigest()
