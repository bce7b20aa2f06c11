"""What a branch has changed leads its pack, with its callers and tests."""

import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters

from api.launcher import SATCHEL
from domain.errors import Refusal
from domain.log.blob import from_blob
from domain.packs import leaders
from domain.packs.query import ChangedFile, Query
from domain.packs.task import read_task
from domain.runs.selection import Choice, SelectionRecorded
from tests.support import SCOPE, TODAY, Repo, names

NEW = "def late_fee(days):\n    return days * 2\n"


@pytest.fixture
def branch(shop):
    """A branch that has changed `Vault.forget`, while the main one went on to change a total."""
    shop.git("branch", "work")
    shop.edit("billing/invoices.py", "- discount", "- discount - 1").commit("Round down")
    shop.git("switch", "--quiet", "work")
    return shop.edit("auth/vault.py", "gone = True", "gone = 1").commit("Count")


def by_signal(pack, signal):
    return [item.name for item in pack.items if signal in item.signals]


def changed(store, repo, base="", **options):
    return by_signal(store.pack(repo, "", changes=base, **options), "changed")


def test_a_changed_symbol_leads_and_its_caller_and_a_test_follow(store, branch):
    pack = store.pack(branch, "", changes="")

    assert names(pack)[0] == "Vault.forget"
    assert set(names(pack)[1:3]) == {"Rotator.rotate", "test_a_used_one_is_replaced"}
    assert "invoice_total" not in pack.block
    scores = [item.score for item in pack.items]
    assert scores == sorted(scores, reverse=True)
    assert len(set(scores[:4])) == 4
    assert [sum(item.signals.values()) for item in pack.items] == pytest.approx(scores)


def test_a_leader_holds_its_changed_lines_or_the_line_of_its_call(store, branch):
    change = ChangedFile("shop", "auth/vault.py", lines=((4, 4),))
    corpus = store.corpus(branch)

    found = leaders.find(corpus, Query(read_task("", ""), TODAY, changes=[change]))

    shown = {corpus.text_of(one.node)[line - 1].strip() for one in found for line in one.lines}
    assert shown == {"entry.gone = 1", "Vault.forget(token)", "assert Rotator.rotate(None, None)"}


def test_the_matches_of_a_task_follow_the_changes(store, branch):
    given = names(store.pack(branch, "Is invoice_total affected?", changes=""))

    assert given[0] == "Vault.forget"
    assert "invoice_total" in given


def test_uncommitted_and_untracked_work_counts_but_not_in_a_revision(store, branch):
    branch.edit("auth/tokens.py", ":fresh", ":new").write({"billing/fees.py": NEW})

    assert set(changed(store, branch)) == {"Vault.forget", "Rotator.issue", "late_fee"}
    assert changed(store, branch, rev="work") == ["Vault.forget"]
    assert set(changed(store, branch, "HEAD")) == {"Rotator.issue", "late_fee"}
    assert "invoice_total" not in changed(store, branch, "main")


def test_a_main_branch_that_is_behind_its_remote_does_not_add_other_peoples_work(store, shop):
    shop.git("switch", "--quiet", "--create", "work")
    shop.write({"billing/fees.py": NEW}).commit("Theirs")
    shop.git("update-ref", "refs/remotes/origin/main", "HEAD")
    shop.edit("auth/vault.py", "True", "1").commit("Mine")

    assert changed(store, shop) == ["Vault.forget"]


def test_on_the_main_branch_unpushed_commits_are_the_changes(store, shop):
    shop.git("update-ref", "refs/remotes/origin/main", "HEAD")
    shop.write({"billing/fees.py": NEW}).commit("Mine")

    assert changed(store, shop) == ["late_fee"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("        Vault.forget(token)\n", "", ["Rotator.rotate"]),
        ("        return self.issue(token.owner)\n", "", ["Rotator.rotate"]),
        ("    def issue", "    # Why.\n    def issue", ["Rotator.issue"]),
        ("    def __init__(self, vault):\n        self.vault = vault\n", "", ["Rotator"]),
    ],
)
def test_a_removal_or_a_comment_belongs_to_its_own_symbol(store, shop, old, new, expected):
    assert changed(store, shop.edit("auth/tokens.py", old, new)) == expected


def test_a_moved_file_is_compared_with_what_it_was_and_a_deleted_one_is_named(store, shop):
    shop.git("mv", "auth/tokens.py", "billing/tokens.py")
    shop.git("mv", "billing/invoices.py", "billing/bills.py")
    shop.git("rm", "--quiet", "auth/vault.py")

    pack = store.pack(shop.edit("billing/tokens.py", ":fresh", ":new"), "", changes="")

    assert by_signal(pack, "changed") == ["Rotator.issue"]
    assert by_signal(pack, "beside_change") == ["invoice_total"]
    assert pack.warnings == (
        "Not shown, being deleted or in no map: 1 changed file.",
        "Deleted: 'auth/vault.py'.",
    )


def test_line_endings_and_blank_lines_are_no_change(store, branch):
    tokens = branch.path / "auth/tokens.py"
    tokens.write_bytes(b"\xef\xbb\xbf" + tokens.read_bytes().replace(b"\n", b"\r\n\r\n"))

    assert changed(store, branch) == ["Vault.forget"]


def test_a_folder_within_a_repository_has_only_its_own_changes(store, branch):
    branch.write({"billing/fees.py": NEW})

    assert changed(store, Repo(branch.path / "auth")) == ["Vault.forget"]


