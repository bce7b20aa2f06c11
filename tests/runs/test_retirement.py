"""A page that another page supersedes stops the runs that were given it."""

import random

import pytest

TASK = "Rotate the refresh token"


def page(front="", text="Bicycles go in the cellar."):
    return f"---\ntype: decision\n{front}\n---\n{text}"


def put(api, id, text, path=None, collection="default"):
    path = path or f"decisions/{id}.md"
    return api.put(f"/sources/{id}", title=id, text=text, path=path, collection=collection)


def given(api, **who):
    run = api.start()
    assert "old" in {item["source"] for item in api.post(f"{run}/selections", **who)["items"]}
    return run


def named(api, run):
    """The streams that a checkpoint names. Reading the run has said the same beforehand."""
    seen, checked = api.get(run), api.post(f"{run}/checkpoints")
    assert seen["changes"] == checked["changes"]
    return [change["stream"] for change in checked["changes"]]


@pytest.fixture
def old(api):
    api.put("/collections/theirs", repository="theirs")
    put(api, "old", page("id: ADR-7\naliases: [Token rule]", TASK), "projects/a/decisions/old.md")


@pytest.mark.both_stores
def test_a_new_page_that_supersedes_a_given_one_supersedes_the_run(api, old):
    run = given(api)

    saved = put(api.acting_as("editor", subject="author"), "new", page("supersedes: old"))

    [change] = api.post(f"{run}/checkpoints")["changes"]
    assert (change["stream"], change["fields"]) == ("source/new", ["supersedes"])
    assert (change["position"], change["actor"]) == (saved["position"], "author")


@pytest.mark.parametrize(
    ("front", "retires"),
    [
        ("Supersedes: '[[Old|the rule]]'", True),
        ("supersedes: adr-7", True),
        ("supersedes: [other, token rule]", True),
        ("supersedes: ../a/decisions/old.md", True),
        ("relations: [{type: supersedes, target: old}]", True),
        ("supersedes: old\nexpires: 2001-01-01", True),
        ("supersedes: old\nstatus: proposed", False),
        ("supersedes: old\nstatus: rejected", False),
        ("supersedes: other", False),
        ("supersedes: b/decisions/old", False),
        ("depends_on: old", False),
    ],
)
def test_an_edit_supersedes_the_run_exactly_if_it_withdraws_the_page(api, old, front, retires):
    put(api, "new", page())
    run = given(api)

    put(api, "new", page(front))

    assert named(api, run) == ["source/new"] * retires
    assert api.post("/thread", id="old")["withdrawn"] == ("superseded" if retires else None)


@pytest.mark.both_stores
def test_a_checkpoint_sees_a_successor_saved_earlier_in_its_batch(api, old):
    run = given(api)
    successor = {"title": "New", "text": page("supersedes: old")}

    commands = [
        {"method": "PUT", "path": "/sources/new", "body": successor},
        {"method": "POST", "path": f"{run}/checkpoints"},
    ]

    assert api.post("/batch", commands=commands)["results"][1]["verdict"] == "superseded"


def test_an_ingested_successor_retires_a_page_that_a_search_gave(api, old):
    api.patch("/stations/default", grants={"knowledge_search": True})
    run = api.start(id="run")
    assert api.post("/search", query="refresh", run="run")["results"]

    successor = {"title": "New", "text": page("supersedes: old")}
    api.post("/collections/default/files", save={"new": successor})

    assert named(api, run) == ["source/new"]


def test_a_source_retires_a_repositorys_decision_record(api, store, shop):
    store.index(shop.write({"docs/adr/0001-tokens.md": f"# {TASK}\n\nStatus: Accepted\n"}))
    api.put("/workflows/default", repositories=["shop"])
    run = api.start()
    assert "0001-tokens.md" in api.post(f"{run}/selections")["block"]

    put(api, "new", page("supersedes: 0001-tokens"))

    assert named(api, run) == ["source/new"]


@pytest.mark.parametrize("saved_first", [True, False])
@pytest.mark.parametrize(
    ("path", "body", "stream"),
    [
        ("/sources/new", {"collection": "default"}, "source/new"),
        ("/collections/theirs", {"repository": None}, "collection/theirs"),
        ("/workflows/default", {"repositories": ["theirs"]}, "workflow/default"),
    ],
)
def test_a_hidden_successor_counts_once_it_can_be_read(api, old, saved_first, path, body, stream):
    run = None if saved_first else given(api)
    put(api, "new", page("supersedes: old"), collection="theirs")
    run = run or given(api)
    assert named(api, run) == []

    api.patch(path, **body)

    assert named(api, run) == [stream]


def test_a_successor_that_only_another_member_may_read_retires_nothing(api, old):
    api.put("/collections/vault")
    api.put("/workers/aide", collections=["default"])
    api.put("/crews/pair", leader="default", members=["aide"])
    api.patch("/stations/default", crew="pair")
    run = given(api, agent="aide")

    put(api, "new", page("supersedes: old"), collection="vault")

    assert named(api, run) == []


def test_a_link_to_a_nearer_namesake_counts_once_that_one_is_gone(api, old):
    put(api, "namesake", page(), "projects/b/decisions/old.md")
    run = given(api)
    put(api, "new", page("supersedes: old"), "projects/b/decisions/new.md")
    assert named(api, run) == []

    api.delete("/sources/namesake")

    assert named(api, run) == ["source/namesake"]


def test_among_namesakes_a_run_stops_exactly_if_its_own_page_is_withdrawn(api):
    draw, outcomes = random.Random(13), set()

    def folder():
        return "".join(f"{step}/" for step in draw.choices("ab", k=draw.randint(0, 3)))

    for _ in range(30):
        own, *others = dict.fromkeys(folder() for _ in range(3))
        put(api, "old", page(text=TASK), f"{own}rule.md")
        for number, other in enumerate(others):
            put(api, f"other{number}", page(), f"{other}rule.md")
        run = given(api)

        link = draw.choice(["rule", f"{folder()}rule.md"])
        put(api, "new", page(f"supersedes: {link}"), f"{folder()}next.md")

        is_withdrawn = not api.post("/search", query="refresh")["results"]
        assert named(api, run) == ["source/new"] * is_withdrawn
        outcomes.add(is_withdrawn)
        api.post(f"{run}/finish")
        for source in api.get("/sources")["items"]:
            api.delete(f"/sources/{source['id']}")
    assert outcomes == {True, False}
