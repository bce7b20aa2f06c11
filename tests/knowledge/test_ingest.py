import pytest

from api.checkouts.page_folder import open_page_folder
from application.audit.erasing import Erase, erase
from domain.errors import NotFound
from domain.limits import Limits
from tests.knowledge.support import docx, page, pdf
from tests.support import Repo, Store


@pytest.fixture
def docs(tmp_path):
    return Repo(tmp_path / "docs")


def counts(report):
    return report.added, report.changed, report.removed, report.unchanged


def found(store, query):
    return [
        (hit.path, hit.name, hit.lines) for hit in store.checkout_client.search(None, query).results
    ]


def test_each_format_is_cut_into_passages_that_know_their_place(store, docs):
    docs.write(
        {
            "a.md": "# Birds\n\nMany.\n\n## Herons\n\nThey wade.\n",
            "b.rst": "Fish\n====\n\nMany.\n\nPike\n----\n\nThey lurk.\n",
            "c.txt": "Plain badgers.\n",
            "d.html": "<title>Trees</title><nav>menu</nav><script>menu()</script>"
            "<p>Many.<h2>Oaks</h2><p>They &amp; their acorns.",
            "e.docx": docx(
                ("Heading1", "Minutes"), ("", "All came."), ("Heading2", "Budget"), ("", "Frozen.")
            ),
            "f.pdf": pdf("Cover", "Volcanoes erupt"),
        }
    )

    assert store.ingest(docs.path).problems == []
    assert found(store, "wade") == [("docs/a.md", "Birds: Herons", (5, 7))]
    assert found(store, "lurk") == [("docs/b.rst", "Fish: Pike", (6, 9))]
    assert found(store, "badger") == [("docs/c.txt", "c", (1, 1))]
    assert found(store, "acorn") == [("docs/d.html", "Trees: Oaks", (5, 7))]
    assert found(store, "menu") == []
    assert found(store, "frozen") == [("docs/e.docx", "Minutes: Budget", (5, 7))]
    [hit] = store.checkout_client.search(None, "volcano").results
    assert (hit.page, hit.name, hit.text) == (2, "f (page 2)", "Volcanoes erupt\n")


@pytest.mark.both_stores
def test_ingesting_again_records_only_what_changed(store, docs):
    docs.write({"a.md": "herons\n", "b.md": "pike\n", "sub/c.md": "oaks\n"})
    assert counts(store.ingest(docs.path)) == (3, 0, 0, 0)
    before = len(store.events())

    docs.write({"a.md": b"\xef\xbb\xbfherons\r\n"})
    assert counts(store.ingest(docs.path)) == (0, 0, 0, 3)
    assert counts(store.ingest(docs.path / "b.md")) == (0, 0, 0, 1)
    assert len(store.events()) == before

    docs.write({"b.md": "perch\n"})
    (docs.path / "sub/c.md").unlink()
    assert counts(store.ingest(docs.path)) == (0, 1, 1, 1)
    assert [one.event.type() for one in store.events()[before:]] == [
        "source.saved.v1",
        "source.removed.v1",
    ]
    assert [len(found(store, word)) for word in ("oaks", "pike", "perch")] == [0, 0, 1]
    assert len(store.checkout_client.search(None, "oaks", as_of=before).results) == 1


def test_a_folder_is_kept_in_step_without_touching_its_neighbour(store, docs, tmp_path):
    neighbour = Repo(tmp_path / "docs-old").write({"a.md": "herons\n"})
    store.ingest(neighbour.path, docs.write({"a.md": "pike\n"}).path)

    assert store.ingest(docs.path, remove=True).removed == 1
    assert [len(found(store, word)) for word in ("herons", "pike")] == [1, 0]


def test_an_origin_makes_two_copies_of_a_folder_the_same_sources(store, tmp_path):
    here, there = (Repo(tmp_path / one / "docs").write({"a.md": one}) for one in ("here", "there"))
    store.ingest(here.path, origin="handbook")

    assert counts(store.ingest(there.path, origin="handbook")) == (0, 1, 0, 0)


