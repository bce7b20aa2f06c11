"""Filling the budget: whole items, in rank order, and no text twice."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from domain.pack import weights as w
from domain.pack.block import Reader, body
from domain.pack.candidate import Candidate, Form
from domain.pack.scoring import Ranked

SMALLEST_ITEM_BYTES = 24


def admit(
    ranked: Sequence[Ranked], budget_bytes: int, heading: Callable[[Candidate], str], read: Reader
) -> list[Candidate]:
    """The same candidates in the same order, the admitted ones with their form and size."""
    pack = _Pack(budget_bytes, heading, read)
    leading = True
    for place, (candidate, needs) in enumerate(ranked):
        leading &= candidate.kind != "symbol"
        if all(citation in pack.items for citation in needs):
            pack.offer(candidate, place, rationed=not leading)
    # Room that is left goes to the source of what is named, then to what its share kept out.
    for item in list(pack.items.values()):
        if item.form == "signature":
            pack.widen(item)
    for place, (candidate, needs) in enumerate(ranked):
        if all(citation in pack.items for citation in needs):
            pack.offer(candidate, place, rationed=False)
    # Two symbols can start on one line, and so share a citation. Only the first is admitted.
    return [pack.items.pop(candidate.citation, candidate) for candidate, _ in ranked]


class _Pack:
    def __init__(self, budget: int, heading: Callable[[Candidate], str], read: Reader) -> None:
        self.items: dict[str, Candidate] = {}
        self._budget = budget
        self._heading = heading
        self._read = read
        self._by_kind: Counter[str] = Counter()
        self._source_bytes = 0
        self._sources: set[str] = set()

    def offer(self, candidate: Candidate, place: int, *, rationed: bool) -> None:
        """Admit the candidate in the fullest form that its rank and kind allow, if any."""
        room = float(self._budget - self._by_kind.total())
        if rationed and candidate.kind in w.SHARES:
            allowed = w.SHARES[candidate.kind] * self._budget
            room = min(room, allowed - self._by_kind[candidate.kind])
        if room < SMALLEST_ITEM_BYTES or candidate.citation in self.items:
            return
        room_for_source = min(
            w.LARGEST_SHARE * self._budget / math.sqrt(1 + place / 2),
            w.SOURCE_SHARE * self._budget - self._source_bytes,
        )
        for item in self._forms(candidate):
            if item.form == "source" and body(item, self._read) in self._sources:
                return
            # With no shorter form to fall back on, only the room itself counts.
            has_shorter = item.form == "source" and item.signature != item.lines and item.signature
            if item.size_bytes <= (min(room, room_for_source) if has_shorter else room):
                self._add(item)
                return

    def widen(self, signature: Candidate) -> None:
        """Spend room that nothing else wanted on showing a symbol's source."""
        item = self._sized(signature, "source")
        grows = item.size_bytes - signature.size_bytes
        if (
            grows <= self._budget - self._by_kind.total()
            and not self._overlaps(item)
            and body(item, self._read) not in self._sources
        ):
            self._by_kind[item.kind] -= signature.size_bytes
            self._add(item)

    def _forms(self, candidate: Candidate) -> Iterator[Candidate]:
        forms: tuple[Form, ...] = ("source", "signature") if candidate.signature else ("source",)
        if candidate.kind in ("edge", "endpoint", "service", "outside-system"):
            forms = ("statement",)
        elif candidate.kind == "data-entity":
            forms = ("source", "statement") if candidate.blob else ("statement",)
        for form in forms:
            if not self._overlaps(item := self._sized(candidate, form)):
                yield item

    def _sized(self, candidate: Candidate, form: Form) -> Candidate:
        item = replace(candidate, form=form)
        record = self._heading(item) + body(item, self._read)
        return replace(item, size_bytes=len(record.encode()))

    def _overlaps(self, item: Candidate) -> bool:
        return item.shown is not None and any(
            other.shown[0] <= item.shown[1] and item.shown[0] <= other.shown[1]
            for other in self.items.values()
            if other.blob == item.blob and other.shown and other.citation != item.citation
        )

    def _add(self, item: Candidate) -> None:
        self.items[item.citation] = item
        self._by_kind[item.kind] += item.size_bytes
        if item.form == "source":
            self._source_bytes += item.size_bytes
            self._sources.add(body(item, self._read))
