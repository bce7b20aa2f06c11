"""The numbers that were fitted to past fixes and to public code, and that come with Satchel."""

from typing import NamedTuple

from domain.packs.models import Models
from projections.search.meaning import WordTable


class Fitted(NamedTuple):
    words: WordTable
    models: Models
