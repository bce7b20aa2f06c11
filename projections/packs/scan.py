"""Finding text that has no search terms, by reading everything."""

import numpy as np

from domain.log.blob import Blobs
from domain.packs.corpus import Floats
from projections.core.documents import documents
from projections.packs.index import Indexed


def scan(blobs: Blobs, wanted: str, indexed: Indexed) -> Floats:
    """For each node, how many of its own lines have the text, in any letter case."""
    view, wanted = indexed.view, wanted.casefold()
    counts = np.zeros(len(view))
    for first, (_, text, facts) in zip(view.file_nodes, documents(blobs, view.files), strict=True):
        if wanted in (folded := text.casefold()):
            holds = np.array([False, *(wanted in line for line in folded.split("\n"))])
            for index in reversed(range(len(facts.parts))):  # a part comes after its parent
                lines = slice(facts.parts[index].lines[0], facts.parts[index].lines[1] + 1)
                counts[first + 1 + index] = holds[lines].sum()
                holds[lines] = False
    return counts
