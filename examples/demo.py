"""Leave a small history in the store, for the console to show. `make demo` runs this.

It plays a harness, with the `satchel` command and the HTTP API alone. No model is called: the
model's name and its token counts are made up, and everything else is Satchel's own work.
"""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

ROOT = Path(__file__).resolve().parent.parent
SATCHEL = [sys.executable, str(ROOT / "satchel.py")]
MODEL = "demo-model"

RETRIES = {
    "title": "A retried request with the same idempotency key is applied twice",
    "description": "Two servers take the same Idempotency-Key at once, and both append events.",
    "checklist": [{"text": "Reproduce the race in a test"}],
    "labels": ["bug"],
}
EXPIRY = {
    "title": "Warn when a token is about to expire",
    "description": "authenticate should say so when a token has less than a week left.",
}
DECISION = {
    "kind": "decision",
    "title": "Idempotency keys are checked under the writer lock",
    "text": "A request's idempotency key is looked up and stored in the transaction that appends "
    "its events. A retried request gets the first outcome, and is never applied twice.",
}


def satchel(*arguments: str) -> Any:
    return json.loads(subprocess.check_output([*SATCHEL, *arguments, "--format", "json"]))


class Harness:
    def __init__(self, http: httpx.Client, repository: str, version: str) -> None:
        self._http, self._repository, self._version = http, repository, version

    def call(self, method: str, path: str, /, **body: object) -> Any:
        response = self._http.request(method, path, json=body)
        if response.is_error:
            sys.exit(f"{method} {path}: {response.json()['detail']}")
        return response.json()

    def set_up(self) -> None:
        self.call("PUT", "/collections/demo", repository=self._repository)
        self.call("PUT", "/workflows/demo", repositories=[self._repository])
        for worker in ("planner", "coder", "critic"):
            self.call("PUT", f"/workers/demo-{worker}", skill="implement")
        crew = {"leader": "demo-planner", "members": ["demo-coder"], "reviewers": ["demo-critic"]}
        self.call("PUT", "/crews/demo", **crew)
        station = {"workflow": "demo", "grants": {"knowledge_search": True, "tools": ["run_tests"]}}
        self.call("PUT", "/stations/demo-crew", crew="demo", **station)
        self.call("PUT", "/stations/demo-solo", worker="demo-coder", **station)

    def start(self, card: str, station: str, task: dict[str, Any]) -> str:
        self.call("PUT", f"/cards/{card}", workflow="demo", station=station, **task)
        run = self.call("POST", "/runs", card=card, refs={self._repository: self._version})
        return f"/runs/{run['id']}"

    def step(self, run: str, agent: str, role: str, number: int = 0) -> None:
        """What a harness does around one call of a model."""
        who = {"agent": agent, "role": role}
        brief = self.call("POST", f"{run}/briefs", **who)["text"]
        request = {"messages": [{"role": "user", "content": brief}]}
        made = self.call("POST", f"{run}/inputs", model=MODEL, step=number, request=request, **who)
        tokens = {"input_tokens": made["input"]["estimated_tokens"], "output_tokens": 400}
        self.call("POST", f"{run}/usage", model=MODEL, **tokens, **who)
        self.call("POST", f"{run}/checkpoints", at="after_answer")


def crew_with_a_revision(harness: Harness) -> None:
    run = harness.start("demo-retries", "demo-crew", RETRIES)
    coder = {"agent": "demo-coder", "role": "member"}
    harness.step(run, "demo-planner", "leader")
    harness.step(run, **coder)
    harness.call("POST", "/search", run=run.rpartition("/")[2], query="writer lock", **coder)
    for tool in ("run_tests", "deploy"):
        harness.call("POST", f"{run}/checkpoints", at="before_tool_call", tool=tool)
    # A source that the run was never given supersedes nothing, and changes the next pack.
    harness.call("PUT", "/sources/demo-idempotency", collection="demo", **DECISION)
    harness.step(run, **coder, number=1)
    harness.step(run, "demo-critic", "reviewer")
    note = "A test of a race needs two processes: threads share the writer's connection."
    harness.call("POST", "/memories", id="demo-races", text=note, scope="workflow", scope_id="demo")
    harness.call("POST", f"{run}/finish")


def superseded_and_started_again(harness: Harness) -> None:
    run = harness.start("demo-expiry", "demo-solo", EXPIRY)
    harness.step(run, "demo-coder", "worker")
    edited = EXPIRY | {"description": "Leave authenticate alone. Show it in `satchel token list`."}
    harness.call("PATCH", "/cards/demo-expiry", **edited)
    harness.call("POST", f"{run}/checkpoints", at="before_publish")
    again = harness.start("demo-expiry", "demo-solo", edited)
    harness.step(again, "demo-coder", "worker")
    harness.call("POST", f"{again}/finish")


@contextmanager
def serving() -> Iterator[httpx.Client]:
    token = satchel("token", "create", "--role", "admin", "--subject", "demo", "--days", "1")
    command = [*SATCHEL, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            url = next(json.loads(line)["url"] for line in server.stderr if '"listening"' in line)
            with httpx.Client(
                base_url=f"{url}/v1/workspaces/default",
                headers={"Authorization": f"Bearer {token['token']}"},
                timeout=120,
                trust_env=False,
            ) as http:
                yield http
                http.delete(f"{url}/v1/tokens/{token['id']}")
        finally:
            server.terminate()
            server.communicate()


def main(folder: str = str(ROOT)) -> None:
    os.environ.pop("SATCHEL_SERVER", None)  # a demo stays in the local store
    mapped = satchel("index", folder)
    with serving() as http:
        harness = Harness(http, mapped["repository"], mapped["version"])
        harness.set_up()
        superseded_and_started_again(harness)
        crew_with_a_revision(harness)
    home = os.environ.get("SATCHEL_HOME")
    setting = f"SATCHEL_HOME={shlex.quote(home)} " if home else ""
    program = shlex.quote(str(Path(sys.executable).with_name("satchel")))
    print("\nA crew's run, a revision and a superseded run are on record too.", file=sys.stderr)
    print(f"To look at them: {setting}{program} ui", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
