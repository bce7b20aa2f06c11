"""From bytes as people save them to one form of text: plain newlines, and no BOM or NUL."""

import codecs
import logging

SHOWN_NUL = "\u2400"
"""Stands for a NUL, which PostgreSQL refuses and at which a grammar stops reading."""

_CONTROLS = bytes([*range(0x01, 0x09), *range(0x0E, 0x1A), *range(0x1C, 0x20)])
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
"""After these marks, any byte may be a part of a letter."""
_SAMPLE_BYTES = 8192

# Its warning of replaced characters names no file, and would go to standard error.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes) -> str | None:
    """The text, or None if this is no text."""
    if _is_binary(data):
        return None
    from bs4 import UnicodeDammit  # late, since a command that reads no file has no use for it

    text = UnicodeDammit(data, user_encodings=["utf-8"]).unicode_markup or ""
    if text.count("\0") > 1 + min(len(text) / 20, 8 + len(text) / 1000):
        return None
    return plain(text)


def plain(text: str) -> str:
    """The one form of what is text already."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\0", SHOWN_NUL)


def _is_binary(data: bytes) -> bool:
    """Told without decoding: by padding, or by more control codes than a text would have."""
    sample = data[:_SAMPLE_BYTES]
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    return not data.startswith(_WIDE) and (b"\0\0\0" in sample or controls > 1 + len(sample) / 50)
