"""Fitting the weights to signals that `benchmarks.quality --signals` kept, and checking the fit.

First the part signals are fitted to pick the changed symbols within the changed files. Then the
file signals, and the score of each file's best part, are fitted to pick the changed files.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from api.cli.output import table
from application.packs.evaluation import accuracy
from benchmarks import softmax
from benchmarks.samples import Sample, load
from domain.packs import weights as w
from domain.packs.corpus import Bools, Floats, Ints
from domain.packs.weights import FileSignal, Signal

FOLDS = 4
BY_JUDGMENT = {
    *(w.ABOUT_SEEDS, w.ROUTED, w.PATH_MENTIONED, w.PATH_IN_TITLE, w.PATH_GIVEN, w.FILE_GIVEN),
    *(w.TESTS_WANTED, w.PROSE_WANTED, w.NEAR, w.TESTS_SEED, w.ENDS, w.BESIDE, w.DESCRIBES),
    *(w.TROUBLE, w.WORKED_ON, w.ON_SEED, w.SEVERITY, w.TIED, *w.LEADING),
}
"""Cases say too little of these."""
GROUPS = {
    name: [one for one in group if one not in BY_JUDGMENT] for name, group in w.GROUPS.items()
}
FITTED = [signal for group in GROUPS.values() for signal in group]

Weights = dict[Signal, float]


def main(
    signals: Annotated[Path, typer.Argument(help="The folder of signals.")],
    write: Annotated[bool, typer.Option(help="Put the weights in the source.")] = False,
) -> None:
    samples = load(signals)
    weights = fit(samples, FITTED)
    print(table(("SIGNAL", "WEIGHT"), [(one.name, f"{x:.2f}") for one, x in weights.items()]))
    if write:
        _write(weights)

    by_case = [number % FOLDS for number in range(len(samples))]
    trials = {
        "fitted to all": [_depth(one, weights) for one in samples],
        "folds by case": _held_out(samples, FITTED, by_case),
        "folds by repository": _held_out(samples, FITTED, _by_repository(samples)),
    }
    used: list[Signal] = []
    for name, group in GROUPS.items():
        used += group
        trials[f"adding {name}"] = _held_out(samples, used, by_case)
    rows = [(name, *_figures(samples, depths)) for name, depths in trials.items()]
    print(table(("ACC@1/3/5/10", "PYTHON", "OTHER LANGUAGES"), rows))


def fit(samples: Sequence[Sample], signals: Collection[Signal]) -> Weights:
    of_files = [signal for signal in signals if isinstance(signal, FileSignal)]
    of_parts = [signal for signal in signals if signal not in of_files]
    within = softmax.fit(
        [
            (_columns(one, of_parts, one.in_gold_file), one.is_gold[one.in_gold_file])
            for one in samples
        ],
        signed=[not signal.reason for signal in of_parts],
    )
    groups = []
    for sample in samples:
        own = _columns(sample, of_parts) @ within
        best = _best_in_files(sample, own)
        rows = np.column_stack([_columns(sample, of_files, best), own[best]])
        groups.append((rows, sample.in_gold_file[best]))
    signed = [*(not signal.reason for signal in of_files), False]
    *between, trust = softmax.fit(groups, signed)
    weights = zip([*of_files, *of_parts], [*between, *within * trust], strict=True)
    return {**dict(weights), w.BEHIND: 1 - 1 / trust}


def _columns(sample: Sample, signals: Sequence[Signal], rows: Bools | Ints | None = None) -> Floats:
    chosen = sample.signals if rows is None else sample.signals[rows]
    return chosen[:, [sample.names.index(signal.name) for signal in signals]]


def _best_in_files(sample: Sample, scores: Floats) -> Ints:
    order = np.lexsort((-scores, sample.file_number))
    return order[np.diff(sample.file_number[order], prepend=-1) != 0]


def _depth(sample: Sample, weights: Weights) -> int | None:
    """As in a pack that holds nothing but source code, and has no budget."""
    signals = [signal for signal in weights if signal != w.BEHIND]
    scores = _columns(sample, signals) @ [weights[signal] for signal in signals]
    best = _best_in_files(sample, scores)
    gold = scores[best[sample.in_gold_file[best]]]
    return int((scores[best] >= gold.min()).sum()) if len(gold) == sample.gold_files else None


def _held_out(
    samples: Sequence[Sample], signals: Collection[Signal], folds: Sequence[int]
) -> list[int | None]:
    """Each case's depth under weights that were fitted without its fold."""
    placed = list(zip(samples, folds, strict=True))
    weights = {k: fit([one for one, fold in placed if fold != k], signals) for k in set(folds)}
    return [_depth(one, weights[fold]) for one, fold in placed]


def _by_repository(samples: Sequence[Sample]) -> list[int]:
    """Folds of about the same size, with no repository in two."""
    sizes, fold_of = [0] * FOLDS, {}
    for repo, count in Counter(one.repo for one in samples).most_common():
        fold_of[repo] = sizes.index(min(sizes))
        sizes[fold_of[repo]] += count
    return [fold_of[one.repo] for one in samples]


def _figures(samples: Sequence[Sample], depths: Sequence[int | None]) -> list[str]:
    python: list[int | None] = []
    others: list[int | None] = []
    for sample, depth in zip(samples, depths, strict=True):
        (python if sample.language == "python" else others).append(depth)
    return [" / ".join(map(str, accuracy(group).values())) for group in (python, others)]


def _write(weights: Weights) -> None:
    path = Path(w.__file__)
    source = path.read_text("utf-8")
    for signal, weight in weights.items():
        source = re.sub(rf'(?<="{signal.name}", )-?[\d.]+', f"{weight:.2f}", source)
    path.write_text(source, "utf-8")


if __name__ == "__main__":
    typer.run(main)
