"""A history for the console, with markup wherever a user can write. Ids and names take none."""

import json
import os
import time
from types import SimpleNamespace
from unittest.mock import patch

from api import hook_call
from api.editors.hook import answer
from api.editors.known import EDITORS
from tests.editors.payloads import ClaudeCode
from tests.editors.support import Session, commit_now, runs

MARKUP = "\"'></textarea></title><img src=x onerror=alert(1)><script>alert(2)</script>{{7*7}}"
TASK = "Rotate the refresh token"
CODER = {"agent": "coder", "role": "member"}


def marked(label):
    return f"{label} {MARKUP}"


def record(store, admin, shop):
    """Gives the ids of what it made."""
    shop.write(
        {
            "auth/__init__.py": f'"""{marked("Purpose")}"""\n',
            "auth/<img src=x>.py": f"""
                def rotate_refresh_token(store):
                    return store.issue('''{marked("code")}''')
            """,
        }
    )
    store.index(shop.commit(marked("commit")))
    admin.patch("", name=marked("workspace"))
    admin.patch("/factories/default", name=marked("factory"))
    admin.patch("/workflows/default", repositories=["shop"])
    for worker in ("planner", "coder"):
        admin.put(f"/workers/{worker}")
    admin.put("/crews/pair", leader="planner", members=["coder"])
    admin.put("/stations/crew", crew="pair", grants={"knowledge_search": True})
    admin.put("/work-orders/order", title=marked("order"))
    _cards(admin)
    _conversations(admin)
    admin.post("/memories", id="note", text=marked("note"), scope="station", scope_id="crew")
    return SimpleNamespace(**_session(store, shop), **_blocked_run(admin), **_crew_run(admin))


def _session(store, shop):
    editor, path = EDITORS[ClaudeCode.name], "auth/tokens.py"

    def send(event):
        with patch.dict(os.environ, {hook_call.CALL: f"{os.getpid()} {time.monotonic() + 100}"}):
            data = json.dumps(event).encode()
            return answer(editor, data, store.settings, lambda: store.checkout_client)

    session = Session(ClaudeCode("one", shop.path, store.home / "transcript.jsonl"), send)
    session.prompt(f"Rotator.rotate keeps the old token\n{marked('prompt')}")
    session.use(session.shapes.read(path, 1, 9))
    session.use(session.shapes.edit("<i>.py"), lambda: shop.write({"<i>.py": "x = 1\n"}))
    session.shell(lambda: commit_now(shop))
    session.prompt("now add tests for that")
    session.send(session.shapes.end())
    return {"session": runs(store)[0].session, "commit": shop.git("rev-parse", "HEAD")}


def _cards(admin):
    admin.put(
        "/cards/held",
        title=marked("title"),
        description=marked("description"),
        fields={marked("field"): marked("value")},
        checklist=[{"text": marked("item")}],
        labels=[marked("label")],
        attachments=[{"name": marked("attachment"), "url": marked("javascript:alert(3)")}],
        holds=[marked("hold")],
        handoff={
            "from_workflow": "default",
            "goal": marked("goal"),
            "evidence": [marked("evidence")],
            "open_questions": [marked("question")],
        },
        external_ref=marked("tracker"),
    )
    admin.post("/cards/held/comments", text=marked("comment"))
    admin.post("/cards/held/artifacts", name=marked("artifact"), text=marked("made"), url=MARKUP)


def _conversations(admin):
    since = admin.put("/conversations/plan", kind="planning", about="order")["position"]
    request = {"messages": [{"role": "user", "content": "Plan it"}]}
    reply = {"reply": "first", "since": since, "request": request}
    admin.post("/conversations/plan/inputs", model="small", **reply)
    admin.put("/conversations/chat")


def _blocked_run(admin):
    run = admin.start("edited", marked("Add up an invoice"))
    admin.post(f"{run}/briefs")
    admin.post(f"{run}/usage", model="small", input_tokens=9000, output_tokens=800, cost_usd=0.04)
    edit = admin.patch("/cards/edited", description=marked("Mind the discount"))["position"]
    admin.post(f"{run}/checkpoints")
    return {"blocked": run, "edit": edit}


def _crew_run(admin):
    admin.put("/cards/rotate", title=marked(TASK), station="crew")
    run = admin.start("rotate")
    deleted = admin.post(f"{run}/selections", agent="planner", role="leader")
    first = admin.post(f"{run}/selections", budget_bytes=400, **CODER)
    source = {"title": marked("Refresh tokens"), "text": marked("Rotate a refresh token on use.")}
    admin.put("/sources/rotation", **source, external_ref=marked("wiki"))
    second = admin.post(f"{run}/selections", **CODER)
    admin.post("/search", run=run.rpartition("/")[2], query=marked("refresh"), **CODER)
    admin.post(f"{run}/checkpoints", at="before_tool_call", tool="deploy")
    sizes = {"request_hash": "0" * 64, "size_bytes": 900, "model": "small"}
    admin.post(f"{run}/inputs", agent="planner", role="leader", block_hash=deleted["hash"], **sizes)
    admin.post(f"{run}/inputs", block_hash=second["hash"], **CODER, **sizes)
    admin.post(f"{run}/inputs", **CODER, **sizes)
    admin.delete(f"/selections/{deleted['selection']}")
    admin.post(f"{run}/imported-selections", text=marked("imported"))
    admin.post(f"{run}/publish")
    admin.post(f"{run}/finish")
    return {"crew": run, "first": first, "second": second}
