"""What each file of a map is for."""

from collections.abc import Sequence

from domain.log.blob import Blobs
from domain.maps.version import File
from domain.text.interpreters import script_extension
from domain.text.paths import Purpose, may_be_script, purpose_of
from projections.core.documents import documents
from projections.packs.view import View


def purposes_of(blobs: Blobs, files: Sequence[File], earlier: View | None) -> list[Purpose]:
    """By its path, or its `#!` line. What an earlier view knew is not read again."""
    known: dict[File, int] = {}
    if earlier is not None:
        known = dict(zip(earlier.files, earlier.nodes.purpose[earlier.file_nodes], strict=True))
    unsure = [file for file in files if file not in known and may_be_script(file.path)]
    scripts = {one.file for one in documents(blobs, unsure) if script_extension(one.text)}
    return [
        Purpose(known[file]) if file in known else purpose_of(file.path, is_script=file in scripts)
        for file in files
    ]
