"""Trying packs on tasks whose answers are known."""

from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from application.checkouts.client import CheckoutClient
from application.checkouts.ports import Checkout
from application.core.context import Services
from application.packs.evaluation import Case, Score, answer_of, keyword_search, score
from application.packs.stored import Pack
from application.packs.tasks import split_task
from domain.identity import DEFAULT
from domain.log.envelope import Scope
from domain.packs.task import read_task
from projections.packs.corpus import IndexedCorpus


class Result(Struct, frozen=True):
    commit: str
    title: str
    files: tuple[str, ...]
    satchel: int | None
    """How many files had to be read to reach them all. None if one was not offered."""
    keyword_search: int | None
    scores: dict[str, Score]
    """For `satchel` and for `keyword_search`."""


@dataclass(frozen=True)
class Trial:
    """It is given a store of its own, so that nobody's history fills with trial runs."""

    client: CheckoutClient
    services: Services

    def result(self, base: Checkout, case: Case, budget_bytes: int | None = None) -> Result:
        """Compare the pack at the case's base commit with a keyword search of the same files."""
        pack = self.client.pack(base, case.text, budget_bytes=budget_bytes)
        title, description = split_task(case.text)
        searched = keyword_search(self.corpus(pack), read_task(title, description))
        ours = score(answer_of(pack.items), case)
        theirs = replace(score(searched, case), lines=None)
        return Result(
            commit=case.id,
            title=title,
            files=case.gold_files,
            satchel=ours.depth,
            keyword_search=theirs.depth,
            scores={"satchel": ours, "keyword_search": theirs},
        )

    def corpus(self, pack: Pack) -> IndexedCorpus:
        """What a pack was chosen from."""
        scope = Scope(DEFAULT, self.client.workspace)
        index = self.services.workspace_models.of(scope).index
        maps = [index.map(scope, pin.repository, pin.version) for pin in pack.maps]
        return IndexedCorpus(maps, self.services.blobs(scope), index.fitted)
