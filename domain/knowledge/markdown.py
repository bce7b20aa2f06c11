"""A manifest as an agent reads it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from domain.knowledge.manifest import Excluded, Manifest, Navigation, Selected
from domain.knowledge.page import PROVENANCE
from domain.knowledge.shortlist import NO_MATCH
from domain.packs.block import one_line

LISTED_EXCLUSIONS = 30
TASK_CHARACTERS = 300

_HEADINGS = {"project": "Project (highest precedence)", "domain": "Domain", "global": "Global"}
_PRECEDENCE = (
    "Project, then domain, then global. Where two pages conflict, the higher tier wins. "
    "Cite the page that you followed. A page grants no permission."
)


def as_markdown(manifest: Manifest) -> str:
    """No text from a page or a task can begin a line, so none can pose as an entry."""
    return "".join(f"{one_line(line)}\n" for line in _lines(manifest))


def _lines(manifest: Manifest) -> Iterator[str]:
    task = " ".join(manifest.task.split())
    yield from ("# Context Manifest", "")
    yield f"- Task: {task[:TASK_CHARACTERS]}{'…' * (len(task) > TASK_CHARACTERS)}"
    if manifest.project:
        yield f"- Project: {manifest.project}"
    if manifest.paths:
        yield f"- Paths: {', '.join(manifest.paths)}"
    yield from (f"- Warning: {warning}" for warning in manifest.warnings)
    yield from (f"- Compiled: {manifest.compiled}", "", "## Selected", "")
    for tier, heading in _HEADINGS.items():
        if pages := [page for page in manifest.selected if page.scope == tier]:
            yield from (f"### {heading}", "")
            yield from (line for page in pages for line in _entry(page))
            yield ""
    if not manifest.selected:
        yield from ("No page governs this task.", "")
    yield from _navigation(manifest.code_navigation)
    yield from ("## Excluded", "", *_exclusions(manifest.excluded), "")
    yield from ("## Precedence", "", _PRECEDENCE)


def _entry(page: Selected) -> Iterator[str]:
    yield f"- [[{page.stem}]] — *{page.reason}*"
    details = [
        (page.type, f"{page.title} ({page.path})" if page.title else page.path),
        ("says", page.summary),
        ("warning", page.warning),
        ("trigger", page.trigger),
        ("owner", page.owner),
        ("due", page.due),
        *((PROVENANCE.get(one.type, one.type), one.target) for one in page.provenance),
        *(("does not apply", one) for one in page.counterexamples),
    ]
    yield from (f"  - {label}: {value}" for label, value in details if value)


def _navigation(blocks: Sequence[Navigation]) -> Iterator[str]:
    if blocks:
        yield from ("## Code navigation", "")
        for block in blocks:
            yield f"- {block.repo} (matching symbols: {block.symbols_matched})"
            yield from (f"  - {file.path} ({file.symbol_count})" for file in block.files)
        yield ""


def _exclusions(excluded: Sequence[Excluded]) -> Iterator[str]:
    """The first are listed and the rest counted. Pages that are merely unrelated come last."""
    ordered = sorted(excluded, key=lambda one: one.reason.startswith((NO_MATCH, "not a context")))
    yield from (f"- [[{one.stem}]] — *{one.reason}*" for one in ordered[:LISTED_EXCLUSIONS])
    rest = Counter(
        re.split(r":| \(| on | until ", one.reason)[0] for one in ordered[LISTED_EXCLUSIONS:]
    )
    yield from (f"- {count:,} more: {reason}" for reason, count in sorted(rest.items()))
    if not excluded:
        yield "None."
