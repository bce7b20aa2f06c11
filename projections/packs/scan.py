"""Finding text that has no search terms, by reading everything."""

import re
from collections.abc import Sequence

import numpy as np

from domain.log.blob import Blobs
from domain.packs.corpus import Floats
from domain.text.scripts import folded
from projections.core.documents import documents
from projections.packs.index import Indexed


def scan(blobs: Blobs, wanted: Sequence[str], indexed: Indexed) -> Floats:
    """For each node, how many of its own lines have any of the texts, in any letter case."""
    view, has_any = (
        indexed.view,
        re.compile("|".join(re.escape(folded(one)) for one in wanted)).search,
    )
    counts = np.zeros(len(view))
    for first, (_, text, facts) in zip(view.file_nodes, documents(blobs, view.files), strict=True):
        if has_any(text := folded(text)):
            holds = np.array([False, *(bool(has_any(line)) for line in text.split("\n"))])
            for index in reversed(range(len(facts.parts))):  # a part comes after its parent
                part = facts.parts[index]
                lines = slice(max(part.lines[0] - part.comment_lines, 0), part.lines[1] + 1)
                counts[first + 1 + index] = holds[lines].sum()
                holds[lines] = False
    return counts
