"""Keeping credentials out of the store: files that are secrets, and secrets within text."""

import re

from domain.patterns import lazy
from domain.text.credentials.issued import issued_keys
from domain.text.credentials.named import named_secrets
from domain.text.credentials.places import placed_secrets
from domain.text.credentials.source import Source
from domain.text.credentials.values import Span

MASK = "[masked]"

_SECRET_FILE = lazy(
    r"""(^|/)(
        \.env(rc)? | \.env[._-][^/]* | [^/]+\.env(\.(local|prod\w*|dev\w*|stag\w*))?
      | id_(rsa|dsa|ecdsa|ed25519)(_sk)? | [^/]+\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx)
      | [._]netrc | \.pgpass | \.pypirc | \.htpasswd | \.git-credentials | \.aws/credentials
      | [^/]+\.tfstate(\.backup)?
    )$""",
    re.VERBOSE | re.IGNORECASE,
)
_TEMPLATE = lazy(r"[._-](example|sample|template|dist)(\.env)?$", re.IGNORECASE)


def is_secret_file(path: str) -> bool:
    return bool(_SECRET_FILE.search(path)) and not _TEMPLATE.search(path)


def has_issued_key(text: str) -> bool:
    """Whether the text holds an issuer-marked key or a private key. Masked text has none."""
    return any(issued_keys(text))


def mask(text: str, path: str = "") -> str:
    """The text with every credential replaced. Each line keeps its number.

    The path, if the text is a file's, tells whether an unquoted value is code or a setting.
    """
    # Replacing one credential can change how its neighbour reads, so look until none is left.
    while spans := _secrets(Source(text, path)):
        text = _replaced(text, spans)
    return text


def _secrets(source: Source) -> list[Span]:
    found = [*issued_keys(source.text), *placed_secrets(source), *named_secrets(source)]
    return sorted(found, key=lambda span: (span[0], -span[1]))


def _replaced(text: str, spans: list[Span]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        if end > done:
            pieces += [
                text[done:start],
                MASK * (start >= done),
                "\n" * text.count("\n", max(start, done), end),
            ]
            done = end
    return "".join([*pieces, text[done:]])
