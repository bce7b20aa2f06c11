"""Names that callers choose, and names that are derived from content."""

from base64 import b32encode
from hashlib import sha256
from typing import Annotated

from msgspec import Meta

DEFAULT = "default"

# In Python, `$` alone also matches before a final newline.
Id = Annotated[str, Meta(pattern=r"^[A-Za-z0-9._:-]+(?!\n)$", min_length=1, max_length=128)]
Hash = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}(?!\n)$", description="SHA-256, in hexadecimal")]


def digest(data: bytes) -> Hash:
    return sha256(data).hexdigest()


def short_id(*key: object, length: int = 8) -> str:
    """A few lower-case letters and digits that depend on the key alone."""
    text = "\0".join(map(str, key)).encode(errors="backslashreplace")
    return b32encode(sha256(text).digest()[:length]).decode()[:length].lower()
