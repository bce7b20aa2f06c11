import pytest
from msgspec.structs import replace

from domain.entities.card import CARD, Card
from domain.entities.configuration import STATION, WORKER, Station, Worker
from domain.entities.memory import MemoryApproved
from domain.entities.source import COLLECTION, SOURCE, Collection, Source
from domain.runs import supersession
from domain.runs.succession import Namesake, PageWatch, SuccessionDeclared
from domain.runs.watch import Change, Watch, changes_in
from domain.runs.watching import Watching
from tests.runs.deciders.given import EDIT, NOW, POSITION, config, recorded

TITLE = Watch("card/card", 50, ("title",))
PAGE = PageWatch(name="adr-7", page="old", agent="default", since=50)
SUCCESSOR = SuccessionDeclared(
    source="new", version=1, collection="default", names=("adr-7",), folders=("top",)
)
FOR_SHOP = (COLLECTION, "default", Collection(repository="shop"))


def fields_by_stream(watches):
    watches = list(watches)
    assert {one.since for one in watches} == {POSITION}
    return {one.stream: one.fields for one in watches}


def edit(*fields, position=90, by_run=None):
    saved = CARD.saved(body="0" * 64, changed=fields, by_run=by_run)
    return recorded(saved, "card/card", position, version=2)


def retirements(page, *entities, position=91):
    declared = [recorded(SUCCESSOR, "succession", position)]
    return supersession.retirements(config(*entities), Watching(50).adding([page]), declared)


def test_a_run_starts_by_watching_its_task_its_station_and_the_memory_in_scope():
    card = (CARD, "card", Card(title="Fix it", work_order="order"))
    skilled = (WORKER, "default", Worker(skill="build"))
    task = ("title", "description", "fields", "checklist")
    place = ("workflow", "station", "holds", "work_order", "handoff", "external_ref")

    assert fields_by_stream(supersession.at_start(config(card, skilled))) == {
        "card/card": task + place,
        "work_order/order": ("title", "description"),
        "workflow/default": ("factory",),
        "workspace/default": None,
        "factory/default": None,
        "station/default": None,
        "tool_policy/default": None,
        "worker/default": None,
        "skill/build": None,
        "memory_scope/workspace/default": None,
        "memory_scope/factory/default": None,
        "memory_scope/workflow/default": None,
        "memory_scope/station/default": None,
    }


def test_a_source_is_watched_with_all_that_makes_it_readable():
    rule = (SOURCE, "rule", Source(title="Rule", text="Never."))

    assert fields_by_stream(supersession.of_source(config(rule, FOR_SHOP), "rule")) == {
        "source/rule": None,
        "collection/default": ("repository",),
        "workflow/default": ("repositories:shop",),
    }


def test_an_outside_agent_is_watched_in_case_it_is_made_a_worker():
    assert fields_by_stream(supersession.of_agent(config(), "ide")) == {
        "worker/default": None,
        "worker/ide": None,
    }


def test_a_change_names_only_the_fields_that_are_watched():
    assert changes_in([edit("labels", "title")], [TITLE], "run") == [EDIT]


@pytest.mark.parametrize(
    "event",
    [edit("labels"), edit("title", position=50), edit("title", by_run="run")],
    ids=["another field", "before it was read", "the run's own work"],
)
def test_some_saves_of_a_watched_entity_are_no_change(event):
    assert changes_in([event], [TITLE], "run") == []


def test_a_removal_is_a_change_whichever_fields_are_watched():
    removal = recorded(CARD.removed(), "card/card", 90, version=2)

    assert changes_in([removal], [TITLE]) == [replace(EDIT, type="card.removed.v1", fields=())]


def test_a_note_approved_in_scope_is_a_change_to_a_conversations_notes():
    stream = "memory_scope/station/build"
    watches = list(supersession.of_notes([("station", "build")], 50))

    assert watches == [Watch(stream, 50), Watch("station/build", 50, ("workflow",))]
    assert changes_in([recorded(MemoryApproved("note"), stream, 90)], watches) == [
        replace(EDIT, stream=stream, type="memory.approved.v1", fields=("memory:note",))
    ]


def test_a_readable_successor_retires_a_page_that_was_given_before_it():
    change = Change(
        stream="source/new",
        type="source.saved.v1",
        fields=("supersedes",),
        position=90,
        actor="ann",
        time=NOW,
        created=True,
    )

    assert retirements(PAGE) == ([change], [])
    assert retirements(PAGE, position=50) == ([], [])


def test_an_unreadable_successor_retires_nothing_until_its_collection_is_opened():
    assert retirements(PAGE, FOR_SHOP) == (
        [],
        [
            Watch("collection/default", POSITION, ("repository",)),
            Watch("workflow/default", POSITION, ("repositories:shop",)),
        ],
    )


def test_a_successor_that_means_a_nearer_page_retires_nothing_until_that_one_moves():
    page = replace(PAGE, namesakes=(Namesake("top", "nearer"),))

    assert retirements(page) == ([], [Watch("source/nearer", 50, ("path", "collection"))])


def test_the_stations_fingerprint_follows_its_parts_and_not_the_card():
    usual = supersession.station_fingerprint(config())
    other_worker = (STATION, "default", Station(worker="aide")), (WORKER, "aide", Worker())

    assert supersession.station_fingerprint(config((CARD, "card", Card(title="Other")))) == usual
    assert supersession.station_fingerprint(config(*other_worker)) != usual
