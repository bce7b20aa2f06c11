from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.knowledge.search.query import parse
from tests.knowledge.support import EXAMPLE
from tests.support import Repo, Store

TEXTS = {
    "chinese": "我们轮换访问令牌",
    "french": "Meet at the café.",
    "camel": "Call rotateToken first.",
    "snake": "Then rotate_token again.",
    "route": "The key a/b:c is odd.",
    "dashed": "Set foo-bar once.",
    "apart": "A bar is no foo.",
    "ordered": "The refresh tokens expire.",
    "reversed": "A token needs a refresh on mobile.",
    "endless": "word " * 5000 + "needle " + "word " * 5000,
    "long": "# Intro\n\nFirst part.\n\n# Middle\n\nThe zeppelin lands.\n\n# End\n\nLast part.",
}


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    store = Store(folder / "home")
    files = {f"{name}.md": text for name, text in TEXTS.items()}
    store.ingest(Repo(folder / "docs").write(files).path)
    return lambda query: store.checkout_client.search(None, query)


def names(found):
    return [hit.path.removeprefix("docs/").removesuffix(".md") for hit in found.results]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("令牌", {"chinese"}),
        ("牌", {"chinese"}),
        ("cafe", {"french"}),
        ("CAFÉ", {"french"}),
        ("rotateToken", {"camel", "snake"}),
        ("rotate_token", {"camel", "snake"}),
        ("a/b:c", {"route"}),
        ("foo-bar", {"dashed"}),
        ('"refresh token', {"ordered"}),
        ("zeppelin AND", {"long"}),
        ("((zeppelin OR", {"long"}),
        ("(" * 2000 + "zeppelin AND x", {"long"}),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_awkward_queries_find_what_was_meant(search, query, first):
    assert set(names(search(query))[: len(first)]) == first


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"refresh token"', {"ordered"}),
        ("“refresh token”", {"ordered"}),
        ('"needs a refresh"', {"reversed"}),
        ('"轮换访问"', {"chinese"}),
        ("refresh AND mobile", {"reversed"}),
        ("refresh NOT mobile", {"ordered"}),
        ("refresh AND NOT mobile", {"ordered"}),
        ('refresh NOT "refresh token"', {"reversed"}),
        ("cafe OR zeppelin", {"french", "long"}),
        ("token AND (expire OR mobile)", {"ordered", "reversed"}),
        ("foo-bar AND set", {"dashed"}),
        ("zeppelin OR NOT token", {"long"}),
        ("zeppelin NOT NOT cafe", {"long", "french"}),
        ("牌 AND 轮换", {"chinese"}),
        ("NOT mobile", set()),
        ("the a to", set()),
        ("", set()),
    ],
)
def test_phrases_and_operators_mean_what_they_say(search, query, expected):
    assert set(names(search(query))) == expected


@given(
    st.lists(st.sampled_from(['"', "(", ")", "AND", "OR", "NOT", "token", "*", "~2", "\\", "é"]))
)
def test_no_query_fails_and_each_result_has_one_of_its_words(search, pieces):
    assert all(hit.highlights for hit in search(" ".join(pieces)).results)


def test_a_result_is_highlighted_and_has_its_surroundings(search):
    [hit] = search("landing zeppelins").results

    assert [hit.text[start:end] for start, end in hit.highlights] == ["zeppelin", "lands"]
    assert hit.snippet == "# Middle The **zeppelin** **lands**."
    assert (hit.before, hit.after) == ("First part.", "# End")
    assert search("令牌").results[0].snippet == "我们轮换访问**令牌**"


def test_a_file_of_one_endless_line_is_shown_around_the_match(search):
    [hit] = search("needle").results

    assert (len(hit.text), hit.text.count("needle"), hit.text.count("…")) == (8003, 1, 2)


def test_a_misspelling_gets_a_hint(search):
    assert search("zepplein AND lands").hint == "zeppelin AND lands"
    assert search("zeppelin lands").hint is None


def test_only_a_query_that_asks_where_something_came_from_gets_lineage(store):
    store.ingest(EXAMPLE)

    def lineage(query):
        hits = store.checkout_client.search(None, query).results
        return [(one.relation, one.stem) for hit in hits for one in hit.lineage]

    assert lineage("token rotation") == []
    assert lineage("where did token rotation come from?") == [
        ("discussed in", "token-replay"),
        ("decided in", "pr-212"),
    ]


def searcher(api, collections):
    api.patch("/stations/default", grants={"knowledge_search": True})
    api.patch("/workers/default", collections=collections)
    run = api.start().rpartition("/")[2]
    return lambda query: api.post("/search", query=query, run=run)


def test_a_participant_who_may_read_nothing_finds_nothing(api):
    api.put("/sources/a", title="Airships", text="The zeppelin a/b:c lands.")
    search = searcher(api, [])

    assert api.post("/search", query="zeppelin")["results"]
    for query in ("zeppelin", "zepelin", "a/b:c", "NOT x", '"zeppelin"'):
        assert search(query) == {"results": [], "hint": None}


@pytest.mark.both_stores
def test_hidden_text_changes_no_score_and_no_hint(api):
    api.put("/collections/board")
    api.put("/sources/open", title="Airships", text="The zeppelin lands.")
    search = searcher(api, ["default"])
    before = search("zeppelin mergr")

    api.put("/sources/hidden", title="Plan", text="zeppelin merger", collection="board")

    assert search("zeppelin mergr") == before
    assert (len(before["results"]), before["hint"]) == (1, None)
    assert api.post("/search", query="zeppelin mergr")["hint"] == "zeppelin merger"


def test_no_run_of_operators_fails_to_parse():
    for tokens in product(["a1", '"b c"', "AND", "OR", "NOT", "(", ")"], repeat=4):
        assert isinstance(parse(" ".join(tokens)).admits("b c"), bool)
