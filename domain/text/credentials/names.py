"""What the name of a setting says about its value."""

import re

from domain.patterns import lazy
from domain.text.credentials.values import Accept

_KINDS_OF_KEY = ("api", "access", "private", "secret", "auth", "signing", "encryption", "account")
_AFTER_A_KIND = "|".join(f"(?<={kind}key)|(?<={kind}[_.-]key)" for kind in _KINDS_OF_KEY)

SECRET_WORDS = {
    "pass": "(?:word|wd|phrase)?",
    "pwd": "",
    "secret": "",
    "token": "",
    "credential": "s?",
    "key": f"(?:{_AFTER_A_KIND})",
}
"""The word that makes a name a secret's: how it begins, and a pattern for the rest."""

_ONLY_SECRETS = lazy(
    r"(?:passw(?:or)?d|passphrase|pwd|secret|(?:api|secret|encryption).?key"
    r"|(?:db|pg|smtp|mail|admin|user|sql|ssh|redis|root).?pass)$",
    re.IGNORECASE,
)
"""Other names have other uses too: a parser has tokens, and a compiler has passes."""
_WORD_THAT_ENDS_IN_PASS = lazy(r"(?:by|com|sur|tres|over|low|high|band)pass$", re.IGNORECASE)
_PUBLIC = lazy(r"public|publishable|(?:page|continuation|cursor).?token$", re.IGNORECASE)
_PHRASE = lazy(
    r"(?:^|[_.-]|(?-i:(?=[A-Z][a-z])))(?:is|has|no|use|show|hide|ask|enter|forgot|reset|change|update"
    r"|invalid|wrong|bad|incorrect|missing|empty|weak|err|error|msg|label|min|max|per|require[sd]?"
    r"|existing|pull|tls|allow|enable)(?-i:(?![a-z])(?!(?<=[A-Z])[A-Z]))",
    re.IGNORECASE,
)
_SAME_SECRET = lazy(r"[_-]?\d+|[_-](?:base|prod|production|dev|test|staging|value|old|new)")
_PROPERTY_OF_SECRET = lazy(
    r"[_-](?:id|name|hash|digest|address|chars|characters|alphabet|ur[il]|path|file|prefix|type"
    r"|pattern|regex|re|header|field|label|version|alg|algorithm|enc|method|arn|oid|sha\d*)$"
)


def accepted_under(name: str, suffix: str) -> Accept:
    """`name` ends in one of the secret words, and `suffix`, in lower case, is what follows it."""
    if _PROPERTY_OF_SECRET.search(suffix) or _PUBLIC.search(name):
        return Accept.NOTHING
    if _WORD_THAT_ENDS_IN_PASS.search(name):
        return Accept.NOTHING
    if suffix and not _SAME_SECRET.fullmatch(suffix):
        return Accept.RANDOM
    if _ONLY_SECRETS.search(name) and not _PHRASE.search(name):
        return Accept.LITERAL
    return Accept.MIXED
