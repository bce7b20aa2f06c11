from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.checkouts.page_folder import open_page_folder
from api.settings import Settings
from domain.knowledge.manifest import manifest_of
from domain.knowledge.shortlist import Ask, shortlist
from tests.knowledge.support import manifest, read, reasons
from tests.support import TODAY, Repo

CLEAN = """\
---
type: pattern
title: Rotate the café’s tokens
status: recommended
tags: [tokens]
review_after: 2027-03-25
---

Rotate on every use.
"""
SAVED = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "decomposed accents": CLEAN.replace("é", "e\u0301").encode(),
    "no-break spaces": CLEAN.replace(" ", "\xa0").encode(),
    "full-width letters": CLEAN.replace("pattern", "ｐａｔｔｅｒｎ").encode(),
    "capitals": CLEAN.replace("status: recommended", "Status: Recommended").encode(),
    "quoted date": CLEAN.replace("2027-03-25", '"2027-03-25"').encode(),
    "date with a time": CLEAN.replace("2027-03-25", "2027-03-25T09:00:00Z").encode(),
    "day first": CLEAN.replace("2027-03-25", "25/03/2027").encode(),
    "date in words": CLEAN.replace("2027-03-25", "March 25th, 2027").encode(),
    "one tag": CLEAN.replace("[tokens]", "tokens").encode(),
    "blank lines first": f"\n\n{CLEAN}".encode(),
    "trailing spaces": CLEAN.replace("\n", " \n").encode(),
    "TOML": (
        '+++\ntype = "pattern"\ntitle = "Rotate the café’s tokens"\ntags = ["tokens"]\n'
        '[extra]\nstatus = "recommended"\nreview_after = 2027-03-25\n+++\nRotate on every use.'
    ).encode(),
    "no last newline": CLEAN.rstrip().encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_page_as_people_save_it_gives_the_same_manifest(tmp_path, data):
    folder = Repo(tmp_path / "corpus").write({"patterns/p.md": data}).path
    ask = Ask("cafe token")
    page_set = open_page_folder(Settings(tmp_path / "home"), folder, TODAY).page_set()

    made = manifest_of(ask, TODAY, shortlist(page_set, ask))

    assert made == manifest({"patterns/p.md": CLEAN}, ask.task)
    assert made.selected[0].title == "Rotate the café’s tokens"
    assert page_set.pages[0].review_after == date(2027, 3, 25)


@pytest.mark.parametrize(
    "line", ["Status: Superseded", "STATUS: 'superseded by ADR 7'", "status: [Superceded]"]
)
def test_a_status_counts_however_it_is_typed(line):
    made = manifest({"patterns/p.md": CLEAN.replace("status: recommended", line)})

    assert reasons(made.excluded) == {"p": "superseded"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("---\n- type\n- pattern\n---\ntoken", "line 2: the frontmatter must be `key: value`"),
        (CLEAN.replace("[tokens]", "[tokens"), "line 6: the frontmatter is not YAML"),
        ("+++\ntype = 'pattern'\nstatus = old\n+++\n", "line 3: the frontmatter is not TOML"),
        ("+++\ntype = 'pattern'\n", "line 1: the frontmatter is never closed by a line of +++"),
        (CLEAN.replace("\n---\n", "\n"), "line 1: the frontmatter is never closed"),
        (CLEAN.replace("tags", "Status"), "line 2: the frontmatter has one key twice"),
        (
            CLEAN.replace("2027-03-25", "03/04/2027"),
            "line 6: review_after '03/04/2027' could be 2027-03-04 or 2027-04-03",
        ),
        (CLEAN.replace("2027-03-25", "2027-02-30"), "line 6: review_after '2027-02-30' is no date"),
    ],
)
def test_a_page_that_cannot_be_read_says_why_and_leaves_the_others_alone(text, cause):
    made = manifest({"patterns/bad.md": text, "patterns/good.md": CLEAN})

    assert list(reasons(made.selected)) == ["good"]
    assert reasons(made.excluded)["bad"].startswith(f"unreadable: {cause}")


