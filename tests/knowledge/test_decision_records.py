"""Which files are decision records, and how one retires another."""

import pytest

from api.checkouts.client import open_checkout
from domain.knowledge import layout
from domain.knowledge.lint import lint
from domain.knowledge.page_set import PageSet
from tests.knowledge.support import docx, manifest, page_set, pdf, read, reasons, stems
from tests.support import TODAY, Repo

TASK = "Rotate the refresh token"


def record(status="Accepted", text=""):
    return f"# {TASK}\n\n## Status\n\n{status}\n\n## Decision\n\n{text}\n"


OLD = {"docs/adr/0003-cron.md": record(), "docs/adr/0010-polling.md": record()}


def withdrawn(pages):
    return [page.stem for page in pages.pages if pages.withdrawal(page)]


def retired_by(text, name="0012-queues.md"):
    pages = page_set(OLD | {f"docs/adr/{name}": text})
    return [stem[:4] for stem in withdrawn(pages) if stem[:4] != name[:4]]


@pytest.mark.parametrize(
    "said",
    [
        "Supersedes [3. Cron](0003-cron.md)",
        "Supersedes [the first try](./0003-cron.md#decision)",
        "Supersedes [it](../adr/0003-cron.md)",
        "Supersedes [it](https://example.org/shop/blob/main/docs/adr/0003-cron.md)",
        "Supersedes [ADR 3](0003-its-old-name.md)",
        "Supersedes [ADR-3][old]",
        "Supersedes [ADR-3]",
        "Supersedes [the first try][Old]\n\n[old]: 0003-cron.md",
        "Supersedes [the first try].\n\n[the first try]: <./0003-cron.md> 'Cron'",
        "Supersedes [[0003-cron]]",
        "Supersedes `0003-cron.md`.",
        "Supersedes 0003-cron",
        "supercedes adr3",
        "SUPERSEDES #3",
        "Supersedes 3.",
        "Supersedes ADR-0003: Partial indexes",
        "Supersedes ADR 3 for the reasons below",
        "**Supersedes:** ADR 3 (Cron)",
        "| Supersedes | ADR 3 |",
        "Supersedes:\n\n- ADR 3, on cron",
        "## Supersedes\n\n1. [Cron](0003-cron.md)",
        "Replaces decision 3",
        "Cron was slow. This decision therefore supersedes and replaces ADR 3.",
        "Cron was too slow for us, as we found. This ADR supersedes\n[Cron](0003-cron.md).",
        "This ADR amends ADR 10 and supersedes ADR 3",
        "ADR 12 supersedes ADR 3",
        "Ersetzt ADR 3",
        "Remplace l’ADR 3",
        "Reemplaza a ADR-3",
        "取代 ADR-3",
        "ADR-3 を置き換える",
        "本決定はADR-3を置き換える",
    ],
)
def test_supersedes_retires_by_link_file_name_or_number(said):
    assert retired_by(record(f"Accepted\n\n{said}")) == ["0003"]
    assert retired_by(record(text=said)) == ["0003"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("0012.md", "---\nsupersedes: [3, 0010]\n---\n"),
        ("0012.md", "---\nsupersedes: ADR-3, ADR-10\n---\n"),
        ("0012.md", "---\nreplaces:\n  - [Cron](0003-cron.md)\n  - 0010-polling.md\n---\n"),
        ("0012.md", "---\nstatus: accepted (supersedes ADRs 3 and 10)\n---\n"),
        ("0012.md", "---\nlinks: [{kind: supersedes, target: 3}]\nsupersedes: 10\n---\n"),
        ("0012.md", "+++\nsupersedes = [3, 10]\n+++\n"),
        ("0012.md", "| Status | Supersedes |\n|-|-|\n| Accepted | ADR 3, ADR 10 |"),
        ("0012.md", record("Accepted\n\nSupersedes:\n- ADR 3: Cron\n- ADR 10: Polling")),
        ("0012.md", record("Supersedes ADR 3 (Cron) and ADR 10 (Polling)")),
        ("0012.md", record("Supersedes ADR 3: Cron, and ADR 10: Polling")),
        ("0012.rst", ":Supersedes: :doc:`0003-cron`, `Polling <0010-polling.rst>`_"),
        ("0012.adoc", "Supersedes xref:0003-cron.adoc[Cron] and <<0010-polling.adoc#,Polling>>"),
    ],
)
def test_one_record_retires_several(name, text):
    assert retired_by(text, name) == ["0003", "0010"]


