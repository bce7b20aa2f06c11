"""The names in a request for a manifest that match nothing, which may be mistyped."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches

from domain.knowledge.shortlist import Ask, Shortlist

LISTED_NAMES = 20


def unmatched(ask: Ask, pages: Shortlist) -> Iterator[str]:
    verdicts = [*pages.selected, *pages.beyond, *pages.excluded]
    projects = {one.page.project for one in verdicts} - {""}
    if ask.project and ask.project not in projects:
        yield f"No page is of project {ask.project!r}. {choices('project', projects, ask.project)}"
    spoken_of = {path for one in verdicts for path in one.fit.paths}
    yield from (f"No page names the path {path!r}." for path in ask.paths if path not in spoken_of)


def choices(noun: str, names: Collection[str], typed: str) -> str:
    """A sentence that lists the names there are. Of many, it has those most like the one typed."""
    if not names:
        return f"There are no {noun}s."
    listed = sorted(get_close_matches(typed, sorted(names), LISTED_NAMES, cutoff=0))
    rest = f" and {len(names) - len(listed):,} more" if len(names) > len(listed) else ""
    return f"The {noun}s are: {', '.join(listed)}{rest}."
