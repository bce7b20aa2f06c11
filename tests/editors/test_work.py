"""Whose work an edit or a commit was."""

from tests.editors.support import TASK, commit_now, runs, steps, work_of
from tests.support import Repo


def test_the_shells_edits_deletions_and_commits_are_found_and_the_users_are_not(
    store, sessions, shop
):
    session, made = sessions(), []
    shop.edit("README.md", "Sells", "Rents")

    def work():
        shop.write({"auth/new file.py": "x = 1\n"})
        shop.edit("auth/vault.py", "True", "1")
        (shop.path / "billing/invoices.py").unlink()
        (shop.path / "auth/tokens.py").touch()

    def commit_on_a_branch():
        shop.git("checkout", "-b", "side")
        shop.edit("auth/tokens.py", "Swap", "Trade")
        made.append(commit_now(shop))
        shop.git("checkout", "main")

    session.shell(work)
    session.shell(commit_on_a_branch)

    edited, commits = work_of(store, runs(store)[0])
    assert edited[:3] == ["auth/new file.py", "auth/vault.py", "billing/invoices.py"]
    assert commits == made


def test_a_checkout_of_other_peoples_commits_is_no_work(store, sessions, shop):
    shop.git("checkout", "-b", "theirs")
    shop.edit("auth/vault.py", "True", "1").write({"theirs.py": "x = 1\n"}).commit("Theirs")
    shop.git("checkout", "main")

    sessions().shell(lambda: shop.git("merge", "theirs"))
    sessions().shell(lambda: shop.git("checkout", "HEAD~1"))

    assert work_of(store, runs(store)[0]) == ([], [])


def test_the_first_commit_of_a_repository_is_found(store, sessions, tmp_path):
    repo = Repo.create(tmp_path / "new")

    sessions(repo=repo).shell(lambda: commit_now(repo.write({"a.py": "x = 1\n"})))

    assert work_of(store, runs(store)[0]) == (["a.py"], [repo.git("rev-parse", "HEAD")])


def test_two_sessions_at_once_in_one_worktree_stay_apart(store, sessions, shop):
    one, two = sessions("one"), sessions("two")
    assert one.prompt(TASK) == two.prompt(TASK) != ""

    def meanwhile():
        two.use(two.shapes.edit("auth/vault.py"), lambda: shop.edit("auth/vault.py", "True", "1"))
        two.shell(lambda: commit_now(shop))
        shop.edit("README.md", "Sells", "Rents")

    one.shell(meanwhile)

    head = shop.git("rev-parse", "HEAD")
    assert [work_of(store, run) for run in runs(store)] == [
        (["README.md"], []),
        (["auth/vault.py"], [head]),
    ]


def test_a_session_is_followed_into_a_worktree_and_another_stays_behind(store, sessions, shop):
    mover, stayer = sessions("mover"), sessions("stayer")
    mover.prompt(TASK)
    shop.git("worktree", "add", "-b", "side", str(path := shop.path.parent / "side"))
    side, mover.shapes.folder = Repo(path), path

    mover.shell(lambda: side.edit("auth/tokens.py", "Swap", "Trade"))

    assert "Trade a" in mover.prompt(TASK)
    assert "Swap a" in stayer.prompt(TASK)
    assert [work_of(store, run)[0] for run in runs(store)] == [["auth/tokens.py"], []]


def test_no_path_outside_the_repository_and_no_failed_edit_is_recorded(store, sessions, tmp_path):
    (outside := tmp_path / "zanzibar.txt").write_text("a\nb\n")
    session = sessions()
    before, after = session.shapes.edit("README.md")

    session.use(session.shapes.read(outside, 1, 2))
    session.use(session.shapes.edit(outside))
    session.use((before, after | {"hook_event_name": "PostToolUseFailure"}))

    uses = steps(store, runs(store)[0], "session.tool_used")
    assert [(it["tool"], it["paths"]) for it in uses] == [("Read", None), *[("Edit", None)] * 2]