@pytest.mark.parametrize(
    ("entry", "values"),
    [
        ("ADR 2: Keep it: for now", ["ADR 2: Keep it: for now"]),
        ("@search-team, @ops", ["@search-team, @ops"]),
        ("[@search-team, @ops]", ["@search-team", "@ops"]),
        ("\n  - @search-team\n  - @ops", ["@search-team", "@ops"]),
        ('"Big" tables, `small` ones', ['"Big" tables, `small` ones']),
        ("[Draft] Kiosks", ["[Draft] Kiosks"]),
        ("|\n  Kiosks: all: of them", ["Kiosks: all: of them"]),
        ("0010", ["0010"]),
    ],
)
def test_a_value_that_is_plain_to_a_person_is_read_though_it_is_not_yaml(entry, values):
    page = read(f"---\ntype: pattern\ncounterexamples: {entry}\nowner: @ops\n---\n")

    assert (list(page.counterexamples), page.owner, page.problems) == (values, "@ops", ())


@pytest.mark.parametrize("text", ["---\n\nA rule, then prose.\n", "-----\nTitle\n-----\n\nText.\n"])
def test_a_text_that_opens_with_a_rule_has_no_frontmatter(text):
    assert read(text, "notes.md").problems == ()


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (
            "# 1. Queues\n\n## Status\n\nAccepted\n\n## Context\n\nRejected jobs pile up.",
            "accepted",
        ),
        ("# 1. Queues\n\n## Status\n\nAccepted\n\nSuperseded by [2](2.md)\n", "superseded"),
        ("# 2. Streams\n\n## Status\n\nAccepted\n\nSupersedes [1](1.md)\n", "accepted"),
        ("# Queues\n\n* Status: ~~accepted~~ deprecated\n* Date: 2024-01-01", "deprecated"),
        ("# Queues\n\n**Status:** Accepted, superseded by ADR 9", "superseded"),
        ("# Queues\n\n| Status | Rejected |\n", "rejected"),
        ("# Queues\n\n| Date | Status |\n| --- | --- |\n| 2024 | Rejected |\n", "rejected"),
        ("# Queues\n\n## Status: Superseded\n", "superseded"),
        ("# Queues\n\n## Status\n\n❌ **Rejected** on 3 May\n", "rejected"),
        ("Queues\n======\n\nStatus\n------\n\nProposed\n\nContext\n-------\n", "proposed"),
        ("---\nstatus: accepted\n---\n# Queues\n", "accepted"),
        ("# Queues\n\nStatus: Accepted. Rejected options are below.", "accepted"),
        ("# Queues\n\nDate: 2024-01-01 | Status: Rejected", "rejected"),
        ("## Status\n\n2024-01-01 accepted\n2025-01-01 superseded by ADR-2", "superseded"),
        ("## Status\n\n2024-01-01 accepted", "accepted"),
        ("---\nstatus: Accepted, superseded by ADR 9\n---\n", "superseded"),
        ("## Status\n\n2023-01-01 Rejected\n2024-01-01 Accepted", "accepted"),
        ("---\nstatus: accepted (replaced in part by ADR 9)\n---\n", "accepted"),
        ("## Status\n\nSuperseded by 9\n\n## Columns\n\n| status | text |", "superseded"),
        (
            "## Status\n\nDeprecated\n\n## Answers\n\n| A | Status |\n|-|-|\n| x | 201 |",
            "deprecated",
        ),
        ("## Status\n\nAccepted\n\n## Decision\n\nAnswer 402; status: rejected", "accepted"),
        ("# Queues\n\n```\nstatus: rejected\n```\n\n## Status\n\nAccepted", "accepted"),
        ("# Queues\n\nStatus: Rejected\n\n## Fields\n\n### Status\n\nPaid or due", "rejected"),
        ("# Queues\n\nWe use them.", ""),
    ],
)
def test_a_decision_record_has_the_status_that_its_template_gives(text, status):
    page = read(text, "docs/adr/0001-queues.md")

    assert (page.type, page.scope, page.status) == ("decision", "project", status)


FRAGMENTS = st.sampled_from(
    [
        *("---", "type: decision", "relations:", "  - type: 1", "  - [[a]]", "due: {a: 1}"),
        *("tags:", "verified: x", "status: [", "? [a]", "id: !!set {a}", "title: &a [*a]"),
        *("", "```", "# T"),
    ]
)


@given(st.lists(FRAGMENTS | st.text(max_size=12), max_size=8))
def test_any_text_reads_as_a_page_whose_problems_point_into_it(lines):
    text = "\n".join(["---", "type: pattern", *lines, "---"])

    assert all(1 <= one.line <= text.count("\n") + 1 for one in read(text).problems)
