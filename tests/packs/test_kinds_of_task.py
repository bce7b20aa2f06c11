import pytest

from application.packs import stored
from domain.packs import weights
from domain.packs.query import Query
from domain.packs.signals.measure import measure
from domain.packs.task import read_task
from tests.support import TODAY, names

KINDS = ("table", "list", "quote", "link", "code", "title")
APPLICATION = {
    "app/settings.py": "import os\n\nSIGNUP_OPEN = os.getenv('SIGNUP') == '1'\nPAGE_ROWS = 20\n",
    "app/views.py": """
        from app import settings


        def sign_up(request):
            if not settings.SIGNUP_OPEN:
                return 403
            return render("join.html", {"signup_open": True})


        def sign_out(request):
            return request.session.close()
    """,
    "app/templates/base.html": "<nav>\n{% if signup_open %}<a>Join</a>{% endif %}\n</nav>\n",
    "app/cli.py": """
        import argparse


        def parse_args():
            parser = argparse.ArgumentParser()
            parser.add_argument("--port", type=int)
            return parser.parse_args()
    """,
    "app/webhooks.py": "def send_webhook(url, body):\n    return post(url, body, retries=0)\n",
}


@pytest.fixture
def application(shop):
    return shop.write(APPLICATION)


@pytest.mark.parametrize("task", ["SIGNUP_OPEN", "`SIGNUP_OPEN`?", " SIGNUP_OPEN\n"])
def test_a_bare_name_gets_its_definition_and_then_its_uses(store, application, task):
    items = store.pack(application, task).items

    assert [(item.path, item.reason.split()[0]) for item in items[:3]] == [
        ("app/settings.py", "defines"),
        ("app/views.py", "uses"),
        ("app/templates/base.html", "uses"),
    ]
    assert "sign_out" not in [item.name for item in items]


def test_a_bare_name_is_not_padded_with_docs_or_with_tests_that_lack_it(store, application):
    test = "def test_signup_page_is_open_to_all():\n    assert page.is_open\n"

    items = store.pack(application.write({"tests/test_pages.py": test}), "SIGNUP_OPEN").items

    assert not {"doc", "test"} & {item.kind for item in items}


@pytest.mark.parametrize(
    "task", ["where is the visit id computed?", "Where does `visitId` come from"]
)
def test_asking_where_a_value_is_set_gets_that_line_and_not_those_that_pass_it_on(
    store, repo, task
):
    files = {
        "visits/page.js": "export function visitPage(query) {\n"
        "  const visitId = query.get('visitId');\n  return show(visitId);\n}\n",
        "collect.js": "export function collect(ip, salt) {\n"
        "  const visitId = uuid(ip, salt);\n  return save(visitId);\n}\n",
    }

    first, *others = store.pack(repo.write(files), task).items

    assert (first.name, first.reason) == ("collect", weights.SETS_NAME.reason)
    assert weights.SETS_NAME.reason not in [item.reason for item in others]


def test_a_flag_that_is_not_there_yet_gets_the_other_flags(store, application):
    assert names(store.pack(application, "add --quiet"))[0] == "parse_args"


@pytest.mark.parametrize(
    "task",
    [
        "服务器很慢的时候 webhook 不会重试",
        "Сбой webhook, если сервер отвечает медленно",
        "El webhook falla cuando el servidor responde tarde",
    ],
)
def test_one_english_term_is_enough_in_another_language(store, application, task):
    assert names(store.pack(application, task))[0] == "send_webhook"


@pytest.mark.parametrize(
    "task",
    [
        "Send my aunt a birthday card with flowers",
        "今天天气怎么样",
        "Wie wird das Wetter in der Stadt?",
    ],
)
def test_an_unrelated_sentence_gets_nothing(store, application, task):
    pack = store.pack(application, task)

    assert (pack.items, pack.confidence) == ((), 0)


def test_confidence_is_high_for_one_clear_file_and_lower_among_several(store, repo):
    source = "def total(invoice, discount):\n    return invoice.sum({0}) - discount\n"
    repo.write({f"kind{n}.py": source.format(n) for n in range(8)})
    task = "The invoice total ignores the discount"

    among_several, clear = (store.pack(repo, one) for one in (task, f"{task} in kind3.py"))

    assert among_several.items
    assert among_several.confidence < 0.3
    assert 0.7 < clear.confidence <= 1


def test_a_recorded_pack_keeps_its_confidence(store, shop):
    pack = store.pack(shop, "Rotate the refresh token")

    shown = store.call(stored.get_selection, stored.GetSelection(pack.selection))

    assert shown.confidence == pack.confidence > 0


def test_a_bundle_ranks_below_the_files_that_it_was_made_from(store, repo):
    def function(name):
        return f"function {name}(text) {{\n  row = split(text)\n  row.{name}()\n  done(row)\n}}\n"

    parts = {
        f"src/{kind}.js": "".join(function(f"{kind}Row{n}") for n in range(4)) for kind in KINDS
    }
    repo.write(parts | {"lib/all.js": "".join(parts.values())})

    items = store.pack(repo, "Splitting a table row loses text").items

    assert items[0].path == "src/table.js"


def test_generated_code_ranks_below_what_people_write(store, repo):
    code = "func ParseHeader(line string) string {\n\treturn line[%d:]\n}\n"
    marker = "// Code generated by a tool. DO NOT EDIT.\n\n"
    repo.write({"a.go": f"{marker}package a\n\n{code % 1}", "b.go": f"package a\n\n{code % 2}"})

    first, *others = store.pack(repo, "The header line is parsed wrongly").items

    assert first.path == "b.go"
    assert "is_generated" not in first.signals
    assert all(item.signals["is_generated"] < 0 for item in others if item.name == "ParseHeader")


def test_what_usually_changes_with_the_best_file_rises(store, repo):
    source = "def export_{0}(report):\n    return report.{0}\n"
    repo.write({f"{name}.py": source.format(name) for name in ("csv", "html", "json")}).commit(
        "Add"
    )
    for number in range(3):
        for name in ("csv", "json"):
            repo.edit(f"{name}.py", "\n    return", f"\n    wait({number})\n    return")
        repo.commit("Tidy")

    corpus = store.corpus(repo)
    measures = measure(corpus, Query(read_task("The csv export drops a report", ""), TODAY))

    values = measures.signals[weights.CHANGES_WITH_BEST]
    follows = dict(zip(map(corpus.path_of, measures.nodes), values, strict=True))
    assert follows["json.py"] > 2 * follows["html.py"] > 0