@pytest.mark.parametrize(
    "said",
    [
        "Amends [3. Cron](0003-cron.md)",
        "Partly supersedes ADR 3",
        "This ADR partially supersedes ADR 3",
        "Accepted, in part supersedes ADR 3",
        "Supersedes (in part) ADR 3",
        "Supersedes ADR 3 in part",
        "Supersedes ADR 3 (partially)",
        "Supersedes part of ADR 3",
        "Supersedes the retry section of [ADR 3](0003-cron.md)",
        "Supersedes ADR 3's schedule",
        "Supersedes ADR 3, section 2",
        "Supersedes ADR 3 §2",
        "Supersedes ADR 3 for mobile clients",
        "This does not supersede ADR 3",
        "Nothing supersedes ADR 3",
        "ADR 10 supersedes ADR 3",
        "Replaces 3 services",
        "Replaces Python 3",
        "Replaces the 3-tier design",
        "Replaces [#3](https://example.org/shop/pull/3)",
        "Supersedes RFC 3",
        "Supersedes: none. See ADR 3",
        "Supersedes:\nRelated: ADR 3",
        "<!-- Supersedes ADR 3 -->",
        "```\nSupersedes ADR 3\n```",
        "~~Supersedes ADR 3~~",
        "- [ ] Supersedes ADR 3",
        "## Options\n\n### Streams\n\nSupersedes ADR 3",
        "Ersetzt teilweise ADR 3",
        "ADR-3 の一部を置き換える",
    ],
)
def test_less_than_superseding_retires_nothing(said):
    assert retired_by(record(f"Accepted\n\n{said}")) == []


@pytest.mark.parametrize(
    ("status", "retires"),
    [
        *(("Deprecated", True), ("Superseded by ADR 20", True), ("Proposed", False)),
        *(("Rejected", False), ("On hold", False), ("Imebadilishwa", False)),
    ],
)
def test_only_a_record_that_is_or_was_in_force_retires_another(status, retires):
    assert retired_by(record(f"{status}\n\nSupersedes ADR 3")) == ["0003"] * retires


def test_a_number_means_a_record_of_the_same_folder_and_repository():
    def of(repository, path, text=""):
        return read(record(text=text), path).of_repository(repository)

    others = [of("shop", "billing/adr/0003-tax.md"), of("mail", "docs/adr/0003-smtp.md")]
    new = of("shop", "docs/adr/0012-queues.md", "Supersedes ADR 3")
    old = of("shop", "docs/adr/2019/0003-cron.md")

    assert withdrawn(PageSet([*others, new], TODAY)) == []
    assert withdrawn(PageSet([*others, new, old], TODAY)) == ["0003-cron"]


def test_a_number_that_two_records_have_retires_neither_and_warns():
    files = OLD | {
        "docs/adr/0003-tax.md": record(),
        "docs/adr/12.md": record(text="Replaces ADR 3"),
    }

    made = manifest(files, TASK)

    assert {one.stem: one.warning for one in made.selected if one.warning} == dict.fromkeys(
        ("0003-cron", "0003-tax"), "12 supersedes a record of this number, and several have it"
    )


def test_text_retires_only_decisions():
    files = {"guide.md": "# Guide", "adr/1.md": record(text="Replaces [the guide](../guide.md)")}

    assert withdrawn(page_set(files)) == []


def test_lint_follows_a_number():
    files = OLD | {"docs/adr/12.md": "---\nsupersedes: [3, 4]\n---\n"}

    assert [one.message for one in lint(page_set(files), {}).findings] == ["[[4]] names no page"]


@pytest.mark.parametrize(
    ("name", "is_record"),
    [
        ("0003-use-jinja-templates.md", True),
        ("0004-email-template.md", True),
        ("0005-template-engine.md", True),
        ("use-one-template-engine.md", True),
        ("20240503-template-caching.md", True),
        ("index-the-orders.md", True),
        ("template.md", False),
        ("_TEMPLATE.rst", False),
        ("adr-template-minimal.md", False),
        ("0000-project-template.md", False),
        ("xxxx-template.md", False),
        ("NNNN-title.md", False),
        ("vorlage.md", False),
        ("templates/short.md", False),
        ("README.fr.md", False),
        ("_index.md", False),
        ("AGENTS.md", False),
    ],
)
def test_a_record_about_templates_is_no_template(name, is_record):
    assert layout.is_adr(f"docs/adr/{name}") == is_record


