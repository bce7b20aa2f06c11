"""A repository's own commits, as tasks whose answers are known."""

import re
from collections.abc import Iterator

from application.packs.evaluation import Case
from domain.text.paths import Purpose, purpose_of
from infrastructure.repository.git import FILE_NAME_OPTIONS, LOG_OPTIONS, Git

MOST_FILES = 5
"""A commit that changes more source files than this is unlikely to be one task."""

_TRAILER = re.compile(r"^[A-Z][\w-]*-(by|id|on): .*$", re.IGNORECASE | re.MULTILINE)


def past_cases(git: Git, commit: str, searched: int) -> Iterator[Case]:
    """Newest first. The message is the task, and the source files that it edited the answer."""
    output = git.output(
        "log",
        *LOG_OPTIONS,
        *FILE_NAME_OPTIONS,
        "--format=%x00%x00%H %P %B",
        f"--max-count={searched}",
        "--no-merges",
        "--diff-filter=M",
        commit,
        "--",
    )
    for record in filter(None, output.decode(errors="replace").split("\0\0")):
        header, _, listing = record.strip("\0").partition("\0")
        id, parent, message = header.split(" ", 2)
        paths = listing.removeprefix("\n").split("\0")
        files = tuple(path for path in paths if purpose_of(path) == Purpose.SOURCE)
        if (task := _TRAILER.sub("", message).strip()) and 0 < len(files) <= MOST_FILES:
            yield Case(id=id, base_commit=parent, text=task, gold_files=files)
