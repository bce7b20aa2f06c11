"""The numbers that `benchmarks.ranker` fits, which are kept as files beside this one."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np

from domain.packs.models import Models
from projections.packs.fitted import Fitted
from projections.search.meaning import WordTable

FOLDER = Path(__file__).parent
MODELS = FOLDER / "models.json"


@cache
def read_fitted() -> Fitted:
    """The word table is mapped and not read, so a command that ranks nothing pays nothing."""
    columns = (np.load(FOLDER / f"{name}.npy", "r").view(np.ndarray) for name in WordTable._fields)
    return Fitted(WordTable(*columns), msgspec.json.decode(MODELS.read_bytes(), type=Models))
