"""A repository's own commits, as tasks whose answers are known."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from application.packs.evaluation import Case
from domain.limits import Limits
from domain.maps.version import Reason
from domain.text.paths import Purpose, purpose_of
from infrastructure.repository.git import FILE_NAME_OPTIONS, LOG_OPTIONS, Git
from infrastructure.repository.revision import Revision

MOST_FILES = 5
"""A commit that changes more source files than this is unlikely to be one task."""

_TRAILER = re.compile(r"^[A-Z][\w-]*-(by|id|on): .*$", re.IGNORECASE | re.MULTILINE)


def past_cases(git: Git, commit: str, limits: Limits) -> Iterator[Case]:
    """Newest first. The message is the task, and the source files that it edited the answer."""
    output = git.output(
        "log",
        *LOG_OPTIONS,
        *FILE_NAME_OPTIONS,
        "--format=%x00%x00%H %P %B",
        f"--max-count={limits.history_commits}",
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
            before, after = (_texts(Revision(git, one, limits), files) for one in (parent, id))
            lines = {
                path: changed_lines(before[path], after[path]) for path in before if path in after
            }
            yield Case(id=id, base_commit=parent, text=task, gold_files=files, gold_lines=lines)


def changed_lines(before: str, after: str) -> tuple[int, ...]:
    """The lines of `before` that were replaced or deleted. An insertion marks the line above it."""
    old, new = (text.removesuffix("\n").split("\n") for text in (before, after))
    changed: set[int] = set()
    for kind, start, end, _, _ in SequenceMatcher(a=old, b=new).get_opcodes():
        if kind != "equal":
            changed.update(range(start + 1, end + 1) or [max(start, 1)])
    return tuple(sorted(changed))


def _texts(revision: Revision, paths: Sequence[str]) -> dict[str, str]:
    """The texts that a map would count lines in. A file that it would leave out has none."""
    listed = {entry.path for entry in revision.entries() if not entry.reason}
    read = revision.read([path for path in paths if path in listed])
    return {path: text for path, text in read if not isinstance(text, Reason)}
