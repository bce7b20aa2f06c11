"""Filling the budget: whole items, in rank order, and no text twice."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import islice

from msgspec.structs import replace

from domain.maps.facts import Lines
from domain.packs import weights as w
from domain.packs.block import Reader, body
from domain.packs.candidate import Candidate, Form
from domain.packs.scoring import Ranked

_ALWAYS_STATEMENTS = frozenset({"edge", "endpoint", "service", "outside-system"})


def admit(
    ranked: Sequence[Ranked], budget_bytes: int, heading: Callable[[Candidate], str], read: Reader
) -> list[Candidate]:
    """The same candidates in the same order, the admitted ones with their form and size."""
    admission = _Admission(budget_bytes, heading, read)
    for kind, count in w.ASSURED.items():
        places = (place for place, one in enumerate(ranked) if one.candidate.kind == kind)
        for place in islice(places, count):
            admission.offer(ranked[place].candidate, place, within_share=True)
    leading = True
    for place, (candidate, needs) in enumerate(ranked):
        leading &= candidate.kind != "symbol"
        if all(citation in admission.items for citation in needs):
            admission.offer(candidate, place, within_share=not leading)
    # Spare room goes first to the source of symbols shown without it, and then to the candidates
    # that their kind's share kept out.
    for item in list(admission.items.values()):
        if item.form != "source" and item.signature:
            admission.widen(item)
    for place, (candidate, needs) in enumerate(ranked):
        if all(citation in admission.items for citation in needs):
            admission.offer(candidate, place, within_share=False)
    # Two symbols can start on one line, and so share a citation. Only the first is admitted.
    return [admission.items.pop(candidate.citation, candidate) for candidate, _ in ranked]


class _Admission:
    def __init__(self, budget: int, heading: Callable[[Candidate], str], read: Reader) -> None:
        self.items: dict[str, Candidate] = {}
        self._budget = self._room = budget
        self._heading = heading
        self._read = read
        self._by_kind: Counter[str] = Counter()
        self._source_bytes = 0
        self._sources: set[str] = set()
        self._shown: defaultdict[str | None, dict[str, Lines]] = defaultdict(dict)

    def offer(self, candidate: Candidate, place: int, *, within_share: bool) -> None:
        """Admit the candidate in the fullest form that its rank and kind allow, if any."""
        room = float(self._room)
        if within_share and candidate.kind in w.SHARES:
            allowed = w.SHARES[candidate.kind] * self._budget
            room = min(room, allowed - self._by_kind[candidate.kind])
        least = len(candidate.citation) + len(candidate.name) + len(candidate.path or "")
        if room < least or candidate.citation in self.items or self._is_within_another(candidate):
            return
        for form, most_bytes in self._forms(candidate, place).items():
            if item := self._fitted(candidate, form, min(room, most_bytes)):
                if not self._is_copy(item):
                    self._add(item)
                return

    def widen(self, named: Candidate) -> None:
        """Replace a symbol's signature or name by its source, if that fits."""
        item = self._fitted(named, "source", self._room + named.size_bytes)
        if item and not self._is_copy(item):
            self._room += named.size_bytes
            self._by_kind[item.kind] -= named.size_bytes
            self._add(item)

    def _forms(self, candidate: Candidate, place: int) -> dict[Form, float]:
        """The forms to try, fullest first, each with the most bytes that it may take."""
        if candidate.kind in _ALWAYS_STATEMENTS or not candidate.blob:
            return {"statement": math.inf}
        if candidate.kind == "data-entity":
            return {"source": math.inf, "statement": math.inf}
        if not candidate.signature:
            return {"source": math.inf}
        for_source = min(
            w.LARGEST_SHARE * self._budget / math.sqrt(1 + place / 2),
            w.SOURCE_SHARE * self._budget - self._source_bytes,
        )
        brief = len(self._heading(candidate)) + w.SIGNATURE_BYTES
        if candidate.signature == candidate.lines:
            return {"source": max(for_source, brief), "statement": math.inf}
        return {"source": for_source, "signature": brief, "statement": math.inf}

    def _fitted(self, candidate: Candidate, form: Form, room: float) -> Candidate | None:
        """The candidate in that form, if it fits. Its text is read only once it might."""
        item = replace(candidate, form=form)
        if (size := len(self._heading(item).encode())) > room:
            return None
        if item.blob and (lines := item.shown):
            characters = map(len, self._read(item.blob)[lines[0] - 1 : lines[1]])
            if size + sum(characters) > room or self._overlaps(item, lines):
                return None
            size += len(body(item, self._read).encode())
        return replace(item, size_bytes=size) if size <= room else None

    def _overlaps(self, item: Candidate, lines: Lines) -> bool:
        return any(
            first <= lines[1] and lines[0] <= last and citation != item.citation
            for citation, (first, last) in self._shown[item.blob].items()
        )

    def _is_within_another(self, candidate: Candidate) -> bool:
        return candidate.signature is not None and self._overlaps(candidate, candidate.signature)

    def _is_copy(self, item: Candidate) -> bool:
        return item.form == "source" and body(item, self._read) in self._sources

    def _add(self, item: Candidate) -> None:
        self.items[item.citation] = item
        self._room -= item.size_bytes
        self._by_kind[item.kind] += item.size_bytes
        if item.shown:
            self._shown[item.blob][item.citation] = item.shown
        if item.form == "source":
            self._source_bytes += item.size_bytes
            self._sources.add(body(item, self._read))
