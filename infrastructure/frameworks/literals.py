"""Paths and hosts that are written out, in any language."""

import re
from collections.abc import Iterator

from domain.maps.clues import ANY_METHOD, Constant, Outside, Request
from domain.maps.endpoints import METHODS
from infrastructure.frameworks import Framework, Source
from infrastructure.languages import languages

_PATH = re.compile(r"""["'`](?:\$?\{[\w.]+\})?(?:/[^\s"'`]{0,200})["'`]""")
_CALLER = re.compile(
    rf"""(?: \b(?P<call>{"|".join(METHODS)}|(?:use|useLazy)?fetch)(?:<[\w\[\]]+>)?\(\s*(?:url=)?f?
           | (?:["']|Method)(?P<named>{"|".join(METHODS)})["']?,\s*f? )$""",
    re.IGNORECASE | re.VERBOSE,
)
_LATER_METHOD = re.compile(r"""[^()]{0,100}?method: *["'](\w+)""")
_VALUE = re.compile(r"""= ?["'](/[\w/.-]*|)["']""")
_CONSTANT = re.compile(r"(\w+) ?(?:: ?(?:&'static |&)?\w+ )?:?$")
_URL = re.compile(
    r"""["'`](?:https?|wss?|grpcs?)://(?:[^\s/@"'`]{1,200}@)?([a-z][\w.-]*\w)[/:"'`]"""
)
_NO_SYSTEM = re.compile(
    r"^(localhost|host|www\..+|docs?\..+|schemas?\..+)$"
    r"|^(github|gitlab|x|twitter|linkedin|facebook|instagram|youtube|stackoverflow)\.com$"
    r"|(^|\.)(example(\.\w+)?|test|invalid|localhost|org|github\.io)$"
)
"""Placeholders, and hosts that code links to or takes a namespace from without calling them."""
_LINK = re.compile(r"\b(href|src|link)\W*$")
_MANUAL = re.compile(r"^docs?(_src)?/|/docs?/(source/)?conf\.py$", re.IGNORECASE)
"""Code that builds or illustrates the documentation, whose hosts are links and examples."""


def requests(source: Source) -> Iterator[Request]:
    for line, path in source.search(_PATH):
        if caller := _CALLER.search(path.string[max(path.start() - 40, 0) : path.start()]):
            method = (caller["call"] or caller["named"]).upper()
            if method.endswith("FETCH"):
                later = _LATER_METHOD.match(path.string, path.end())
                method = later[1].upper() if later else ANY_METHOD
            yield Request(line, method, re.sub(r"(?<!\$)^\{", "${", path[0][1:-1]))


def constants(source: Source) -> Iterator[Constant]:
    for line, value in source.search(_VALUE):
        named = _CONSTANT.search(value.string[max(value.start() - 60, 0) : value.start()])
        if named and (value[1] or re.search("prefix|base", named[1].lower())):
            yield Constant(line, named[1], value[1])


def hosts(source: Source) -> Iterator[Outside]:
    for line, url in () if _MANUAL.search(source.path) else source.search(_URL):
        is_link = _LINK.search(url.string[max(url.start() - 12, 0) : url.start()])
        if not (_NO_SYSTEM.search(host := url[1].lower()) or is_link):
            yield Outside(line, host, is_host=True)


_ALL = [language.name for language in languages()]
FRAMEWORKS = (
    Framework(read=requests, languages=_ALL, signs=['"/', "'/", "`/", "}/"], reads_tests=True),
    Framework(constants, _ALL, signs=['"/', "'/", "prefix", "PREFIX", "base", "BASE"]),
    Framework(hosts, _ALL, signs=["://"]),
)
