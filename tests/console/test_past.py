"""A page about the past shows what was so then, and a pack's page says why it lacks code."""

import re
from html import unescape

import pytest

from tests.console.support import W, sign_in

TASK = "Rotate the refresh token"


def heading(page):
    return re.search(r"<h1>(.*?)</h1>", page.text)[1]


def search(api, run):
    """Gives the citation of the one result."""
    [found] = api.post("/search", run=run.rpartition("/")[2], query="refresh")["results"]
    return found["citation"]


@pytest.fixture
def searched(api):
    """Two runs. The first searched twice, and the source was different all three times."""
    api.patch("/stations/default", grants={"knowledge_search": True})
    first, second = api.start("first"), api.start("second")
    citations = set()
    for run, when in ((first, "daily"), (first, "weekly"), (second, "never")):
        api.put("/sources/note", title="Rotation", text=f"{TASK} {when}.")
        citations.add(search(api, run))
    [citation] = citations
    return first, second, citation


def test_a_citation_in_a_timeline_opens_what_that_search_delivered(api, client, searched):
    sign_in(client, api.token)

    links = re.findall(r'class="citation" href="(.+?)"', client.get(W + searched[0]).text)

    pages = [client.get(unescape(link)).text for link in links]
    assert [re.search(rf"{TASK} (\w+)", page)[1] for page in pages] == ["daily", "weekly"]


@pytest.mark.both_stores
def test_a_citation_is_opened_within_a_run_or_one_search(api, searched):
    first, second, citation = searched
    path, run = f"/citations/{citation}", first.rpartition("/")[2]
    steps = api.get(f"{first}/timeline")["items"]
    earliest = next(step["position"] for step in steps if step["type"] == "run.searched.v1")

    opened = [api.get(path, **within) for within in ({"position": earliest}, {"run": run}, {})]

    assert [(one["text"].split()[-1], f"/runs/{one['run']}") for one in opened] == [
        *(("daily.", first), ("weekly.", first), ("never.", second))
    ]
    assert f"at position {earliest + 1} " in api.refusal(404, "GET", path, position=earliest + 1)


def test_an_attempt_opens_nothing_that_another_run_was_given(api, searched):
    first, second, citation = searched
    attempt, path = api.holding(api.post(f"{second}/attempts")["token"]), f"/citations/{citation}"
    steps = api.get(f"{first}/timeline")["items"]
    earliest = next(step["position"] for step in steps if step["type"] == "run.searched.v1")

    assert attempt.get(path)["text"] == f"{TASK} never.\n"
    attempt.refusal(404, "GET", path, run=first.rpartition("/")[2])
    attempt.refusal(404, "GET", path, position=earliest)


def test_a_run_is_headed_by_the_title_that_its_card_had(api, client):
    sign_in(client, api.token)
    run = api.start(title=TASK)

    api.patch("/cards/card", title="Add up an invoice")
    assert heading(client.get(W + run)) == TASK
    api.delete("/cards/card")
    page = client.get(W + run)
    assert heading(page) == TASK
    then = re.search(r'href="([^"]+)">as it was at the start', page.text)[1]
    assert heading(client.get(then)) == TASK


def try_task(api, client, task=TASK):
    form = {"csrf": sign_in(client, api.token), "repository": "shop", "task": task}
    return client.post(f"{W}/try", data=form)


@pytest.mark.parametrize(
    ("path", "fields", "cause"),
    [
        ("/switches/default", {"holdout_percent": 100}, "its card was held out"),
        ("/repositories/shop", {"live": False}, "the connection to it was not live"),
        ("/repositories/shop", {"main_branch": "unmapped"}, "the run had no map of it"),
    ],
)
def test_an_empty_pack_names_its_cause_even_once_that_is_mended(
    api, client, store, shop, path, fields, cause
):
    store.index(shop)
    api.put(path, **fields)

    page = try_task(api, client)
    api.put(path)

    run = re.search(rf'href="({W}/runs/[^"]+)"', page.text)[1]
    for text in (page.text, client.get(page.url).text, client.get(run).text):
        assert cause in text
        assert "Name a file" not in text


def test_the_task_is_blamed_only_if_every_map_was_read(api, client, store, shop):
    store.index(shop)

    page = try_task(api, client, "Zyzzyva")

    assert "Nothing matched this task" in page.text
    assert "has no code" not in page.text


def test_a_tried_task_names_the_branch_that_it_read(api, client, store, shop):
    shop.git("switch", "--quiet", "--create", "feature/rotation")
    store.index(shop.commit("Work on it"))

    page = try_task(api, client)

    assert "shop at feature/rotation" in page.text
    assert "map of the main branch" not in client.get(f"{W}/try").text


def test_what_was_typed_is_tried_even_if_its_card_has_been_retitled(api, client, store, shop):
    store.index(shop)
    try_task(api, client)
    [card] = api.get("/cards")["items"]
    api.patch(f"/cards/{card['id']}", title="Add up an invoice")

    page = try_task(api, client)

    assert heading(page) == TASK
    assert "Rotator.rotate" in page.text
