"""What history says of an editor's session."""

from msgspec import to_builtins

from application.audit import feed
from application.history import totals
from tests.editors.support import TASK, commit_now
from tests.history.folds import by_duckdb, flat

PATH = "auth/tokens.py"


def test_why_leads_from_a_line_to_its_prompt_and_duckdb_has_the_same_coverage(
    sessions, store, shop, satchel
):
    store.index(shop)
    session = sessions()
    session.prompt(TASK)
    for lines in ((1, 6), (4, 12)):
        session.use(session.shapes.read(PATH, *lines))
    text = "# Rotated on use.\n" + (shop.path / PATH).read_text()
    session.use(session.shapes.edit(PATH), lambda: shop.write({PATH: text, "new.py": "x = 1\n"}))
    session.shell(lambda: commit_now(shop))

    told = satchel("why", f"{PATH}:1", cwd=shop.path)
    assert (told.returncode, f"Prompt: {TASK}" in told.stdout) == (0, True)
    assert satchel("why", "HEAD", cwd=shop.path).stdout == told.stdout
    assert "No run is on record" in satchel("why", f"{PATH}:3", cwd=shop.path).stderr
    report = to_builtins(store.call(totals.get_report, totals.GetReport(("agent",))))
    assert report["total"]["coverage"]["lines_read"]["of"] == 12
    events = to_builtins(store.call(feed.list_events, feed.ListEvents(limit=1000)).events)
    assert by_duckdb(events, ["agent"]) == flat(report)
