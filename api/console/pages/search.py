"""The search box, and the lists that are searched in the same way."""

import re

from api.console.page_request import PageRequest
from api.console.rendering import View, with_form
from application.history import finding, run_lists

LISTED = 50
LISTED_RUNS = 5


def records(request: PageRequest, **only: object) -> dict[str, object]:
    """One page of what matches the words that were typed, or of everything."""
    page = {"offset": request.offset, "limit": LISTED}
    found = request.ask(finding.find_records, **request.typed("words"), **page, **only)
    return {"found": found, "size": LISTED}


def everything(request: PageRequest) -> View:
    words = request.query.get("words", "")

    def answer() -> dict[str, object]:
        runs = request.find(run_lists.list_runs, words=words, limit=LISTED_RUNS) if words else None
        return {**records(request), "runs": runs}

    return with_form("find", answer, may_be_commit=re.fullmatch("[0-9a-fA-F]{7,64}", words))
