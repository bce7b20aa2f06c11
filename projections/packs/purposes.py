"""What each file of a map is for."""

from collections.abc import Sequence

from domain.log.blob import Blobs
from domain.maps.version import File
from domain.text.paths import Purpose, may_be_script, purpose_of
from projections.core.documents import read_facts
from projections.packs.view import View


def purposes_of(blobs: Blobs, files: Sequence[File], earlier: View | None) -> list[Purpose]:
    """By its path, and by whether it was read as code. What an earlier view knew is not read."""
    known: dict[File, int] = {}
    if earlier is not None:
        known = dict(zip(earlier.files, earlier.nodes.purpose[earlier.file_nodes], strict=True))
    return [Purpose(known[file]) if file in known else _purpose(blobs, file) for file in files]


def _purpose(blobs: Blobs, file: File) -> Purpose:
    is_script = may_be_script(file.path) and bool(read_facts(blobs, file.facts).language)
    return purpose_of(file.path, is_script=is_script)
