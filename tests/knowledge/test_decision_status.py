"""A decision record's status, in the forms in which people write it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.knowledge.support import manifest, read, reasons

PATH = "docs/adr/0001-queues.md"
REST = "\n\n## Context\n\nRejected jobs pile up.\n\n## Decision\n\nUse queues.\n"


def status(text, path=PATH):
    page = read(text, path)
    return None if page.problems else page.status


def record(top):
    return f"# 1. Queues\n\n{top}{REST}"


@pytest.mark.parametrize(("word", "meant"), [("Accepted", "accepted"), ("Rejected", "rejected")])
@pytest.mark.parametrize(
    "form",
    [
        "## Status\n\n@",
        "## 📌 Status\n@",
        "### 1. STATUS:\n\n> @",
        "## Status of this decision\n\nThis decision was @ on 3 May 2024.",
        "## Decision status\n\n- **@** (2024-05-03)",
        "## State\n\n`@`",
        "## Current state\n\n@",
        "## Status and history\n\n_@_",
        "## Status: @",
        "## Status (@)",
        "## Status\n\n### @",
        "## 状態 / Status\n\n@",
        "## Status {#status}\n\n:white_check_mark: @",
        "Status\n------\n@",
        "<h2>Status</h2>\n<p><span style='color: red'>@</span></p>",
        "**Status**\n\n@",
        "**Status** @",
        "__Status:__ *@*",
        "<b>Status</b>: <mark>@</mark>",
        "- Status: @\n- Deciders: the board",
        "> **ADR status** — @",
        "Status:\n  - @\nDate: 2024-05-03",
        "Date: 2024-05-03 · Status: @ · Owner: Search",
        "**Date:** 2024-05-03 **Status:** @",
        "Date: 2024-05-03<br>Status: @",
        "Status： @",
        "State: @",
        "Outcome: @",
        "Status\n: @",
        "| | |\n|-|-|\n| **Status** | @ |\n| Superseded by | N/A |",
        "| Status | @ |\n|-|-|\n| Superseded by | |",
        "| Status | Deciders |\n|-|-|\n| @ | Search |",
        "Date | Status | Owner\n--- | --- | ---\n2024-05-03 | @ | Search",
        "<table>\n<tr><th>Status</th><td>@</td></tr>\n</table>",
        "<table><tr><th>Date</th><th>Status</th></tr>\n<tr><td>2024</td><td>@</td></tr></table>",
        "![Status](https://img.shields.io/badge/status-@-green.svg)",
        "[![](https://img.shields.io/static/v1?label=Status&message=@)](log.md)",
        "## Status\n\n![](https://img.shields.io/badge/@-blue)",
        "## Status\n\n<img alt='@' src='mark.png'>",
        "## Status\n\n- [ ] Proposed\n- [x] @\n- [ ] Superseded by ADR 9",
        "## Status\n\n- [x] Proposed\n- [X] @\n- [ ] Deprecated",
        "Status: ☐ Proposed ☑ @ ☐ Deprecated",
        "Status: Proposed [ ] @ [x] Deprecated [ ]",
        "Status: Proposed | **@** | Deprecated | Superseded",
        "Status: ~~Deprecated~~ <del>Superseded</del> @",
        "Status: Proposed → @",
        "## Status\n\nProposed on 2024-01-02\n\n@ on 2024-05-03",
        "## Status\n\n| Date | Status |\n|-|-|\n| 2024-05-03 | @ |\n| 2024-01-02 | Proposed |",
        "## Status\n\n> Proposed / Accepted / Rejected / Superseded\n\n@",
        "## Status\n\n<!--\nSuperseded\n\nDeprecated\n-->\n@ <!-- or deprecated -->",
        "## Status\n\n[//]: # (Superseded)\n\n{/* Deprecated */}\n\n@",
        "<!--\n## Status\nSuperseded\n-->\nStatus: @",
        "````\n```\nStatus: superseded\n```\n````\n\n    Status: deprecated\n\nStatus: @",
        "## Metadata\n\n- Date: 2024-05-03\n- Status: @",
        "## Summary\n\n### Issue\n\nSlow.\n\n### Status\n\n@.",
        "## Context\n\nSlow.\n\n## Status\n\n@",
        "## Hali\n\n@",
        "- [Status](#status)\n- [Deprecated](#deprecated)\n\n## Status\n\n@",
        "## Contents\n\n1. Status\n2. Context\n\n## Status\n\n@",
        "1. Status\n2. Context\n\n## Status\n\n@",
        "[![Build status](https://ci.example.org/a.svg)](https://ci.example.org)\n\nStatus: @",
        "See the [status](https://status.example.org) page.\n\nStatus: @",
        "[Status](https://status.example.org) | [Docs](docs.md)\n\nStatus: @",
        "## State\n\nWe poll.\n\n## Status\n\n@",
        "## Status\n\n!!! note\n\n    @",
        "Status: {{< badge >}}@{{< /badge >}}",
        "Status: @ (one of proposed, accepted, rejected, deprecated)",
        "| Service | Status |\n|-|-|\n| cron | Deprecated |\n\nStatus: @",
        '!!! note "Status"\n    @',
    ],
)
def test_a_status_is_found_wherever_a_template_puts_it(form, word, meant):
    assert status(record(form.replace("@", word))) == meant


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("1.rst", "Queues\n######\n\nStatus\n******\n\n**Rejected** *2024-05-03*\n"),
        ("1.rst", "======\nQueues\n======\n\n:Date: 2024\n:Status: Rejected\n"),
        ("1.rst", "Queues\n======\n\n.. Status: accepted\n\nStatus\n~~~~~~\n\nRejected"),
        ("1.rst", "Queues\n======\n\n====== ========\nStatus Rejected\n====== ========\n"),
        ("1.rst", "Queues\n======\n\n+--------+----------+\n| Status | Rejected |\n+---+---+\n"),
        ("1.rst", "Queues\n======\n\n.. list-table::\n\n   * - Status\n     - Rejected\n"),
        ("1.adoc", "= Queues\n:status: rejected\n"),
        ("1.adoc", "= Queues\n\n== Status\n\n// Accepted\n[.line-through]#Accepted# *Rejected*"),
        ("1.adoc", "= Queues\n\n----\nStatus: accepted\n----\n\nStatus:: Rejected"),
        ("1.adoc", "= Queues\n\n|===\n|Date |2024\n|Status |Rejected\n|===\n"),
        ("1.txt", "Queues\n\nSTATUS\nRejected\n\nCONTEXT\nSlow."),
        ("1.MD", '+++\ntitle = "Queues"\n[params]\nstatus = "Rejected"\n+++\n'),
        ("1.md", "---\ntitle: ADR 1: Queues\nowner: @search\nstate: rejected\n---\n"),
        ("1.md", "---\nadr:\n  status: rejected\n---\n"),
        ("1.md", "---\nstatus: **Rejected**\n---\n"),
        ("1.md", "---\nstatus: accepted\n---\n# Queues\n\n## Status\n\nRejected"),
        ("1.md", "# Status\n\nRejected\n\n# Context\n\nSlow."),
        ("1.md", f"# Queues{REST}\n---\n\nDate: 2024\nStatus: Rejected\n"),
        ("1.md", "# [Rejected] Queues"),
        ("rejected/1.md", "# Queues\n\nStatus: Proposed"),
    ],
)
def test_a_status_is_found_in_any_markup(path, text):
    assert status(text, f"docs/adr/{path}") == "rejected"


@pytest.mark.parametrize(
    "top",
    [
        "## Status\n\nThis decision has been superseded by ADR 5.",
        "## Status\n\nAccepted\n\nSuperseded by [5. Accepted formats](0005-formats.md)",
        "## Status\n\nAccepted (2020-01-02), and later replaced by ADR 5",
        "## Status\n\nAccepted\n\n**Update 2024:** superseded by ADR 5",
        "## Status\n\nAccepted\n\nSupersedes ADR 0, superseded by ADR 5",
        "## Status\n\n[Superseded by ADR 5](0005-streams.md)",
        "## Status\n\nSuperseded\n\nIt was accepted on 2020-01-02.",
        "## Status\n\nAmended by ADR 3\n\nSuperseded by ADR 5",
        "Status: Accepted\nSuperseded-by: ADR 5",
        "| Status | Accepted |\n|-|-|\n| Superseded by | [5](0005-streams.md) |",
        "> [!WARNING]\n> This ADR is superseded by ADR 5.\n\n## Status\n\nAccepted",
        "**SUPERSEDED**",
        "## Status\n\nAccepted\n\nADR 5 supersedes this decision.",
        "## Status\n\nSuperseded by ADR 5: Use partial indexes",
        "## Status\n\nSuperseded → ADR 5 (Accepted)",
        "## Status\n\n2020-01-02 Superseded\n\nADR 5 accepted 2024-01-02",
        "Status: Accepted\n\n## Update\n\nThis ADR has been superseded by ADR 5.",
        "Status: Accepted\n\n## Links\n\n* Superseded by [ADR 5](0005-streams.md)",
        "Status: Accepted\n\n## Superseded by\n\nADR 5",
        "## Status\n\nErsetzt durch ADR 5",
        "## Status\n\nDurch ADR 5 abgelöst",
        "## État\n\nRemplacée par l'ADR 5",
        "Estado: Reemplazado por ADR 5",
        "Situação: Substituída pela ADR 5",
        "## Stato\n\nSostituito da ADR 5",
        "Status: Vervangen door ADR 5",
        "## Статус\n\nЗаменён на ADR 5",
        "## 状态\n\n已被 ADR-5 取代",
        "## ステータス\n\nADR-5 により置き換え済み",
        "## ステータス\n\n承認済み（ADR-5 により置き換え）",
        "상태: ADR-5로 대체됨",
        "## स्थिति\n\nप्रतिस्थापित",
    ],
)
def test_a_record_says_in_many_ways_that_it_is_superseded(top):
    assert status(record(top)) == "superseded"


@pytest.mark.parametrize(
    "top",
    [
        "## Status\n\nAccepted\n\nAn earlier draft (rejected) used cron.",
        "## Status\n\nAccepted. The cron design that the board saw in spring was\nrejected in May.",
        "## Status\n\nAccepted\n\nRejected: cron, polling",
        "## Status\n\nAccepted\n\nDeprecated endpoints stay until June.",
        "## Status\n\nAccepted, not superseded",
        "## Status\n\nAccepted; it may be superseded by a later record",
        "## Status\n\nAccepted\n\nSupersedes [0. Deprecated, slow cron](0000-cron.md) (deprecated)",
        "## Status\n\nAccepted\n\nAmends ADR 0 (superseded by ADR 5)",
        "## Status\n\nAccepted\n\nSuperseded by: none",
        "## Status\n\nAccepted\n\nSuperseded by ADR-XXXX",
        "## Status\n\nAccepted\n\nSection 2 is superseded by ADR 5.",
        "## Status\n\nPartially superseded by ADR 5",
        "## Status\n\nSuperseded (in part) by ADR 5",
        "## Status\n\nConditionally approved by the board",
        "## Status\n\nAkzeptiert, ersetzt ADR 0",
        "## Statut\n\nAcceptée\n\nRemplace l'ADR 0",
        "## 状态\n\n已采纳，取代 ADR-0",
        "## ステータス\n\n承認済み（ADR-0 を置き換える）",
        "Status: Accepted\n\nDeprecated APIs are the subject here.",
        "Status: Accepted\nTags: deprecated",
        "Status: Accepted\nDeprecated:\nExpired: never",
        "Status: Accepted\n\nDropped in transit, messages are lost.",
        "Status: Accepted, after being rejected in 2019",
        "Status: Accepted pending implementation",
        "## Status\n\nProposed\n\nAccepted",
        "## Status\n\nAccepted\n\nADR 0 is superseded by this decision.",
        "## Status\n\nAccepted\n\n[Cron](0000-cron.md) (superseded)",
        "Status: Accepted\n\n## Consequences\n\nThis decision is superseded once we shard.",
        "Status: Accepted\n\n## Options\n\n### Cron\n\nStatus: Rejected\n\n#### Status\n\nRejected",
        "Status: Accepted\n\n## Rejected\n\nCron.",
        "Status: Accepted\n\n## Related\n\n- ADR 0 (superseded by this one)",
        "## Status\n\nAccepted\n\n## Current state\n\nDeprecated",
    ],
)
def test_what_is_said_of_other_things_ends_nothing(top):
    assert status(record(top)) == "accepted"


@pytest.mark.parametrize(
    "top",
    [
        "## Status codes\n\nRejected: 409",
        "## Current state\n\nDeprecated clients poll.",
        "## Considered options\n\n### Cron\n\n**Status:** Rejected",
        "## Context\n\nThe API answers\n\nstatus: rejected",
        "## Context\n\nSlow.\n\n## State\n\nWe keep it in Redis.",
        "## Status\n\n<!-- proposed, rejected -->",
        "Status:\nDate: 2024-05-03",
        "| Job | Status |\n|-|-|\n| a | Cancelled |\n| b | Done |",
    ],
)
def test_later_prose_gives_no_status_to_a_record_without_one(top):
    assert status(record(top)) == ""


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("In review", "proposed"),
        ("Not yet accepted", "proposed"),
        ("Pending approval", "proposed"),
        ("Implementable", "accepted"),
        ("On hold", "deferred"),
        ("No longer valid", "deprecated"),
        ("Not accepted", "rejected"),
        ("ABGELEHNT", "rejected"),
        ("Deprecie", "deprecated"),
        ("Отклонено", "rejected"),
        ("已废弃", "deprecated"),
        ("承認待ち", "proposed"),
        ("不採用", "rejected"),
        ("Rejected → Accepted", "accepted"),
    ],
)
def test_a_status_has_one_meaning_in_any_language(written, meant):
    assert status(record(f"Status: {written}")) == meant


@pytest.mark.parametrize(
    "written",
    [
        "Imebadilishwa",
        "Parked\n\nAccepted on 2020-01-02",
        "Nicht akzeptiert",
        "未批准",
        "Will be accepted when the tests pass",
        "Refinement completed",
        "Proposed | Accepted | Deprecated | Superseded by ADR-XXXX",
        "- [ ] Accepted\n- [ ] Rejected",
        "~~Accepted~~",
        "```\nAccepted\n```",
        "❌",
    ],
)
def test_a_status_that_is_not_understood_is_reported_and_not_delivered(written):
    made = manifest({PATH: record(f"## Status\n\n{written}")}, "queues")

    assert made.selected == ()
    assert reasons(made.excluded)["0001-queues"].startswith("unreadable: line 5: the status ")


@pytest.mark.parametrize("top", ["Status: ❌", "- **Status:** ❌\n- Date: 2024", "## Status\n❌"])
def test_a_status_that_is_only_a_sign_is_quoted(top):
    [problem] = read(record(top), PATH).problems

    assert problem.message.startswith("the status '❌' is not understood")


SWAHILI = "\n\n## Muktadha\n\nKazi zinachelewa kila siku.\n\n## Uamuzi\n\nTutatumia foleni.\n"
TAMIL = "\n\n## சூழல்\n\nவேலைகள் தினமும் தாமதமாகின்றன.\n\n## முடிவு\n\nவரிசைகளைப் பயன்படுத்துவோம்.\n"


@pytest.mark.parametrize(
    ("top", "rest"),
    [
        ("## Hali\n\nImekataliwa", SWAHILI),
        ("## Hali\n\nImebadilishwa na [9. Foleni mpya](0009-foleni.md)", SWAHILI),
        ("Tarehe: 2024-05-03\n\n- **Hali:** Imebadilishwa na ADR 9", SWAHILI),
        ("## நிலை\n\nநிராகரிக்கப்பட்டது (2024-05-03)", TAMIL),
        ("## Staða\n\nÚrelt", REST),
    ],
)
def test_a_status_in_an_unlisted_language_is_told_by_its_place(top, rest):
    made = manifest({PATH: f"# 1. Queues\n\n{top}{rest}"}, "queues")

    assert made.selected == ()
    assert reasons(made.excluded)["0001-queues"].startswith("unreadable: line 5: the status '")


@pytest.mark.parametrize(
    ("top", "rest"),
    [
        ("", SWAHILI),
        ("Tarehe: 3 Mei 2024\n\nMwandishi: Timu ya Utafutaji\n\nMmiliki: @tafuta", SWAHILI),
        ("## Tarehe\n\n2024-05-03", TAMIL),
        ("Owner: Search\n\n## Priority\n\nHigh", REST),
        ("Owner: Search", "\n\n## Why\n\nThe jobs are late.\n\n## What\n\nWe use queues.\n"),
        ("Autor: Suche", "\n\n## Kontext\n\nAufträge warten.\n\n## Entscheidung\n\nSchlangen.\n"),
    ],
)
def test_a_record_with_no_status_is_not_withheld_for_its_shape(top, rest):
    assert status(f"# 1. Queues\n\n{top}{rest}") == ""


@pytest.mark.parametrize(
    ("front", "meant"),
    [
        ("status: accepted\ndeprecated: true", "deprecated"),
        ("Superseded: yes", "superseded"),
        ("status: accepted\ndeprecated: false", "accepted"),
        ("status:rejected", "rejected"),
        ("title: Queues\nstatus:accepted\nlink: https://example.org", "accepted"),
        ("status: accepted\ntags:\n\t- jobs\n\t- cron", "accepted"),
        ("status: accepted\nexpires: never\nreview_after: N/A", "accepted"),
    ],
)
def test_frontmatter_is_read_as_people_type_it(front, meant):
    assert status(f"---\n{front}\n---\n{record('')}") == meant


PIECES = st.sampled_from(
    [
        *("\n", "\n\n", "# ", "## ", "Status", ": ", " | ", "|-|-|", "---", "===", "[x]", "[ ]"),
        *("Accepted", "superseded by", "Supersedes", " ADR 3", "[a](b.md)", "~~", "<!--", "```"),
        *("2024-01-02", "→", "**", "![", "](", ")", "(", "置き換え", "を", " and ", "<td>", "<tr>"),
    ]
)


@given(st.lists(PIECES | st.text(max_size=3), max_size=25), st.sampled_from(["md", "rst", "adoc"]))
def test_any_text_reads_as_a_record_whose_problems_point_into_it(pieces, ending):
    text = "".join(pieces)

    problems = read(text, f"adr/1.{ending}").problems

    assert all(1 <= one.line <= text.count("\n") + 1 for one in problems)
