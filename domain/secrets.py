"""Keeping credentials out of the store: files that are secrets, and secrets within text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

MASK = "[masked]"

_SECRET_FILE = re.compile(
    r"""(^|/)(
        \.env(rc)? | \.env[._-][^/]* | [^/]+\.env(\.(local|prod\w*|dev\w*|stag\w*))?
      | id_(rsa|dsa|ecdsa|ed25519)(_sk)? | [^/]+\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)
      | [._]netrc | \.pgpass | \.pypirc | \.htpasswd | \.git-credentials | \.aws/credentials
      | [^/]+\.tfstate(\.backup)?
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
_TEMPLATE = re.compile(r"[._-](example|sample|template|dist)(\.env)?$", re.IGNORECASE)


def is_secret_file(path: str) -> bool:
    return bool(_SECRET_FILE.search(path)) and not _TEMPLATE.search(path)


class _Rule(NamedTuple):
    starts: tuple[str, ...]
    """The pattern is tried only where one of these stands, in any case. That is far quicker."""
    pattern: re.Pattern[str]
    """Its group `secret` is what gets masked."""
    confirm: Callable[[str], bool] = bool


def _looks_made_up(value: str) -> bool:
    """Whether a value looks like a credential, and not like a word, a name or a placeholder."""
    if re.search(r"^[$%<{\[/.]|[$#]\{|\{\{|%\(|://|^[\w.]*\(.*\)$", value):
        return False
    has_digit, has_letter = re.search(r"\d", value), re.search(r"[A-Za-z]", value)
    if has_digit and has_letter:
        return True
    case_changes = len(re.findall(r"[a-z][A-Z]", value))
    return bool(has_letter and re.search(r"[!@#$%&*+]", value)) or case_changes * 5 > len(value)


def _is_no_name(value: str) -> bool:
    """Unquoted, a value has the same shape as code, so what could be a name is never masked."""
    return _looks_made_up(value) and not _CODE.fullmatch(value)


def _is_random(value: str) -> bool:
    """For where a setting's name leaves open whether it is a secret."""
    return bool(re.search(r"\d", value)) and len(re.findall(r"[a-z][A-Z\d]", value)) >= 3


def _is_literal(value: str) -> bool:
    return value[0] not in "$%<{[*"


_NAME_STARTS = ("passw", "passphrase", "_pass", "pwd", "secret", "token", "credential", "key")
_KINDS_OF_KEY = ("api", "access", "private", "secret", "auth", "signing", "encryption", "account")
_NAME = r"(?i:passw(?:or)?d|_pass|pwd|passphrase|secret|token|credentials?|(?:{})key){}".format(
    "|".join(f"(?<={kind})|(?<={kind}[_-])" for kind in _KINDS_OF_KEY),
    "(?:_(?:[A-Z_\\d]{1,20}|base|prod|dev))?",
)
_ISSUED = {
    "AKIA": r"[A-Z0-9]{16}",
    "ASIA": r"[A-Z0-9]{16}",
    "AIza": r"[\w-]{35}",
    "django-insecure-": r"[^\s\"']{40,}",
    "eyJ": r"[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}",
    "gh": r"[pousr]_[A-Za-z0-9]{30,}",
    "github_pat_": r"\w{30,}",
    "glpat-": r"[\w-]{20,}",
    "hf_": r"[A-Za-z0-9]{30,}",
    "npm_": r"[A-Za-z0-9]{36}",
    "pypi-AgE": r"[\w-]{40,}",
    "rk_": r"(?:live|test)_[A-Za-z0-9]{16,}",
    "satchel_": r"[A-Za-z0-9]{40,}",
    "SG.": r"[\w-]{20,}\.[\w-]{20,}",
    "sk-": r"(?=[\w-]{0,60}\d)(?=[\w-]{0,99}?(?![a-z]{16})[^\W_]{16})[\w-]{20,}",
    "sk_": r"(?:live|test)_[A-Za-z0-9]{16,}",
    "whsec_": r"\w{24,}",
    "xox": r"[abeprs]-\d[\w-]{10,}",
}
"""Keys that their issuers mark with a prefix."""

_WORD_START = r"(?:(?<![\w-])|(?<=\\[nrt]))"
_BARE = r"(?P<secret>[^\s\"'`,;&()\[\]{}<>\\]{6,2000}+)(?=[\s;&\"'`,)}<\\]|\Z)"
_CODE = re.compile(r"[-+*&!~]?[A-Za-z_.]++\d{0,2}+(?:[A-Z][a-z]{2,})*+[a-z_.]*!?")

