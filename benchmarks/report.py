"""Tables of First, Top 5 and Lines for several tools on the same cases, in Markdown."""

from collections.abc import Iterator, Mapping, Sequence

from application.packs.evaluation import Answer, Case, measures, score

Answers = Mapping[str, Mapping[str, Answer]]
"""By the tool's name, and then by the case's id."""

_LANGUAGES = {
    "cpp": "C++",
    "csharp": "C#",
    "javascript": "JavaScript",
    "php": "PHP",
    "typescript": "TypeScript",
    "": "Not given",
}


def report(cases: Sequence[Case], answers: Answers) -> str:
    """Compare the tools on the cases that all of them answered, and count the others."""
    shared = [case for case in cases if all(case.id in one for one in answers.values())]
    parts = [
        _table(kind, group, answers)
        for kind in ("Issues", "Model-written issues", "Questions")
        if (group := [case for case in shared if _kind(case) == kind])
    ]
    if len(shared) < len(cases):
        lacking = ", ".join(
            f"{count:,} from {tool}"
            for tool, one in answers.items()
            if (count := sum(case.id not in one for case in cases))
        )
        parts.append(
            f"Left out: {len(cases) - len(shared):,} of {len(cases):,} cases. "
            f"Answers are missing: {lacking}.\n"
        )
    return "\n".join(parts)


def _kind(case: Case) -> str:
    """A question has a file that answers it, and no fix."""
    if not case.gold_lines:
        return "Questions"
    return "Model-written issues" if case.model_written else "Issues"


def _table(kind: str, cases: Sequence[Case], answers: Answers) -> str:
    measured = "First / Top 5 / Lines" if cases[0].gold_lines else "First / Top 5"
    rows = [
        (f"{kind}: {measured}, %", "Cases", *answers),
        ("---",) * (2 + len(answers)),
        *(
            (name, f"{len(group):,}", *(_cell(group, one) for one in answers.values()))
            for name, group in _groups(cases)
            if group
        ),
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _groups(cases: Sequence[Case]) -> Iterator[tuple[str, Sequence[Case]]]:
    others = [case for case in cases if case.language != "python"]
    for language in sorted({case.language for case in others}):
        name = _LANGUAGES.get(language, language.capitalize())
        yield name, [case for case in others if case.language == language]
    yield "**All but Python**", others
    yield "**Python**", [case for case in cases if case.language == "python"]
    yield "**All**", cases


def _cell(cases: Sequence[Case], answers: Mapping[str, Answer]) -> str:
    means = measures([score(answers[case.id], case) for case in cases])
    shares = (means.first, means.top_5, means.lines)
    return " / ".join(f"{share:.1f}" for share in shares if share is not None)
