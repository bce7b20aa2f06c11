"""`eval`."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from msgspec import Struct

from api.checkouts.client import open_checkout
from api.checkouts.trial import wire_trial
from api.cli.options import BudgetOption, Format, FormatOption, RepoOption
from api.cli.output import show, table
from api.cli.progress import progress_bar
from api.settings import Settings, read_settings
from application.checkouts.trial import Result
from application.packs.evaluation import DEPTHS, Case, Measures, measures
from domain.errors import Refusal
from domain.limits import Limits
from infrastructure.repository.git import Git
from infrastructure.repository.locate import locate
from infrastructure.repository.past import MOST_FILES, past_cases

_TOOLS = {"satchel": "Satchel", "keyword_search": "Keyword search"}


class Report(Struct, frozen=True):
    satchel: dict[int, float]
    keyword_search: dict[int, float]
    measures: dict[str, Measures]
    results: list[Result]


def evaluate(
    repo: RepoOption = None,
    rev: Annotated[str, typer.Option(help="The newest commit to try.")] = "HEAD",
    commits: Annotated[int, typer.Option(min=1, help="How many commits to try.")] = 50,
    budget: BudgetOption = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Measure Satchel on your own history: given a commit's message, does it show the change?

    Example: satchel eval --commits 100
    """
    limits = read_settings().limits
    root, cases = _cases(repo, rev, commits, limits)
    results: list[Result] = []
    with TemporaryDirectory(ignore_cleanup_errors=True) as home, progress_bar() as progress:
        settings = Settings(Path(home).resolve(), limits=limits)
        trial = wire_trial(settings)
        for case in cases:
            progress("Trying commits", len(results), len(cases))
            base = open_checkout(settings, root, case.base_commit)
            results.append(trial.result(base, case, budget))
    measured = {tool: measures([result.scores[tool] for result in results]) for tool in _TOOLS}
    report = Report(
        satchel=measured["satchel"].accuracy,
        keyword_search=measured["keyword_search"].accuracy,
        measures=measured,
        results=results,
    )
    show(report, _summary(report), format)


def _cases(repo: Path | None, rev: str, count: int, limits: Limits) -> tuple[Path, list[Case]]:
    checkout = locate(repo, rev, limits)
    git = Git.around(checkout.root)
    assert git
    assert checkout.commit
    if cases := list(islice(past_cases(git, checkout.commit, limits), count)):
        return checkout.root, cases
    raise Refusal(
        f"No commit up to {rev} edits between 1 and {MOST_FILES} source files, so there is "
        "nothing to measure. If the clone is shallow, fetch its history."
    )


def _summary(report: Report) -> str:
    heads = ("", "FIRST", "TOP 5", "LINES", *(f"ALL IN {k}" for k in DEPTHS))
    rows = [(_TOOLS[tool], *_cells(one)) for tool, one in report.measures.items()]
    return (
        f"Commits tried: {len(report.results)}.\n\n{table(heads, rows)}\n"
        "FIRST: the first file offered is one that the commit edited.\n"
        "TOP 5: the share of the edited files that are among the first five.\n"
        "LINES: the share of the changed lines that the pack shows.\n"
        "ALL IN k: every edited file is among the first k.\n"
    )


def _cells(one: Measures) -> list[str | None]:
    shares = (one.first, one.top_5, one.lines, *one.accuracy.values())
    return [None if share is None else f"{share:.0f}%" for share in shares]
