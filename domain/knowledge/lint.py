"""What is wrong with a set of pages, and with the receipts beside them."""

import json
from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

from domain.knowledge import receipt
from domain.knowledge.page import Page, slug
from domain.knowledge.page_set import PageSet, overdue
from domain.knowledge.records.names import by_number, number_in
from domain.knowledge.records.status import ENDED, STATUSES
from domain.text.paths import name_of

_REQUIRED = ("receipt_id", "task", "selected", "excluded", "precedence", "namespace", "revision")
_UNCHECKED_FOLDERS = frozenset({"templates", "schemas", "traces"})
"""What lies here has blanks and made-up links on purpose."""


class Finding(Struct, frozen=True, order=True):
    path: str
    line: int
    code: str
    message: str
    severity: Literal["error", "warning"] = "error"


class Report(Struct, frozen=True):
    pages: int
    receipts: int
    findings: tuple[Finding, ...]


def lint(page_set: PageSet, receipts: Mapping[str, str]) -> Report:
    """`receipts` has the text of each receipt's file, by its path."""
    pages = [page for page in page_set.pages if _UNCHECKED_FOLDERS.isdisjoint(page.folders)]
    findings = {
        *(finding for page in pages for finding in _of_page(page_set, page)),
        *_duplicates(pages),
        *(finding for path, text in receipts.items() for finding in _of_receipt(path, text)),
    }
    return Report(len(pages), len(receipts), tuple(sorted(findings)))


def _of_page(page_set: PageSet, page: Page) -> Iterator[Finding]:
    yield from (
        Finding(path=page.path, line=one.line, code=one.code, message=one.message)
        for one in page.problems
    )
    if page.type and not page.repository:  # a repository's links lead to files that are no pages
        for link in page.links:
            names = [link.target]
            if number := number_in(link.target):
                names.append(by_number(number, page.path, page.number))
            if not any(page_set.resolve(name, page) for name in names):
                yield Finding(
                    path=page.path,
                    line=link.line,
                    code="LINK",
                    message=f"[[{link.target}]] names no page",
                )
    late = overdue(page.review_after, page_set.today)
    if late and page.type in STATUSES and page.status not in ENDED:
        line = page.key_lines.get("review_after", 1)
        yield Finding(
            path=page.path,
            line=line,
            code="REVIEW",
            message=f"review_after is {late}",
            severity="warning",
        )


def _duplicates(pages: list[Page]) -> Iterator[Finding]:
    first: dict[tuple[str | None, str], Page] = {}
    for page in pages:
        if page.type and page.id:
            holder = first.setdefault((page.repository, slug(page.id)), page)
            if holder.path != page.path:
                message = f"the id {page.id!r} is also that of {holder.path}"
                yield Finding(
                    path=page.path,
                    line=page.key_lines.get("id", 1),
                    code="DUPLICATE",
                    message=message,
                )


def _of_receipt(path: str, text: str) -> Iterator[Finding]:
    def finding(key: str, message: str) -> Finding:
        before = text.partition(f'\n  "{key}":')
        return Finding(
            path=path,
            line=before[0].count("\n") + 2 if before[1] else 1,
            code="RECEIPT",
            message=message,
        )

    try:
        fields = json.loads(text)
    except (ValueError, RecursionError) as error:
        yield Finding(
            path=path,
            line=getattr(error, "lineno", 1),
            code="RECEIPT",
            message=f"not JSON: {error}",
        )
        return
    if not isinstance(fields, dict):
        yield finding("", "not a JSON object")
        return
    if fields.get("$schema") != receipt.SCHEMA:
        yield finding("$schema", f"$schema is {fields.get('$schema')!r}, not {receipt.SCHEMA!r}")
    if missing := [name for name in _REQUIRED if name not in fields]:
        yield finding("", f"it lacks {', '.join(missing)}")
        return
    id, computed = fields["receipt_id"], receipt.id_of(fields)
    if id != computed:
        yield finding("receipt_id", f"its content gives the id {computed}, not {id}: it was edited")
    if name_of(path) != f"{id}.json":
        yield finding("receipt_id", f"the file of {id} must be named {id}.json")
    if not path.startswith(f"{fields['namespace']}/receipts/"):
        yield finding("namespace", f"it belongs in {fields['namespace']}/receipts/")
