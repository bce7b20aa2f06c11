"""The rules of memory, with no store."""

from itertools import product
from typing import get_args

import pytest
from msgspec.structs import replace

from domain.entities import memory
from domain.entities.memory import Memory, MemoryApproved, MemoryRetired, MemoryRevised, Status
from domain.errors import Conflict, Forbidden
from tests.runs.deciders.given import recorded

NOTE = Memory(text="Be brief.", scope="station", scope_id="build")
MOVES = {
    ("proposed", "approved"): [MemoryApproved("note")],
    ("proposed", "rejected"): [],
    ("approved", "retired"): [MemoryRetired("note")],
}
OTHER_MOVES = [
    (before, after)
    for before, after in product(get_args(Status), ("approved", "rejected", "retired"))
    if before != after and (before, after) not in MOVES
]


@pytest.mark.parametrize("status", get_args(Status))
def test_the_same_proposal_again_saves_nothing_whatever_became_of_it(status):
    assert memory.propose("note", None, NOTE) == [NOTE]
    assert memory.propose("note", replace(NOTE, status=status), NOTE) == []


@pytest.mark.parametrize("other", [{"text": "Be long."}, {"scope_id": "review"}])
def test_another_proposal_under_the_same_id_is_refused(other):
    with pytest.raises(Conflict, match="says something else"):
        memory.propose("note", NOTE, replace(NOTE, **other))


def test_an_attempt_proposes_only_for_its_own_scopes():
    own = {"station": "build"}

    assert memory.scope_for_attempt(own, "station", None) == "build"
    assert memory.scope_for_attempt(own, "station", "build") == "build"
    with pytest.raises(Forbidden, match="only for its own station"):
        memory.scope_for_attempt(own, "station", "review")


@pytest.mark.parametrize(("before", "after"), MOVES)
def test_approval_and_retirement_change_the_scope_and_rejection_does_not(before, after):
    moved = memory.with_status("note", replace(NOTE, status=before), after)

    assert moved == replace(NOTE, status=after)
    assert memory.effect("note", before, after) == MOVES[before, after]
    assert memory.with_status("note", moved, after) == moved


@pytest.mark.parametrize(("before", "after"), OTHER_MOVES)
def test_any_other_change_of_status_is_refused(before, after):
    with pytest.raises(Conflict, match=f"is {before}, so it cannot be {after}"):
        memory.with_status("note", replace(NOTE, status=before), after)


@pytest.mark.parametrize(
    ("status", "events"), [("proposed", []), ("approved", [MemoryRevised("note")])]
)
def test_a_revision_changes_the_scope_only_if_the_note_is_in_force(status, events):
    note = replace(NOTE, status=status)

    assert memory.with_text("note", note, "Be long.") == replace(note, text="Be long.")
    assert memory.effect("note", status, status) == events


@pytest.mark.parametrize("status", ["rejected", "retired"])
def test_a_note_that_was_turned_down_or_retired_is_not_revised(status):
    with pytest.raises(Conflict, match="Propose a new one"):
        memory.with_text("note", replace(NOTE, status=status), "Be long.")


def test_notes_are_in_force_in_the_order_of_their_approval():
    events = [*map(MemoryApproved, "cab"), MemoryRevised("c"), MemoryRetired("a")]
    history = (recorded(event, position=at) for at, event in enumerate(events, 1))

    assert list(memory.IN_FORCE.fold(history)) == ["c", "b"]