def test_adr_dir_names_a_folder_of_records(store, shop):
    checkout = open_checkout(store.settings, shop.path, None)
    shop.write(
        {
            "api/why/0001-keep.md": record(text="DEAD"),
            "api/why/0002-burn.rst": f"{TASK}\n====\n\nSupersedes ADR 1",
            "api/why/README.md": record(),
        }
    )
    assert stems(store.checkout_client.manifest(checkout, TASK)) == []

    shop.write({"api/.adr-dir": "./why/\r\n"})

    checkout = open_checkout(store.settings, shop.path, None)
    made = store.checkout_client.manifest(checkout, TASK)
    assert reasons(made.selected) == {"0002-burn": "project match: shop"}
    assert reasons(made.excluded) == {"0001-keep": "superseded"}
    assert "DEAD" not in store.pack(shop, TASK).block


@pytest.mark.parametrize("named", ["", "why", "why/0001-keep.md why/0002-burn.md"])
def test_ingest_honours_adr_dir(store, tmp_path, named):
    files = {"why/0001-keep.md": record(), "why/0002-burn.md": record(text="Supersedes ADR 1")}
    folder = Repo(tmp_path / "team").write(files | {".adr-dir": "why\n"}).path

    store.ingest(*(folder / one for one in named.split(" ")))

    made = store.checkout_client.manifest(None, TASK)
    assert (stems(made), reasons(made.excluded)) == (["0002-burn"], {"0001-keep": "superseded"})


@pytest.mark.both_stores
def test_records_that_a_wiki_or_word_saved_are_ingested_as_records(store, tmp_path):
    def status(title):
        return (
            f"<h1>{TASK}</h1><table><tr><th>Status</th><td>"
            '<ac:structured-macro ac:name="status"><ac:parameter ac:name="title">'
            f"{title}</ac:parameter></ac:structured-macro></td></tr></table><p>DEAD</p>"
        )

    files = {
        "ADR-1-Cron_98305.html": status("SUPERSEDED"),
        "decisions/0002-poll.pdf": pdf(f"Status: Accepted. {TASK} DEAD"),
        "decisions/0003-push.docx": docx(("Title", TASK), ("Normal", "Supersedes ADR 2")),
        "decisions/load-test.pdf": pdf(TASK),
    }
    store.ingest(Repo(tmp_path / "wiki").write(files).path)

    made = store.checkout_client.manifest(None, TASK)
    assert stems(made) == ["0003-push"]
    assert reasons(made.excluded) == {"adr-1-cron_98305": "superseded", "0002-poll": "superseded"}
    assert not store.checkout_client.search(None, "DEAD").results


def test_a_pack_names_the_records_whose_status_it_cannot_understand(store, shop):
    folders = ("a", "b", "c", "d", "e", "projects/f", "tests/never-reported")
    unknown = {f"{one}/adr/1.md": "# Bicycles\n\nStatus: Imebadilishwa" for one in folders}
    shop.write(unknown | {"docs/adr/7.md": record("Geparkt", "DEAD")})

    pack = store.pack(shop, TASK)

    assert "DEAD" not in pack.block
    assert pack.warnings[0].startswith(
        "docs/adr/7.md is left out: line 5: the status 'Geparkt' is not understood"
    )
    assert pack.warnings[5:] == ("The same goes for 2 more pages, which `satchel lint` lists.",)


@pytest.mark.parametrize(
    ("said", "retires"),
    [
        ("Supersedes ADR 3", True),
        ("Notes.\n\n" * 200 + "Replaces [Cron](0003-cron.md)", True),
        ("Partly supersedes ADR 3", False),
        ("Supersedes ADR 4", False),
    ],
    ids=["number", "late link", "partly", "another"],
)
def test_a_run_that_was_given_a_record_is_superseded_with_it(api, said, retires):
    api.put("/sources/old", title="Cron", text=record(), path="adr/0003-cron.md")
    run = api.start()
    assert api.post(f"{run}/selections")["items"][0]["source"] == "old"

    api.put("/sources/new", title="Queues", text=record(text=said), path="adr/0012-queues.md")

    changes = api.post(f"{run}/checkpoints")["changes"]
    assert [one["stream"] for one in changes] == ["source/new"] * retires
    assert len(api.post("/manifest", task=TASK)["excluded"]) == retires


def test_a_record_in_org_is_withdrawn_by_its_status():
    files = {
        "docs/adr/0001-cron.org": "* Cron\n** Status\nSuperseded by ADR 3\n** Decision\nCron.\n",
        "docs/adr/0002-polling.org": "#+TITLE: Polling\n#+STATUS: rejected\n\n* Decision\nPoll.\n",
        "docs/adr/0003-queues.org": "* Status\nAccepted\n\n* Context\nCron was deprecated.\n",
    }

    assert all(map(layout.is_adr, files))
    assert withdrawn(page_set(files)) == ["0001-cron", "0002-polling"]
