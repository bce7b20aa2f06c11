"""Names that callers choose, and names that are derived from content."""

from base64 import b32encode
from hashlib import sha256
from typing import Annotated

from msgspec import Meta

DEFAULT = "default"


def matching(pattern: str, description: str) -> Meta:
    """A constraint that the whole string match. `$` alone would allow a final newline."""
    DESCRIPTIONS[whole := rf"^{pattern}(?!\n)$"] = description
    return Meta(pattern=whole, description=description)


DESCRIPTIONS: dict[str, str] = {}
"""Each pattern in words, for a refusal to quote."""

Id = Annotated[
    str,
    # In an address, `.` and `..` would be steps.
    matching(r"(?!\.\.?$)[A-Za-z0-9._:-]+", "an id of letters, digits and any of `._:-`"),
    Meta(min_length=1, max_length=128),
]
HASH = matching("[0-9a-f]{64}", "a SHA-256, in lower-case hexadecimal")
Hash = Annotated[str, HASH]


def digest(data: bytes) -> Hash:
    return sha256(data).hexdigest()


def short_id(*key: object, length: int = 8) -> str:
    """A few lower-case letters and digits that depend on the key alone."""
    text = "\0".join(map(str, key)).encode(errors="backslashreplace")
    return b32encode(sha256(text).digest()[:length]).decode()[:length].lower()
