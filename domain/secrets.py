"""Keeping credentials out of the store: files that are secrets, and secrets within text."""

import re
from collections.abc import Callable
from typing import NamedTuple

MASK = "[masked]"

_SECRET_FILE = re.compile(
    r"""(^|/)(
        \.env(rc)? | \.env[._-][^/]* | [^/]+\.env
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
    hints: tuple[str, ...]
    """The pattern is tried only on text that holds one of these, which is far quicker."""
    pattern: re.Pattern[str]
    """Its group `secret` is what gets masked."""
    confirm: Callable[[str], bool] = bool


def _looks_made_up(value: str) -> bool:
    """Whether a value looks like a credential, and not like a word, a name or a placeholder."""
    if re.search(r"^[$%<{\[/.]|[$#]\{|\{\{|%\(|://|\(.*\)", value):
        return False
    has_digit, has_letter = re.search(r"\d", value), re.search(r"[A-Za-z]", value)
    if has_digit and has_letter:
        return True
    case_changes = len(re.findall(r"[a-z][A-Z]", value))
    return bool(has_letter and re.search(r"[!@#$%&*+]", value)) or case_changes * 5 > len(value)


def _is_literal(value: str) -> bool:
    return value[0] not in "$%<{[*"


_NAMES = ("passw", "pwd", "passphrase", "secret", "token", "key", "credential")
_NAME = (
    r"(?i:passw(?:or)?d|pwd|passphrase|secret|token|credentials?"
    r"|(?:api|access|private|secret|auth|signing|encryption|account|license)[_-]?key)"
    r"(?:_[A-Z_]{1,20})?"
)
_ISSUED = r"""
    (?:AKIA|ASIA)[A-Z0-9]{16} | gh[pousr]_\w{30,} | github_pat_\w{30,} | glpat-[\w-]{20,}
  | xox[abeprs]-[\w-]{10,} | [sr]k_(?:live|test)_\w{16,} | whsec_\w{24,} | AIza[\w-]{35}
  | sk-(?=[\w-]{0,60}\d)[\w-]{20,} | npm_[A-Za-z0-9]{36} | pypi-AgE[\w-]{40,} | hf_[A-Za-z0-9]{30,}
  | SG\.[\w-]{20,}\.[\w-]{20,} | eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,} | satchel_[A-Za-z0-9]{40,}
"""
_RULES = (
    _Rule(
        ("private key",),
        re.compile(
            r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----"
            r"(?P<secret>(?:[^-]|-(?!----)){40,16000}(?=-----END)|[\sA-Za-z0-9+/=\\]{40,})"
        ),
        lambda body: bool(re.search(r"[A-Za-z0-9+/]{24}", body)),
    ),
    _Rule(
        (
            *("akia", "asia", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"),
            *("xox", "k_live_", "k_test_", "whsec_", "aiza", "sk-", "npm_", "pypi-", "hf_"),
            *("sg.", "eyj", "satchel_"),
        ),
        re.compile(rf"(?<![\w-])(?P<secret>{_ISSUED})", re.VERBOSE | re.ASCII),
    ),
    _Rule(
        ("://",), re.compile(r"://[^\s/:@\"']{0,100}:(?P<secret>[^\s/\"']{1,200})@"), _is_literal
    ),
    _Rule(("hooks.slack",), re.compile(r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})")),
    _Rule(
        ("bearer ", "basic "),
        re.compile(r"(?:Bearer|Basic) (?P<secret>[\w.~+/=-]{16,})"),
        _looks_made_up,
    ),
    _Rule(
        _NAMES,
        re.compile(
            _NAME + r"""["']?\]?(?:: ?\w{1,20})?[ \t]{0,20}(?::=|=>|[:=])[ \t]{0,20}[bru]?"""
            r"""(?P<quote>["'`])(?P<secret>[^\s"'`]{6,2000})(?P=quote)"""
        ),
        _looks_made_up,
    ),
    # Unquoted, as in YAML, INI and shell. Code has the same shape, so a name is never masked.
    _Rule(
        _NAMES,
        re.compile(
            _NAME + r"(?:=|: {1,20}| = )(?P<secret>[^\s\"'`,;&()\[\]{}<>]{6,2000})(?=[\s;&\"']|\Z)"
        ),
        lambda value: (
            _looks_made_up(value)
            and not re.fullmatch(r"[A-Za-z_.]+\d?[a-z_.]*|[A-Z][a-z]+\d+[A-Z][a-z]+", value)
        ),
    ),
)


def mask(text: str) -> str:
    """The text with every credential replaced. Each line keeps its number."""
    lowered = text.lower()
    for rule in _RULES:
        if any(hint in lowered for hint in rule.hints):
            text = _apply(rule, text)
    return text


def _apply(rule: _Rule, text: str) -> str:
    def replace(match: re.Match[str]) -> str:
        secret = match["secret"]
        if not rule.confirm(secret):
            return match[0]
        before = text[match.start() : match.start("secret")]
        after = text[match.end("secret") : match.end()]
        return before + MASK + "\n" * secret.count("\n") + after

    return rule.pattern.sub(replace, text)