def test_what_cannot_be_read_is_reported_by_file_and_cause_and_the_rest_goes_in(store, docs):
    docs.write(
        {
            "broken.md": "---\ntitle: ]a\n---\nherons",
            "damaged.docx": b"not a zip",
            "dated.md": page("pattern", "herons", review_after="01/02/2027"),
            "good.md": "herons",
            "half.pdf": pdf("pike", None),
            "locked.pdf": pdf("herons", password="sesame"),
            "no-copying.pdf": pdf("perch", password=""),
            "scan.pdf": pdf(None),
        }
    )

    problems = {
        note.path.rpartition("/")[2]: note.reason for note in store.ingest(docs.path).problems
    }

    causes = {
        "broken.md": "line 2: the frontmatter is not YAML",
        "damaged.docx": "damaged",
        "dated.md": "could be 2027-01-02 or 2027-02-01",
        "half.pdf": "no text on page 2",
        "locked.pdf": "encrypted",
        "scan.pdf": "scanned",
    }
    assert {name: causes[name] in reason for name, reason in problems.items()} == dict.fromkeys(
        causes, True
    )
    assert {path for path, *_ in found(store, "herons pike perch")} == {
        "docs/good.md",
        "docs/half.pdf",
        "docs/no-copying.pdf",
    }


def test_html_that_never_closes_its_tags_is_read_to_the_end_or_refused(store, docs):
    docs.write(
        {"flat.html": "<p>filler" * 2000 + "<p>herons", "deep.html": "<div>" * 5000 + "pike"}
    )

    [problem] = store.ingest(docs.path).problems

    assert problem.reason == "its elements are nested too deeply"
    assert [path for path, *_ in found(store, "herons")] == ["docs/flat.html"]


def test_a_file_that_can_no_longer_be_read_stops_being_delivered(store, docs):
    store.ingest(docs.write({"a.pdf": pdf("herons")}).path)
    store.ingest(docs.write({"a.pdf": pdf("pike", password="sesame")}).path)

    assert found(store, "herons") == []


def test_a_document_past_the_limit_is_refused_even_if_it_packs_small(tmp_path, docs):
    store = Store(tmp_path / "home", limits=Limits(document_bytes=5000))
    docs.write({"big.md": "x " * 5000, "bomb.docx": docx(("", "x" * 100_000))})

    report = store.ingest(docs.path)

    assert report.added == 0
    assert ["SATCHEL_MAX_DOCUMENT_BYTES" in note.reason for note in report.problems] == [True] * 2


def test_secrets_links_and_ignored_files_stay_out(store, docs, tmp_path):
    key = "ghp_" + "a1B2" * 9
    (tmp_path / "outside.md").write_text("outsider")
    (docs.path / "link.md").symlink_to(tmp_path / "outside.md")
    docs.write(
        {"a.md": f"Use {key}", "b.pdf": pdf(key), ".satchelignore": "drafts/", "drafts/c.md": "c"}
    )

    report = store.ingest(docs.path)

    assert sorted(note.reason for note in report.skipped) == ["ignored by rule", "link"]
    assert report.added == 2
    assert key.encode() not in store.everything_stored()
    assert b"outsider" not in store.everything_stored()


def test_a_mistyped_path_removes_nothing(store, docs):
    with pytest.raises(NotFound, match="dosc"):
        store.ingest(docs.path.with_name("dosc"))


def test_a_page_has_its_path_in_its_page_folder_from_wherever_it_is_ingested(store, tmp_path):
    path = "projects/auth/decisions/d.md"
    fabric = Repo(tmp_path / "fabric").write(
        {f"corpus/{path}": page("decision"), "corpus/patterns/p.md": page("pattern", "Other")}
    )

    for named in (fabric.path / "corpus" / path, fabric.path):
        store.ingest(named)
        assert [one.path for one in store.checkout_client.manifest(None, "token").selected] == [
            path
        ]


def test_an_erasure_also_clears_what_was_remembered_of_the_files(store, docs):
    docs.write({"a.pdf": pdf("Quillfeather"), "b.md": page("pattern", "Quillfeather")})
    store.ingest(docs.path)
    open_page_folder(store.settings, docs.path, None).page_set()

    store.call(erase, Erase(containing="Quillfeather"))

    cached = b"".join(path.read_bytes() for path in (store.home / "cache/arrays").iterdir())
    assert b"Quillfeather" not in cached
