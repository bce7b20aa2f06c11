"""Telling files that are worth reading from those that are not."""

import re

from domain.maps.version import Reason
from domain.text.paths import is_prose
from infrastructure.decoding import decode

_GENERATED_NAME = re.compile(
    r"[.-]min\.(js|mjs|css)$|\.(js|mjs|css|ts)\.map$|\.lock$|_pb2(_grpc)?\.pyi?$|\.pb\.\w+$"
    r"|(^|/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$"
)
_GENERATED_NOTICE = re.compile(
    r"^\W*(@generated\b|.{0,80}\bgenerated\b.{0,120}\bdo not (edit|modify))", re.I | re.M
)
_NOTICE_CHARACTERS = 600
_MINIFIED_LINE = 1000
"""Code whose lines average more than this was not written by hand."""


def text_of(path: str, data: bytes) -> str | Reason:
    text = decode(data)
    if text is None:
        return Reason.BINARY
    if _GENERATED_NAME.search(path) or _GENERATED_NOTICE.search(text[:_NOTICE_CHARACTERS]):
        return Reason.GENERATED
    if not is_prose(path) and len(text) > _MINIFIED_LINE * (text.count("\n") + 2):
        return Reason.GENERATED
    return text
