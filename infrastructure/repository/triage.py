"""Telling files that are worth reading from those that are not."""

import re

from domain.limits import Limits
from domain.maps.notebook import is_notebook
from domain.maps.version import Reason
from infrastructure.decoding import decode
from infrastructure.repository.generated import has_generated_name, is_generated
from infrastructure.repository.ipynb import NoNotebook, cells_as_text

_LFS_POINTER = re.compile(
    r"version https://(git-lfs|hawser)\.github\.com/spec/v1\n"
    r"(ext-.*\n)*oid \w+:[0-9a-f]+\nsize \d+\s*"
)


def most_bytes(path: str, limits: Limits) -> int:
    """A notebook may be as large as a document, since its outputs are dropped."""
    return max(limits.file_bytes, limits.document_bytes) if is_notebook(path) else limits.file_bytes


def text_of(path: str, data: bytes, limits: Limits) -> str | Reason:
    text = decode(data)
    if text is None:
        return Reason.BINARY
    if _LFS_POINTER.fullmatch(text):
        return Reason.NOT_CHECKED_OUT
    if is_notebook(path) and not has_generated_name(path):
        try:
            text = cells_as_text(text)
        except NoNotebook:  # not kept as text, which would store its outputs
            return Reason.PARSE_FAILURE
        return text if len(text.encode()) <= limits.file_bytes else Reason.TOO_LARGE
    return Reason.GENERATED if is_generated(path, text) else text
