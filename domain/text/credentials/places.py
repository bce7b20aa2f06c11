"""Credentials that are known by where they stand: in an address, a header, a command or a call."""

import re
from collections.abc import Iterator

from domain.patterns import lazy
from domain.text.credentials.source import Source
from domain.text.credentials.values import Accept, Span, is_credential, is_random, is_something_else

_Place = tuple[re.Pattern[str], Accept]
"""The pattern's group `secret` is the value."""

_ARGUMENT = r"""(["'])?(?P<secret>(?(1)[^"'\n]{1,200}+|[^\s"'`;|&)\\-][^\s"'`;|)\\]{0,200}+))"""
_QUOTED = r"""(["'])(?P<secret>[^\s"'][^"'\n]{3,200}+)\1"""
_AFTER_USER = rf"""\(["'][^"'\n]{{1,99}}+["'], ?{_QUOTED}\)"""
_IN_HEADER = r"(?P<secret>[\w.~+/=-]{16,}+)(?!\()"
_ENCODED = r""" ?[:=] ?["']?(?P<secret>[A-Za-z\d+/]{20,}+=*+)(?![\w.(])"""
_NO_PORTS = r"(?![\d.]++:\d)"


def _place(pattern: str, accept: Accept) -> _Place:
    return lazy(pattern), accept


def _option(command: str, option: str) -> _Place:
    """The value of an option, later in the same command. The command may be a list of strings."""
    return _place(
        rf"{command}(?:(?<![\w/.-]{command})|(?<=bin/{command}))[a-z_-]{{0,12}}+(?=[ \"'])"
        rf"(?:\\\r?\n|(?!{command} )[^\n|;&]){{0,300}}?[ \t\"']{option}{_ARGUMENT}",
        Accept.LITERAL,
    )


_PLACES_BY_HINT = {
    "-p": (
        _option("mysql", f"-p{_NO_PORTS}"),
        _option("mariadb", f"-p{_NO_PORTS}"),
        _option("mongo", rf"-p {_NO_PORTS}(?!\d{{1,5}}\b)"),
        _option("sshpass", "(?<=sshpass )-p ?"),
        _option("docker login", "-p "),
    ),
    "redis-cli": (_option("redis-cli", "-a "),),
    "curl": (_option("curl", r"""(?:-u|--user) ["']?[\w.@${}-]{1,99}+:"""),),
    "hooks.slack": (_place(r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})", Accept.MIXED),),
    "bearer ": (_place(f"Bearer {_IN_HEADER}", Accept.MIXED),),
    "basic ": (_place(f"Basic {_IN_HEADER}", Accept.MIXED),),
    "token ": (_place(rf"Token(?<!\wToken) {_IN_HEADER}", Accept.RANDOM),),
    "identified ": (
        _place(rf"IDENTIFIED (?:WITH \w++ )?BY {_QUOTED}", Accept.LITERAL),
        _place(rf"identified (?:with \w++ )?by {_QUOTED}", Accept.MIXED),
    ),
    "password(": (
        _place(rf"set(?:P|_p)assword\({_QUOTED}\)", Accept.LITERAL),
        _place(rf"Password\({_QUOTED}\)", Accept.MIXED),
    ),
    "auth": (
        _place(f"uth(?:(?<=auth) ?= ?|(?<=BasicAuth)){_AFTER_USER}", Accept.LITERAL),
        _place(f'auth(?:(?<=_auth)|(?<="auth)"){_ENCODED}', Accept.RANDOM),
    ),
    "_key": (_place(f"KEY(?<=_KEY)(?<!PUBLIC_KEY){_ENCODED}", Accept.RANDOM),),
    "-key-data": (_place(f"-key-data{_ENCODED}", Accept.RANDOM),),
}
"""Text that lacks a hint, in any case, is not searched for its places."""

_URL = lazy(
    r"""://(?P<user>[^\s/:"'\[]{0,100}+):
    (?P<secret>[^\s"'`<>@]{1,200}+(?:@[^\s"'`<>@/,]{0,100}+(?=@)){0,5})
    @(?!sha\d+:)(?=[\w\[$%{<])""",
    re.VERBOSE,
)
_PORT = lazy(r"(?:\d{0,5}|port|PORT)[/?#,]")
_DATABASE = lazy(r"(?:postgres|mysql|mariadb|mongodb|redis|amqp)[\w+]*$")


def placed_secrets(source: Source) -> Iterator[Span]:
    for hint in filter(source.lowered.__contains__, _PLACES_BY_HINT):
        for pattern, accept in _PLACES_BY_HINT[hint]:
            for found in pattern.finditer(source.text):
                if is_credential(found["secret"], accept):
                    yield found.span("secret")
    if "@" in source.text:
        yield from (url.span("secret") for url in _URL.finditer(source.text) if _has_password(url))


def _has_password(url: re.Match[str]) -> bool:
    value = url["secret"]
    if is_something_else(value) or value.lower() in ("password", "pass") or "://" in value:
        return False
    if value.startswith("$") and "/" in value:
        return False  # a port in a variable, and a path
    if _PORT.match(value) or ("@" in url["user"] and "/" in value):
        # This reads as a host and a path too, but the path of a database has no `@` in it.
        scheme = url.string[max(url.start() - 30, 0) : url.start()]
        is_path = "?" in value or value.endswith("/")
        return not is_path and bool(_DATABASE.search(scheme) or is_random(value))
    return True