_ISSUED_RULES = (
    _Rule(
        ("-----begin",),
        re.compile(
            r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
            r"(?P<secret>(?:[^-]|-(?!----)){40,16000}(?=-----END)|[\sA-Za-z0-9+/=\\]{40,})"
        ),
        lambda body: bool(re.search(r"[A-Za-z0-9+/]{24}", body)),
    ),
    *(
        _Rule(
            (start.lower(),),
            re.compile(rf"{_WORD_START}(?P<secret>{re.escape(start)}{rest}[\w-]*)", re.A),
        )
        for start, rest in _ISSUED.items()
    ),
)
_RULES = (
    *_ISSUED_RULES,
    _Rule(
        ("://",), re.compile(r"://[^\s/:@\"']{0,100}:(?P<secret>[^\s/\"']{1,200})@"), _is_literal
    ),
    _Rule(("hooks.slack",), re.compile(r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})")),
    _Rule(
        ("bearer ", "basic "),
        re.compile(r"(?:Bearer|Basic) (?P<secret>[\w.~+/=-]{16,}+)(?!\()"),
        _looks_made_up,
    ),
    _Rule(("token ",), re.compile(r"\bToken (?P<secret>[\w.~+/=-]{16,}+)(?!\()"), _is_no_name),
    _Rule(
        ("password(", "identified by ", "pass:", "pass ="),
        re.compile(
            r"(?:Password\(|(?i:identified by) |(?:\bp|(?<=[a-z])P)ass(?:: ?| = ))"
            r"""["'](?P<secret>[^\s"']{6,2000})["']"""
        ),
        _looks_made_up,
    ),
    # A name and a quoted value: an assignment, a pair of arguments, or SQL.
    _Rule(
        _NAME_STARTS,
        re.compile(
            _NAME + r"""(?:\\?["'])?\]?(?:(?:: ?\w{1,20})?[ \t]{0,40}(?::=|=>|[:=])"""
            r"""(?:[ \t]{0,40}|[ \t]?\(?\n[ \t]{1,40})|(?<=[A-Z]["']), ?|(?<=PASSWORD) )[bru]?"""
            r"""(?P<quote>\\?["'`])(?P<secret>[^\s"'`]{6,2000}?)(?P=quote)"""
        ),
        _looks_made_up,
    ),
    # Unquoted, as in YAML, INI and shell; XML; a name and a value that are each a field; a flag.
    _Rule(
        _NAME_STARTS,
        re.compile(
            r"(?:(?<=-)(?P<flag>)|(?<=_)(?=[A-Z])(?P<variable>))?"
            + _NAME
            + r"""(?:=|:-|:\*{0,2} {1,40}| {1,40}= {1,40}|>(?=[^\s<]{6,200}</)"""
            r"""|["']?\s{1,40}value(?:=|: )["']?|(?(flag) |(?(variable) |(?!))))""" + _BARE
        ),
        _is_no_name,
    ),
    _Rule(
        (" -u ", " --user "), re.compile(r" --?u(?:ser)? [\"']?[\w.@-]{1,99}:" + _BARE), _is_no_name
    ),
    _Rule(
        ("_key", "_auth", '"auth"', "-key-data"),
        re.compile(
            r"""(?:_KEY|_auth|"auth"|-key-data) ?[:=] ?["']?"""
            r"(?P<secret>[A-Za-z0-9+/]{20,8000}+=*)(?![\w.(])"
        ),
        _is_random,
    ),
)
_RULES_BY_START = {
    start.encode(): [one for one in _RULES if start in one.starts]
    for rule in _RULES
    for start in rule.starts
}
_ISSUED_BY_START = {rule.starts[0].encode(): [rule] for rule in _ISSUED_RULES}


def mask(text: str) -> str:
    """The text with every credential replaced. Each line keeps its number."""
    pieces, done = [], 0
    for start, end in sorted(_secrets(text, _RULES_BY_START), key=lambda span: (span[0], -span[1])):
        if end > done:
            pieces += [
                text[done:start],
                MASK * (start >= done),
                "\n" * text.count("\n", max(start, done), end),
            ]
            done = end
    return "".join([*pieces, text[done:]])


def has_issued_key(text: str) -> bool:
    """Whether the text holds an issuer-marked key or a private key. Masked text has none."""
    return any(_secrets(text, _ISSUED_BY_START))


def _secrets(text: str, by_start: dict[bytes, list[_Rule]]) -> Iterator[tuple[int, int]]:
    lowered = text.encode("ascii", "replace").lower()  # still one byte for each character
    for start, rules in by_start.items():
        first = lowered.find(start)
        for rule in rules if first >= 0 else ():
            at = first
            while at >= 0:
                match = rule.pattern.match(text, at)
                if match and rule.confirm(match["secret"]):
                    yield match.span("secret")
                at = lowered.find(start, match.end() if match else at + 1)
