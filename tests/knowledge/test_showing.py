"""A result shows the line that matched, whatever the text's length or script."""

import re
from html import unescape
from unicodedata import normalize

import pytest
from starlette.testclient import TestClient
from typer.testing import CliRunner

from api.checkouts.client import open_checkout
from api.cli.main import application
from api.mcp.search import answer_of
from tests.console.support import W, sign_in
from tests.knowledge.support import manifest, page, stems
from tests.support import Repo, Store

FILLER = "".join(f"\tstep{number}(order)\n" for number in range(70))
ORDERS = f"""package shop

// Refund pays back. It is never run
// during the quarterly stocktake.
func Refund(order Order) {{
{FILLER}}}

func UpdateOrder(order Order) {{
\tlog("late order")
{FILLER}\tif order.SkipLateFees {{
\t\treturn
\t}}
{FILLER}}}
"""
LEDGER = f"""class Ledger:
    def audit(self):
        return "signature currency"
{"".join(f"    column{number} = {number}{chr(10)}" for number in range(70))}    currency = "EUR"
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("showing")
    repo = Repo.create(folder / "shop").write({"orders.go": ORDERS, "ledger.py": LEDGER})
    return Store(folder / "home"), repo


def search(shop, query):
    store, repo = shop
    return store.checkout_client.search(open_checkout(store.settings, repo.path, None), query)


def test_a_long_function_is_shown_by_its_signature_and_the_lines_around_the_match(shop):
    hit = search(shop, "SkipLateFees").results[0]

    lines = hit.text.splitlines()
    assert (hit.name, hit.lines, hit.line) == ("UpdateOrder", (78, 223), 150)
    assert hit.snippet == "if order.**SkipLateFees** {"
    assert lines[:3] == ["func UpdateOrder(order Order) {", "…", "\tstep62(order)"]
    assert (lines[10], len(lines)) == ("\tif order.SkipLateFees {", 19)
    assert [hit.text[start:end] for start, end in hit.highlights] == ["SkipLateFees"]
    assert hit.after.startswith("\tstep6(order)")


def test_a_long_function_that_is_asked_for_by_name_is_shown_by_its_signature(shop):
    hit = search(shop, "UpdateOrder").results[0]

    assert (hit.line, hit.text) == (78, "func UpdateOrder(order Order) {\n")


@pytest.mark.parametrize("query", ["stocktake", '"quarterly stocktake"'])
def test_a_match_in_the_comment_above_a_function_is_shown_and_cited(shop, query):
    [hit] = search(shop, query).results

    assert (hit.name, hit.lines, hit.line) == ("Refund", (3, 76), 4)
    assert "**stocktake**" in hit.snippet
    assert "stocktake.\nfunc Refund(" in hit.text


def test_a_class_is_shown_by_its_own_line_and_not_by_its_methods(shop):
    found = {hit.name: hit.line for hit in search(shop, "currency").results}

    assert found == {"Ledger": 74, "Ledger.audit": 3}


def test_the_command_and_the_tool_give_the_line_and_its_number(shop, monkeypatch):
    store, repo = shop
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("SATCHEL_HOME", str(store.home))

    printed = CliRunner().invoke(application(), ["search", "SkipLateFees"]).stdout
    answer = answer_of(search(shop, "SkipLateFees")).text

    assert "UpdateOrder\n    if order.**SkipLateFees** {  (line 150)\n" in printed
    assert "\tif order.SkipLateFees {\n" in answer
    assert "matched at: line 150" in answer


def test_the_console_marks_the_line_that_a_run_found(api):
    api.patch("/stations/default", grants={"knowledge_search": True})
    api.put("/sources/note", title="Gulls", text="They nest.\nA <b>kittiwake</b> too.\nThey fly.")
    run = api.start()
    api.post("/search", run=run.rpartition("/")[2], query="kittiwake")
    client = TestClient(api.http.app, "http://localhost:8420")
    sign_in(client, api.token)

    [link] = re.findall(r'class="citation" href="(.+?)"', client.get(W + run).text)

    marked = '<mark id="matched">A &lt;b&gt;kittiwake&lt;/b&gt; too.</mark>'
    assert f"They nest.\n{marked}\nThey fly.\n</pre>" in client.get(unescape(link)).text


TEXTS = {
    "endless": "harbour " + "word " * 5000 + "harbour pilot " + "word " * 5000,
    "phrase": "A crane lifts. " + "So on. " * 60 + "Yet a lift is a crane. Mind the lift crane.",
    "work": "आज का काम पूरा हुआ।",
    "less": "चीनी कम है, कमरा बड़ा है।",
    "payment": "ลูกค้าชำระเงินด้วยบัตรเครดิต",
    "weather": "วันนี้อากาศร้อนมากและมีเมฆ",
    "mixed": "ระบบใช้Redisเก็บข้อมูล",
    "eyes": "ตารางทำให้ตาล้า",
    "lao": "ລູກຄ້າຈ່າຍເງິນດ້ວຍບັດ",
    "khmer": "ហាងបើកនៅថ្ងៃច័ន្ទ",
    "burmese": "ဆိုင်ကတနင်္လာနေ့ဖွင့်သည်",
}


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scripts")
    store = Store(folder / "home")
    store.ingest(Repo(folder / "docs").write({f"{k}.md": v for k, v in TEXTS.items()}).path)
    return lambda query: store.checkout_client.search(None, query).results


def test_the_best_match_is_shown_though_a_lesser_one_comes_8000_characters_before(find):
    [hit] = find("harbour pilot")

    assert [hit.text[start:end] for start, end in hit.highlights] == ["harbour", "pilot"]
    assert "word **harbour** **pilot** word" in hit.snippet


def test_a_phrase_is_shown_where_its_words_stand_together(find):
    assert find('"lift crane"')[0].snippet.endswith("Mind the **lift** **crane**.")


@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("काम", "work"),
        ("कम", "less"),
        ("ชำระ", "payment"),
        ("บัตรเครดิต", "payment"),
        ("เมฆ", "weather"),
        ("Redis", "mixed"),
        ("ເງິນ", "lao"),
        ("ច័ន្ទ", "khmer"),
        ("တနင်္လာ", "burmese"),
    ],
)
def test_a_word_in_any_script_is_found_and_marked_and_nothing_else_is(find, quote, word, name):
    [hit] = find(f"{quote}{word}{quote}")

    assert hit.path == f"docs/{name}.md"
    assert [hit.text[start:end] for start, end in hit.highlights] == [word]


def test_a_thai_word_is_not_marked_where_it_only_begins_another(find):
    assert find("ตา ไหล")[0].snippet == "ตารางทำให้**ตา**ล้า"


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
def test_composed_and_decomposed_text_find_each_other(api, stored):
    api.put("/sources/note", title="Note", text=normalize(stored, "Việt 토큰을 ガイドブック é"))

    for word in ("Việt", "토큰", "ガイド", "é"):
        for asked in ("NFC", "NFD"):
            [hit] = api.post("/search", query=normalize(asked, word))["results"]
            marked = [hit["text"][start:end] for start, end in hit["highlights"]]
            assert marked == [normalize(stored, word)]


@pytest.mark.parametrize(("task", "stem"), [("काम", "work"), ("ชำระเงินด้วยบัตร", "payment")])
def test_a_manifest_and_a_pack_find_such_words_too(store, repo, task, stem):
    names = ("work", "less", "payment", "weather")
    files = {f"patterns/{name}.md": page("pattern", "Note", TEXTS[name]) for name in names}
    repo.write({f"{name}.md": TEXTS[name] for name in names})

    assert stems(manifest(files, task)) == [stem]
    assert store.pack(repo, task).items[0].path == f"{stem}.md"
