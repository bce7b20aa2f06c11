"""Plain text, and the tidying that every reader's text gets."""

import re

from application.checkouts.ports import Converted
from domain.errors import Invalid
from domain.limits import Limits
from infrastructure.decoding import decode

_AS_SPACE = re.compile("[\0\f\xa0\ud800-\udfff]")
"""What cannot be stored, or would begin a page, and the space that editors put in unasked."""


def read(data: bytes, limits: Limits) -> Converted:
    return Converted(decoded(data))


def decoded(data: bytes) -> str:
    if (text := decode(data)) is None:
        raise Invalid("it is binary data, not text")
    return text


def tidy(text: str) -> str:
    lines = _AS_SPACE.sub(" ", text).strip().splitlines()
    return "".join(f"{line.rstrip()}\n" for line in lines)


def raised(text: str) -> str:
    """A superscript, written so that ten cubed is not 103."""
    return f"^{text}" if re.match(r"[-+−]?\d", text) else text


def on_one_line(text: str) -> str:
    return " ".join(text.split())
