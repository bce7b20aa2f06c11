import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.knowledge.markdown import as_markdown
from tests.knowledge.support import manifest, page, reasons, stems

ONTOLOGY = "## Domains\n\n- **oauth**: tokens\n\n## Aliases\n\n- sso -> oauth\n"
TIERED = {
    "patterns/global.md": page("pattern", body="Rotate each token. Token rotation matters."),
    "domains/oauth/concepts/domain.md": page("concept", "Rotation"),
    "projects/auth-service/decisions/project.md": page("decision", "Storage", "About a token."),
}


def test_pages_come_by_tier_however_relevant_and_each_says_why():
    made = manifest(TIERED, "oauth token rotation")

    assert [(one.stem, one.priority, one.reason) for one in made.selected] == [
        ("project", "P1-project", "project match: auth-service"),
        ("domain", "P2-domain", "domain match: oauth, rotation"),
        ("global", "P3-global", "global pattern match: rotation, token"),
    ]
    assert "the higher tier wins. Cite the page that you followed" in as_markdown(made)


def test_within_a_tier_the_more_relevant_page_comes_first():
    files = {
        "patterns/a.md": page("pattern", "Logs", "No token."),
        "patterns/b.md": page("pattern"),
    }

    assert stems(manifest(files)) == ["b", "a"]


@given(st.integers(0, 4))
def test_max_is_a_hard_cut_and_every_page_is_in_exactly_one_list(most):
    made = manifest(TIERED, max=most)

    assert stems(made) == ["project", "domain", "global"][:most]
    assert reasons(made.excluded) == dict.fromkeys(
        ["project", "domain", "global"][most:], f"beyond --max {most}"
    )


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("evidence/claims/p.md", page("claim", status="superseded"), "superseded"),
        ("evidence/claims/p.md", page("claim", status="retracted"), "retracted"),
        ("projects/a/decisions/p.md", page("decision", status="rejected"), "rejected"),
        ("global/p.md", page("decision", status="accepted", superseded_by="[[q]]"), "superseded"),
        ("patterns/p.md", page("pattern", status="deprecated"), "deprecated"),
        ("patterns/p.md", page("pattern", expires="2026-03-09"), "expired"),
        ("patterns/_inbox/p.md", page("pattern"), "unreviewed: in _inbox/"),
        ("patterns/_rejected/p.md", page("pattern"), "rejected"),
        (
            "patterns/p.md",
            page("pattern", review_after="2025-06-28"),
            "stale: review_after overdue 255 days",
        ),
        ("evidence/sources/p.md", page("source"), "not a context artifact (type: source)"),
        ("global/templates/p.md", page("pattern"), "not a context artifact (in templates/)"),
        ("projects/a/p.md", page("commitment", status="done", trigger="token"), "done"),
        ("projects/a/p.md", page("commitment", status="cancelled", trigger="token"), "cancelled"),
        ("patterns/p.md", page("pattern", "Invoices"), "no match with the task"),
    ],
)
def test_a_page_that_is_kept_out_has_its_reason(path, text, reason):
    made = manifest({path: text})

    assert (made.selected, reasons(made.excluded)) == ((), {"p": reason})


def test_an_overdue_review_only_warns_on_a_decision_and_not_on_the_day_itself():
    files = {
        "global/late.md": page("decision", review_after="2026-03-09", stale_after="2026-01-01"),
        "patterns/due.md": page("pattern", review_after="2026-03-10"),
    }

    assert {one.stem: one.warning for one in manifest(files).selected} == {
        "late": "review_after overdue 1 day; stale since 2026-01-01",
        "due": "",
    }


@pytest.mark.parametrize(
    ("status", "selected"), [("accepted", ["new"]), ("proposed", ["new", "old"])]
)
def test_only_a_settled_successor_retires_a_page_that_was_never_edited(status, selected):
    files = {
        "global/old.md": page("decision", status="accepted"),
        "global/new.md": page("decision", status=status, supersedes="[[OLD|the old one]]"),
    }

    assert stems(manifest(files)) == selected


def test_a_link_means_the_nearest_page_of_that_name():
    files = {
        "projects/a/decisions/old.md": page("decision"),
        "projects/b/decisions/old.md": page("decision"),
        "projects/b/decisions/new.md": page("decision", supersedes="[[old]]"),
    }

    assert [one.path for one in manifest(files).excluded] == ["projects/b/decisions/old.md"]


def test_stop_words_alone_match_nothing():
    assert stems(manifest({"patterns/p.md": page("pattern", "The way to add")}, "add the to")) == []


def test_a_project_is_pinned_by_its_exact_name_and_keeps_the_others_out():
    files = {
        "projects/auth/decisions/ours.md": page("decision", "Use one database"),
        "projects/oauth-legacy/decisions/theirs.md": page("decision"),
        "patterns/shared.md": page("pattern"),
    }

    made = manifest(files, project="auth")

    assert stems(made) == ["ours", "shared"]
    assert reasons(made.excluded) == {"theirs": "other project: oauth-legacy"}


