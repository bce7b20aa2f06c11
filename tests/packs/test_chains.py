"""A question about how one thing reaches another gets the chain between them, in order."""

import pytest

from domain.packs import leaders
from domain.packs.leaders.question import question_in
from domain.packs.query import Query, Question
from domain.packs.task import read_task
from tests.support import TODAY

APP = {
    "widget/beacon.js": """
        const target = `${location.origin}__INTAKE_PATH__`;

        export function submit(body) {
          return fetch(target, { method: 'POST', body });
        }
    """,
    "build.config.js": "export default { __INTAKE_PATH__: process.env.INTAKE || '/api/intake' };",
    "panel/totals.js": """
        export function loadTotals(http, site) {
          return http.get('sites/' + site + '/totals');
        }
    """,
    "schema.sql": """
        CREATE TABLE hits (id int);
        CREATE TABLE visitors (id int);
    """,
    "server/app.py": """
        from flask import Flask

        from server.queries import count_hits, keep_hit, keep_visitor

        app = Flask(__name__)


        @app.post("/api/intake")
        def intake(body):
            keep_visitor(body)
            check = body.size
            check += 1
            if body.kind == "impression":
                keep_hit(body)


        @app.get("/api/sites/<site>/totals")
        def totals(site):
            return count_hits(site)
    """,
    "server/queries.py": """
        def keep_visitor(body):
            body.run("INSERT INTO visitors VALUES (1)")


        def keep_hit(body):
            insert_row(body)


        def insert_row(body):
            body.run("INSERT INTO hits VALUES (1)")


        def count_hits(site):
            return site.run("SELECT count(*) FROM hits")
    """,
}


@pytest.fixture
def app(repo):
    return repo.write(APP).commit("Start")


def chain(store, app, task):
    items = store.pack(app, task).items
    found = [item.name for item in items if "on_chain" in item.signals]
    assert [item.name for item in items[: len(found)]] == found
    return found


def test_the_chain_crosses_a_request_and_follows_what_the_question_is_about(store, app):
    def of(thing):
        return chain(store, app, f"How does {thing} get from the widget script to the database?")

    assert of("an impression") == ["submit", "intake", "keep_hit", "insert_row", "hits"]
    assert of("a visitor") == ["submit", "intake", "keep_visitor", "visitors"]
    assert of("a banana") == []


def test_exact_names_are_the_ends(store, app):
    assert chain(store, app, "How does `submit` reach insert_row?") == [
        *("submit", "intake", "keep_hit", "insert_row")
    ]
    assert chain(store, app, "How does POST /api/intake reach keep_hit?") == ["intake", "keep_hit"]


def test_data_that_is_fetched_travels_against_the_calls(store, app):
    found = chain(store, app, "How do totals get from the database to the panel?")

    assert found == ["hits", "count_hits", "totals", "loadTotals"]


def test_each_step_holds_the_line_that_makes_the_next(store, app):
    corpus, question = store.corpus(app), Question("`submit`", "keep_hit")

    found = leaders.find(corpus, Query(read_task("", ""), TODAY, question=question))

    assert [[corpus.text_of(one.node)[at - 1].strip() for at in one.lines] for one in found] == [
        ["return fetch(target, { method: 'POST', body });"],
        ["keep_hit(body)"],
        [],
    ]


def test_the_chain_goes_from_an_interface_to_what_implements_it(store, repo):
    source = """
        interface IMailer {
            void SendNotice();
        }
        class Mailer : IMailer {
            public void SendNotice() { Smtp.OpenSocket(); }
        }
        class Smtp {
            public static void OpenSocket() { }
        }
        class Signup {
            public void AddUser(IMailer mailer) { mailer.SendNotice(); }
        }
    """

    found = chain(store, repo.write({"App.cs": source}), "How does AddUser reach OpenSocket?")

    assert found == ["Signup.AddUser", "IMailer.SendNotice", "Mailer.SendNotice", "Smtp.OpenSocket"]


def test_a_request_goes_to_the_api_and_not_to_a_page_with_the_same_path(store, app):
    page = '@app.get("/sites/<site>/totals")\ndef totals_page(site):\n    return count_hits(site)\n'
    app.edit("server/app.py", "@app.post", f"{page}\n\n@app.post")

    found = chain(store, app, "How does loadTotals reach count_hits?")

    assert found == ["loadTotals", "totals", "count_hits"]


def test_with_no_chain_the_pack_is_the_ordinary_one(store, app):
    pack = store.pack(app, "How does insert_row reach keep_visitor?")

    assert {"insert_row", "keep_visitor"} <= {item.name for item in pack.items}
    assert not any("on_chain" in item.signals for item in pack.items)


def test_a_chain_is_replayed_identically(api, store, app):
    pack = store.pack(app, "How does an impression get from the widget to the database?")

    assert api.get(f"/selections/{pack.selection}/replay")["identical"]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        (
            "How does an order get from the cart to the ledger?",
            ("the cart", "the ledger", "an order"),
        ),
        ("how is a job passed from A down to B", ("A", "B", "a job")),
        ("How does a click from A end up in B? I am lost.", ("A", "B", "a click")),
        ("Explain how A reaches B.", ("A", "B", "")),
        ("How is B called from A?", ("A", "B", "")),
        ("What is the call chain from A to B", ("A", "B", "")),
        ("Trace an order from A through the queue to B", ("A", "B", "an order the queue")),
        ("What happens between A and B?", ("A", "B", "")),
        ("How do I get from version 1 to version 2?", None),
        ("How to call the API from a script", None),
        ("Move the cache from memory to disk", None),
        ("How does the cache work?", None),
    ],
)
def test_a_question_is_told_from_other_tasks(title, expected):
    assert question_in(title) == expected
