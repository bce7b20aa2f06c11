"""Training a network so that, within each group of rows, a softmax gives the wanted shares."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from domain.packs.corpus import Floats
from domain.packs.models import BIAS, ONE, Network

UNITS = 16
EPOCHS = 20
BATCH_GROUPS = 32
RATE = 0.004
DECAY = 0.5
DROPOUT = 0.1


class Group(NamedTuple):
    rows: Floats
    wanted: Floats
    """Each row's share. Their sum is how much the group counts."""


def train(names: Sequence[str], groups: Sequence[Group]) -> Network:
    """AdamW, on features that are standardized only while it runs."""
    random = np.random.default_rng(0)
    every = np.concatenate([group.rows for group in groups], dtype=np.float32)
    mean, spread = every.mean(axis=0), every.std(axis=0) + np.float32(0.1)
    inputs = [np.insert((one.rows - mean) / spread, 0, 1, axis=1) for one in groups]
    shapes = (len(names) + 1, UNITS), (UNITS,)
    weights = [random.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    drift, speed = ([np.zeros_like(one) for one in weights] for _ in range(2))
    count = max(len(groups) // BATCH_GROUPS, 1)
    batches = [
        batch
        for _ in range(EPOCHS)
        for batch in np.array_split(random.permutation(len(groups)), count)
    ]
    for step, batch in enumerate(batches, 1):
        rows = np.concatenate([inputs[at] for at in batch])
        rows *= (random.random(rows.shape[1], np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        slopes = _slopes(*weights, rows, [groups[at].wanted for at in batch])
        rate = RATE * (1 - step / len(batches))
        for weight, slope, first, second in zip(weights, slopes, drift, speed, strict=True):
            first += 0.1 * (slope - first)
            second += max(0.01, 1 / step) * (np.square(slope) - second)
            weight -= rate * (first / (np.sqrt(second) + 1e-8) + DECAY * weight)
    hidden = weights[0][1:] / spread[:, None]
    rounded = np.rint(ONE * np.vstack([weights[0][0] - mean @ hidden, hidden])).astype(int)
    return Network(
        hidden=dict(zip([BIAS, *names], map(tuple, rounded.tolist()), strict=True)),
        output=tuple(np.rint(ONE * weights[1]).astype(int).tolist()),
    )


def _slopes(hidden: Floats, output: Floats, rows: Floats, wanted: list[Floats]) -> list[Floats]:
    sizes = np.array(list(map(len, wanted)))
    starts, shares = sizes.cumsum() - sizes, np.concatenate(wanted, dtype=np.float32)
    units = np.maximum(rows @ hidden, 0)
    odds = np.exp(units @ output)
    scale = np.add.reduceat(shares, starts) / np.add.reduceat(odds, starts)
    error = odds * scale.repeat(sizes) - shares
    return [rows.T @ ((units > 0) * error[:, None]) * output, error @ units]
