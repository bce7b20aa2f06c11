"""The code that a card's comments name. The rest of a discussion says little about the task."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from domain.packs import weights as w
from domain.packs.corpus import Corpus, Field
from domain.packs.task import Task, read_task


def read_with_comments(
    corpus: Corpus, title: str, description: str, comments: Sequence[str]
) -> Task:
    """The task as if its description also named what its comments do. They come oldest first."""
    if not comments:
        return read_task(title, description)
    said = read_task("", "\n".join(_newest(comments)))
    code = [name for name, worth in said.names.items() if worth >= w.SURE_MENTION]
    defined = np.unique(corpus.holders(Field.EXACT_NAME, code)[0]).tolist()
    paths = [path for path in said.paths if len(corpus.holders(Field.EXACT_PATH, path)[0])]
    named = [*(f"`{code[at]}`" for at in defined), *(path[0] for path in paths)]
    task = read_task(title, "\n".join([description, " ".join(named)]) if named else description)
    return replace(
        task,
        frames=(*task.frames, *said.frames),
        routes=tuple(dict.fromkeys((*task.routes, *said.routes))),
    )


def _newest(comments: Sequence[str]) -> Iterator[str]:
    room = w.COMMENTS_CHARACTERS
    for comment in reversed(comments):
        if start := comment[: min(room, w.COMMENT_CHARACTERS)]:
            room -= len(start)
            yield start
