"""Filling the budget: whole items, each kind within its share, and no text twice."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from domain.packs import weights as w
from domain.packs.block import Reader, body
from domain.packs.candidate import Candidate, Form
from domain.packs.excerpts.items import Shown
from domain.packs.excerpts.offer import Offer
from domain.packs.scoring import Ranked, Weights

_ALWAYS_STATEMENTS = frozenset({"edge", "endpoint", "service", "outside-system"})
_AFTER_CODE = frozenset({"symbol", "edge", "doc"})
_CLOSELY_LINKED_SHARE = Weights()[w.NEAR] * w.CLOSELY_LINKED
_WRITTEN_FOR_READERS = frozenset({"knowledge", "incident", "node"})


class Admitted(NamedTuple):
    items: list[Candidate]
    """With their form and size."""
    shown: set[str]
    """The citations of the candidates that are items, or that an item shows."""


def admit(
    ranked: Sequence[Ranked],
    code: Offer,
    insisted: Collection[str],
    budget_bytes: int,
    heading: Callable[[Candidate], str],
    read: Reader,
) -> Admitted:
    """`insisted` are the citations of what leads whatever its signals say."""
    admission = _Admission(budget_bytes, heading, read)
    floor = max((one.candidate.score for one in ranked), default=0) - w.USEFUL_RANGE
    if code.has_leaders:  # they are the answer, and bring their own tests
        ranked = [one for one in ranked if _adds_to_leaders(one.candidate, insisted)]
    useful = [one for one in ranked if one.candidate.score >= floor or _is_invited(one)]

    admission.offer(takewhile(lambda one: not code.holds(one.candidate), useful), shared=False)
    code.claim(admission.room)
    admission.show(code.shown())
    admission.offer((one for one in ranked if one.candidate.citation in insisted), shared=False)
    admission.offer(map(Ranked, code.runners_up))
    for kind, count in w.ASSURED.items():
        admission.offer(islice((one for one in ranked if one.candidate.kind == kind), count))
    admission.offer(
        one
        for one in useful
        if not (one.candidate.kind in _AFTER_CODE or code.holds(one.candidate))
    )
    code.fill(max(admission.room - int(w.POINTERS_SHARE * budget_bytes), 0))
    admission.show(code.shown())
    admission.offer(useful, most_bytes=max(w.POINTERS_SHARE * budget_bytes, w.WHOLE_BYTES))
    admission.offer(one for one in useful if one.candidate.kind != "symbol")
    admission.offer(
        (one for one in useful if one.candidate.kind in _WRITTEN_FOR_READERS), shared=False
    )
    return Admitted(list(admission.items.values()), admission.shown)


def admit_in_order(
    ranked: Sequence[Ranked], budget_bytes: int, heading: Callable[[Candidate], str], read: Reader
) -> Admitted:
    """Whatever fits, however unlikely it is to be of use: the reader has asked for just these."""
    admission = _Admission(budget_bytes, heading, read, whole_bytes=w.MORE_SHARE * budget_bytes)
    admission.offer(ranked, shared=False)
    return Admitted(list(admission.items.values()), admission.shown)


def _adds_to_leaders(candidate: Candidate, insisted: Collection[str]) -> bool:
    return candidate.kind not in ("doc", "test") or candidate.citation in insisted


def _is_invited(one: Ranked) -> bool:
    """Whether it is worth its room however far it trails the best code."""
    is_linked = one.candidate.signals.get(w.NEAR.name, 0) >= _CLOSELY_LINKED_SHARE
    return is_linked or bool(one.needs) or one.candidate.kind in _WRITTEN_FOR_READERS


class _Admission:
    def __init__(
        self,
        budget: int,
        heading: Callable[[Candidate], str],
        read: Reader,
        whole_bytes: float = w.WHOLE_BYTES,
    ) -> None:
        self._whole_bytes = whole_bytes
        self.items: dict[str, Candidate] = {}
        self.shown: set[str] = set()
        self.room = self._budget = budget
        self._heading = heading
        self._read = read
        self._by_kind: Counter[str] = Counter()
        self._bodies: dict[str, str] = {}
        self._by_blob: defaultdict[str | None, dict[str, Candidate]] = defaultdict(dict)

    def offer(
        self, candidates: Iterable[Ranked], *, shared: bool = True, most_bytes: float = math.inf
    ) -> None:
        """Admit each in the fullest form that fits. If `shared`, its kind's share is a limit."""
        reserved = max(self.room - most_bytes, 0)
        for candidate, needs in candidates:
            room = self.room - reserved
            if shared and candidate.kind in w.SHARES:
                allowed = w.SHARES[candidate.kind] * self._budget
                room = min(room, allowed - self._by_kind[candidate.kind])
            least = len(candidate.citation) + len(candidate.name) + len(candidate.path or "")
            if room >= least and self.shown.issuperset(needs) and not self._is_shown(candidate):
                self._offer(candidate, room)

    def show(self, code: Iterable[Shown]) -> None:
        """Admit the excerpts and the whole symbols, each in place of whatever it has grown over."""
        for item, stands_for in code:
            replaced = {one.citation: one for one in self._overlapping(item)}
            if item.citation in self.items:
                replaced[item.citation] = self.items[item.citation]
            freed = sum(one.size_bytes for one in replaced.values())
            if fitted := self._fitted(item, "source", self.room + freed):
                for one in replaced.values():
                    self._remove(one)
                if not self._is_copy(fitted):
                    self._add(fitted)
                    self.shown.update(stands_for)

    def _offer(self, candidate: Candidate, room: float) -> None:
        for form, most_bytes in self._forms(candidate).items():
            item = self._fitted(candidate, form, min(room, most_bytes))
            if item and not self._overlapping(item):
                if not self._is_copy(item):
                    return self._add(item)
                if form == "source":
                    return None
        return None

    def _forms(self, candidate: Candidate) -> dict[Form, float]:
        """The forms to try, fullest first, each with the most bytes that it may take."""
        if candidate.kind in _ALWAYS_STATEMENTS or not candidate.blob:
            return {"statement": math.inf}
        if candidate.kind == "data-entity":
            return {"source": math.inf, "statement": math.inf}
        if not candidate.signature:
            return {"source": math.inf}
        if candidate.signature == candidate.lines:
            return {"source": self._whole_bytes, "statement": math.inf}
        brief = len(self._heading(candidate)) + w.SIGNATURE_BYTES
        return {"source": self._whole_bytes, "signature": brief, "statement": math.inf}

    def _fitted(self, candidate: Candidate, form: Form, room: float) -> Candidate | None:
        """The candidate in that form, if it fits. Its text is read only once it might."""
        item = replace(candidate, form=form)
        if (size := len(self._heading(item).encode())) > room:
            return None
        if item.blob and (lines := item.shown):
            if size + sum(map(len, self._read(item.blob)[lines[0] - 1 : lines[1]])) > room:
                return None
            size += len(body(item, self._read).encode())
        return replace(item, size_bytes=size) if size <= room else None

    def _overlapping(self, item: Candidate) -> list[Candidate]:
        lines = item.shown
        return [
            other
            for other in self._by_blob[item.blob].values()
            if lines and other.shown and other.shown[0] <= lines[1] and lines[0] <= other.shown[1]
        ]

    def _is_shown(self, candidate: Candidate) -> bool:
        if self._overlapping(replace(candidate, form="signature")):
            self.shown.add(candidate.citation)
        return candidate.citation in self.shown

    def _is_copy(self, item: Candidate) -> bool:
        text = body(item, self._read)
        if item.form == "signature":
            return any(text in other for other in self._bodies.values())
        return bool(text) and text in self._bodies.values()

    def _add(self, item: Candidate) -> None:
        self.items[item.citation] = self._by_blob[item.blob][item.citation] = item
        self._bodies[item.citation] = body(item, self._read)
        self.shown.add(item.citation)
        self.room -= item.size_bytes
        self._by_kind[item.kind] += item.size_bytes

    def _remove(self, item: Candidate) -> None:
        del self.items[item.citation], self._by_blob[item.blob][item.citation]
        del self._bodies[item.citation]
        self.room += item.size_bytes
        self._by_kind[item.kind] -= item.size_bytes