@pytest.mark.parametrize(
    "task", ["review my branch", "Please review my changes.", "Can you check what I've changed?"]
)
def test_a_task_that_only_asks_for_a_review_needs_no_flag(store, branch, task):
    assert store.pack(branch, task).block == store.pack(branch, "", changes="").block


@pytest.mark.parametrize("task", ["Review my branch of invoice_total", "Review the changes page"])
def test_a_task_that_says_more_is_an_ordinary_one(store, branch, task):
    assert by_signal(store.pack(branch, task), "changed") == []


def test_each_reason_for_having_no_changes_is_named(store, shop, tmp_path):
    def refusal(repo, base=""):
        with pytest.raises(Refusal) as refused:
            store.pack(repo, "", changes=base)
        return str(refused.value)

    assert "No text has changed since" in refusal(shop)
    assert "called '--output=x'" in refusal(shop, "--output=x")
    assert "not in a git repository" in refusal(Repo(tmp_path / "plain").write_shop())
    assert "no commit yet" in refusal(Repo.create(tmp_path / "new").write_shop())
    shop.git("switch", "--quiet", "--orphan", "apart")
    assert "no commit in common with" in refusal(shop.commit("Apart"))
    shop.git("branch", "--move", "main", "develop")
    assert "no branch called main" in refusal(shop)


@pytest.mark.both_stores
def test_a_replay_is_identical_after_the_checkout_has_moved_on(api, store, branch):
    first = store.pack(branch, "review my branch")
    second = store.pack(branch.write({"billing/fees.py": NEW}), "review my branch")

    assert first.hash != second.hash
    assert api.get(f"/selections/{first.selection}/replay")["identical"]
    assert api.get(f"/selections/{second.selection}/replay")["identical"]


def recorded_paths(store):
    events = [one.event for one in store.events() if isinstance(one.event, SelectionRecorded)]
    choice = from_blob(store.services.blobs(SCOPE), events[-1].choice, Choice)
    return [one.path for one in choice.changes]


@pytest.mark.parametrize(
    "erasure", [{"containing": "quillfeather"}, {"repository": "shop", "path": "quillfeather.py"}]
)
def test_an_erased_file_leaves_the_record_and_does_not_return_to_it(api, store, branch, erasure):
    store.pack(branch.write({"quillfeather.py": NEW}), "", changes="", budget_bytes=0)
    assert "quillfeather.py" in recorded_paths(store)

    api.post("/erasures", **erasure)

    assert recorded_paths(store) == ["auth/vault.py"]
    assert "quillfeather" not in str(store.pack(branch, "", changes=""))
    assert recorded_paths(store) == ["auth/vault.py"]


def test_a_credential_in_a_changed_path_is_not_stored(api, store, branch):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    pack = store.pack(branch.write({f"{key}.py": NEW}), "", changes="")
    sent = [{"repository": "shop", "path": f"{key}.py", "lines": [[1, 2]]}]

    answer = api.post(f"/runs/{pack.run}/selections", changes=sent)

    assert key not in json.dumps(answer)
    assert key.encode() not in store.everything_stored()


def test_over_http_the_caller_gives_the_lines(api, store, shop):
    store.index(shop)
    api.put("/workflows/default", repositories=["shop"])
    api.put("/cards/card", title="Review this pull request", workflow="default")
    path = f"{api.start('card')}/selections"
    file = {"repository": "shop", "path": "auth/vault.py", "lines": [[4, 2**31 - 1]]}

    assert "gives no `changes`" in api.post(path)["warnings"][0]
    assert api.post(path, changes=[file])["items"][0]["name"] == "Vault.forget"
    assert api.post(path, changes=[file | {"repository": "other"}])["items"] == []
    assert "twice" in api.refusal(422, "POST", path, changes=[file, file])
    assert "ends before" in api.refusal(422, "POST", path, changes=[file | {"lines": [[4, 3]]}])


def test_the_command_gives_the_same_pack_with_or_without_a_server(satchel, served, branch):
    server, api = served
    remote = {"env": {"SATCHEL_TOKEN": api.token}, "cwd": branch.path}

    local = satchel.json("pack", "--changes", cwd=branch.path)
    sent = satchel.json("pack", "review it", "--changes", "main", "--server", server.url, **remote)

    assert local["items"][0]["name"] == sent["items"][0]["name"] == "Vault.forget"
    assert satchel("pack", "--changes", cwd=branch.path).stdout == local["block"]


def test_an_editor_asks_for_changes_with_or_without_a_base(satchel, branch):
    server = StdioServerParameters(
        command=SATCHEL[0], args=[*SATCHEL[1:], "mcp"], env=satchel.environment(), cwd=branch.path
    )

    async def session():
        async with Client(server) as client:
            bases = (True, "main", "HEAD")
            return [await client.call_tool("get_pack", {"changes": base}) for base in bases]

    *found, refused = asyncio.run(session())

    assert [one.structured_content["items"][0]["name"] for one in found] == ["Vault.forget"] * 2
    assert refused.is_error
    assert "No text has changed" in refused.content[0].text


def test_the_prompt_hook_shows_a_review(satchel, branch):
    event = json.dumps({"prompt": "review my branch", "cwd": str(branch.path)})

    assert "Vault.forget" in satchel("hook", "claude-code", stdin=event).stdout