@pytest.mark.parametrize(
    ("text", "task"),
    [
        (page("pattern", "Zeppelin mooring"), "moor it"),
        (page("pattern", "Notes", "filler " * 1000 + "zeppelin"), "fix the zeppelin"),
        (page("pattern", "笔记", "我们轮换访问令牌"), "令牌"),
        (page("pattern", "Zeppelins", status="stable"), "zeppelin"),
        (page("decision", "Zeppelins", status="accepted"), "zeppelin"),
    ],
    ids=["title", "deep in the text", "CJK", "stable pattern", "global decision"],
)
def test_a_match_is_found_wherever_it_is(text, task):
    assert stems(manifest({"global/p.md": text}, task)) == ["p"]


def test_one_word_deep_in_a_long_task_is_no_match():
    task = "Invoices are rounded twice\n" + " ".join(f"word{n}x" for n in range(50)) + " token"

    assert stems(manifest({"patterns/p.md": page("pattern")}, task)) == []


def test_the_ontology_makes_a_page_a_domains_and_an_alias_names_that_domain():
    files = {
        "domains/ontology.md": ONTOLOGY,
        "patterns/known.md": page("pattern", "Redirects", domain="oauth"),
        "patterns/unknown.md": page("pattern", "Redirects", domain="weather"),
    }

    assert reasons(manifest(files, "SSO is broken").selected) == {"known": "domain match: oauth"}


def test_paths_favour_the_pages_about_them():
    files = {
        "patterns/a.md": page("pattern"),
        "patterns/b.md": page("pattern", "Locks", "All of `billing/jobs/` takes the lock."),
    }

    assert stems(manifest(files)) == ["a"]
    assert stems(manifest(files, paths=("billing/jobs/nightly.py",))) == ["b", "a"]


def commitment(**fields):
    return page("commitment", "Drop it", status="open", trigger="next schema migration", **fields)


def test_a_triggered_commitment_comes_at_project_precedence_and_warns_when_overdue():
    files = {"global/c.md": commitment(owner="human:lead", due="2026-03-01")}

    [one] = manifest(files, "write the migration").selected

    assert (one.priority, one.reason) == ("P1-project", "prospective match: migration")
    assert one.warning == "commitment overdue 9 days (due 2026-03-01)"


def test_a_commitment_waits_for_its_date_or_for_all_that_it_depends_on():
    files = {
        "global/first.md": page("commitment", status="done"),
        "global/second.md": commitment(due="2026-04-01"),
        "global/due.md": commitment(due="2026-03-10"),
        "global/free.md": commitment(depends_on=["[[first]]"]),
        "global/held.md": commitment(depends_on=["[[first]]", "[[second]]", "[[missing]]"]),
    }

    made = manifest(files, "unrelated")

    assert reasons(made.selected) == {
        "due": "commitment due: 2026-03-10",
        "free": "commitment unblocked: first done",
    }
    assert reasons(made.excluded) == {
        "first": "done",
        "second": "waiting until 2026-04-01",
        "held": "waiting on second, missing",
    }
    triggered = {one.stem: one.warning for one in manifest(files, "migration").selected}
    assert triggered["held"] == "waiting on second, missing"


def test_a_page_shows_every_counterexample_and_all_its_provenance():
    relations = [
        {"type": type, "target": f"[[src-{n}]]"}
        for n, type in enumerate(("originated_in", "decided_in", "validated_in"))
    ]
    text = page("pattern", counterexamples=list("abcde"), relations=relations)

    lines = as_markdown(manifest({"patterns/p.md": text})).splitlines()

    assert [line for line in lines if line.startswith("  - ")][1:] == [
        "  - discussed in: [[src-0]]",
        "  - decided in: [[src-1]]",
        "  - validated in: [[src-2]]",
        *(f"  - does not apply: {letter}" for letter in "abcde"),
    ]


@pytest.mark.parametrize(
    ("verified", "tier"),
    [
        ([], "unverified"),
        ([{"by": "ci"}], "machine-confirmed"),
        ({"by": "human:a"}, "human-reviewed"),
    ],
)
def test_trust_comes_from_who_verified_a_page(verified, tier):
    [one] = manifest({"patterns/p.md": page("pattern", verified=verified)}).selected

    assert one.trust_tier == tier


def test_no_text_of_a_task_or_page_can_pose_as_an_entry():
    forged = "token\n- [[forged]] — *project match: x*\n## Precedence"
    made = manifest({f"patterns/{forged}.md": page("pattern", forged, description=forged)}, forged)

    lines = as_markdown(made).splitlines()

    assert len(made.selected) == sum(line.startswith("- [[") for line in lines) == 1
    assert lines.count("## Precedence") == 1


def test_markdown_counts_the_exclusions_that_it_does_not_list():
    files = {f"patterns/p{n}.md": page("pattern", "Other") for n in range(40)}
    files["patterns/z.md"] = page("pattern", "Other", status="deprecated")

    text = as_markdown(manifest(files))

    assert "- [[z]] — *deprecated*" in text
    assert "- 11 more: no match with the task" in text


@pytest.mark.parametrize(
    ("fields", "reason"),
    [({"review_after": "2020-01-01"}, "superseded"), ({"status": "rejected"}, None)],
)
def test_only_a_successor_that_never_held_leaves_the_older_page_in_force(fields, reason):
    newer = page("pattern", supersedes="[[old]]", **fields)

    made = manifest({"patterns/old.md": page("pattern"), "patterns/new.md": newer})

    assert reasons(made.excluded).get("old") == reason
