"""Fitting the models: once without each fold, to be judged on it, and once to every case."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import typer
from msgspec.structs import replace

from api.cli.output import remark, table
from application.packs.evaluation import Case
from benchmarks.ranker import calibration, signal_weights, span_network, training
from benchmarks.ranker.folds import NONE_HELD_OUT, Folds
from domain.packs.models import THOUSAND, Models
from infrastructure.fitted import MODELS, read_fitted

T = TypeVar("T")


def main(
    cases: Annotated[Path, typer.Argument(exists=True, help="One case a line, as JSON.")],
    clones: Annotated[Path, typer.Argument(help="Holds a clone `owner__name` of each repository.")],
    stores: Annotated[Path, typer.Argument(help="What `benchmarks.ranker.maps` filled.")],
    write: Annotated[bool, typer.Option(help="Put the models in the package.")] = False,
) -> None:
    folds, shipped = Folds(cases, clones, stores), read_fitted().models
    start = {one.name: shipped.weights.get(one.name, (0, 0)) for one in signal_weights.FITTED}
    models = [replace(shipped, weights=start)] * (NONE_HELD_OUT + 1)
    for step in (fit_terms, fit_weights, fit_confidence, fit_spans):
        remark(f"{step.__name__}, with {len(folds.cases):,} cases")
        folds.save(models := step(folds, models))
    fitted = models[NONE_HELD_OUT]
    rows = [(name, *(one / THOUSAND for one in pair)) for name, pair in fitted.weights.items()]
    print(table(("SIGNAL", "IN A REQUEST", "IN A QUESTION"), rows))
    if write:
        MODELS.write_bytes(msgspec.json.encode(fitted) + b"\n")


def fit_terms(folds: Folds, models: Sequence[Models]) -> list[Models]:
    cases = [(case, case) for case in folds.cases]
    return _refitted(folds, models, cases, common=signal_weights.common_terms)


def fit_weights(folds: Folds, models: Sequence[Models]) -> list[Models]:
    contests = [
        (case, one._replace(importance=one.importance * folds.importance(case)))
        for case, one in folds.each(signal_weights.contests, models)
    ]
    return _refitted(folds, models, contests, weights=signal_weights.fit)


def fit_confidence(folds: Folds, models: Sequence[Models]) -> list[Models]:
    outcomes = folds.each(calibration.outcomes, models)
    fits = {"related": calibration.fit_related, "first": calibration.fit_first}
    return _refitted(folds, models, outcomes, **fits)


def fit_spans(folds: Folds, models: Sequence[Models]) -> list[Models]:
    examples = folds.each(span_network.examples, models)
    names = examples[0][1].names
    groups = [(case, one.group) for case, one in examples]
    return _refitted(folds, models, groups, spans=lambda some: training.train(names, some))


def _refitted(
    folds: Folds,
    models: Sequence[Models],
    examples: Sequence[tuple[Case, T]],
    **fits: Callable[[list[T]], Any],
) -> list[Models]:
    """Each fold's models, with the named fields fitted to the other folds' examples."""
    refitted = []
    for fold, old in enumerate(models):
        others = [example for case, example in examples if folds.of(case) != fold]
        refitted.append(replace(old, **{field: fit(others) for field, fit in fits.items()}))
    return refitted


if __name__ == "__main__":
    typer.run(main)
