"""From bytes as people save them to one form of text: no byte-order mark, and plain newlines."""

import codecs
import re
from contextlib import suppress

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*([-\w.]+)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_SAMPLE = 8192


def decode(data: bytes) -> str | None:
    """The text, or None if this is no text."""
    text = _characters(data)
    sample = text[:_SAMPLE]
    if "\0" in text or len(_CONTROL.findall(sample)) > 1 + len(sample) / 50:
        return None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _characters(data: bytes) -> str:
    for encoding in _encodings(data):
        with suppress(UnicodeError, LookupError):
            text = data.decode(encoding)
            text.encode()  # some codecs let lone surrogates through
            return text
    # Mostly UTF-8 with a stray byte, or else Windows-1252, which Latin-1 text also reads as.
    text = data.decode(errors="replace")
    broken = text.count("\ufffd")
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    return text if whole > broken else data.decode("cp1252", errors="replace")


def _encodings(data: bytes) -> list[str]:
    if marked := [encoding for mark, encoding in _MARKS if data.startswith(mark)]:
        return marked
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 4 and min(even, odd) <= len(sample) / 50:
        return ["utf-16-le" if odd > even else "utf-16-be"]
    declared = _DECLARED.match(data[:400])
    return ["utf-8", declared[1].decode()] if declared else ["utf-8"]
