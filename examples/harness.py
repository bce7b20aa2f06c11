"""A harness that takes one card from start to finish, using only Satchel's HTTP API.

    SATCHEL_SERVER=… SATCHEL_TOKEN=… MODEL_URL=http://localhost:11434/v1 \\
        .venv/bin/python examples/harness.py shop pay-17 --model small --model large
"""

import argparse
import json
import os
import sys
from typing import Any
from uuid import uuid4

import httpx

Json = dict[str, Any]

WINDOW_TOKENS = 32_000
MOST_STEPS = 8
SEARCH = {
    "name": "knowledge_search",
    "description": "Search the decisions, documents and code that you may read.",
    "parameters": {"type": "object", "properties": {"query": {"type": "string"}}},
}


class Stopped(Exception):
    """The run must not go on."""


class Harness:
    def __init__(self, workspace: str, card: str, models: list[str]) -> None:
        self.models = models
        self.satchel = _client(
            f"{os.environ['SATCHEL_SERVER']}/v1/workspaces/{workspace}", "SATCHEL_TOKEN"
        )
        self.provider = _client(os.environ["MODEL_URL"], "MODEL_KEY")
        self.state = self.post("/runs", card=card, tools=[SEARCH["name"]], lease_seconds=900)
        self.run = f"/runs/{self.state['id']}"

    def post(self, path: str, /, **body: object) -> Json:
        response = self.satchel.post(path, json=body, headers={"Idempotency-Key": uuid4().hex})
        if response.is_error:
            raise Stopped(response.json()["detail"])
        answer: Json = response.json()
        if answer.get("changes"):  # a checkpoint, a decision and an ending all say it this way
            raise Stopped(f"superseded by {', '.join(one['stream'] for one in answer['changes'])}")
        return answer

    def take(self, workflow: str | None) -> str:
        """The last member does the work, each reviewer comments, and the first judges it."""
        people = self.state["participants"]
        author = [one for one in people if one["role"] != "reviewer"][-1]
        work = self.converse(author, "Do the task, and cite what you use.")
        if invented := self.post(f"{self.run}/citations", answer=work)["invented"]:
            raise Stopped(f"the answer cites what it was never given: {', '.join(invented)}")
        reviewers = (one for one in people if one["role"] == "reviewer")
        reviews = [self.converse(one, f"Review this work:\n{work}") for one in reviewers]
        result = "\n\n".join([work, *reviews])
        saved = self.post(f"/cards/{self.state['card']}/artifacts", name="Result", text=result)
        if self.evaluate(people[0], saved["id"], result) != "approve":
            raise Stopped("the evaluator rejected the work")
        if workflow is None:
            self.post(f"{self.run}/finish")
        elif why := self.post(f"{self.run}/handoff", workflow=workflow, goal=work)["reason"]:
            raise Stopped(why)
        return work

    def converse(self, who: Json, instruction: str) -> str:
        brief = self.post(f"{self.run}/briefs", **who)["text"]
        messages = [{"role": "user", "content": f"{brief}\n{instruction}"}]
        for step in range(MOST_STEPS):
            request = {"messages": messages, "tools": [{"type": "function", "function": SEARCH}]}
            replies = (self.ask(who, model, request, step=step) for model in self.models)
            if (reply := next(filter(None, replies), None)) is None:
                raise Stopped("no model answered")
            if not reply.get("tool_calls"):
                return str(reply["content"])
            messages += [reply, *(self.search(who, call) for call in reply["tool_calls"])]
        raise Stopped("too many steps")

    def ask(self, who: Json, model: str, request: Json, **about: object) -> Json | None:
        """One model's reply, or None if it failed. Either way, the run is checked afterwards."""
        about = {"purpose": "step" if model == self.models[0] else "fallback", **about}
        fitted = self.post(
            f"{self.run}/inputs",
            **who | about,
            model=model,
            window_tokens=WINDOW_TOKENS,
            request={"model": model, **request},
        )["request"]
        try:
            answer = self.provider.post("/chat/completions", json=fitted).raise_for_status().json()
        except (httpx.HTTPError, ValueError):
            answer = {}
        if used := answer.get("usage"):
            tokens = {
                "input_tokens": used["prompt_tokens"],
                "output_tokens": used["completion_tokens"],
            }
            self.post(
                f"{self.run}/usage", **who | tokens, model=model, decision=about.get("decision")
            )
        self.post(f"{self.run}/checkpoints", at="after_answer")
        return answer["choices"][0]["message"] if answer.get("choices") else None

    def search(self, who: Json, call: Json) -> Json:
        tool, result = call["function"]["name"], "That tool is not granted."
        allowed = self.post(f"{self.run}/checkpoints", at="before_tool_call", tool=tool)
        if allowed["verdict"] == "current" and tool == SEARCH["name"]:
            query = json.loads(call["function"]["arguments"])["query"]
            found = self.post("/search", **who, run=self.state["id"], query=query)["results"]
            result = "\n".join(f"[{one['citation']}] {one['text']}" for one in found)
        return {"role": "tool", "tool_call_id": call["id"], "content": result}

    def evaluate(self, who: Json, artifact: str, result: str) -> str:
        criteria = ["It does what the card asks, and the reviews name no open fault."]
        slot = {"kind": "evaluator", "criteria": criteria, "evidence": {"artifacts": [artifact]}}
        id = self.post(f"{self.run}/decisions", **slot)["id"]
        question = f"Reply approve or reject. Criteria: {criteria}\n{json.dumps(result)}"
        request = {"messages": [{"role": "user", "content": question}]}
        for model in self.models:
            self.post(f"{self.run}/decisions/{id}/checkpoints", at="before_dispatch")
            if reply := self.ask(who, model, request, purpose="evaluator", decision=id):
                action = (
                    "approve" if str(reply["content"]).lower().startswith("approve") else "reject"
                )
                return str(self.post(f"{self.run}/decisions/{id}/result", action=action)["action"])
            id = self.post(f"{self.run}/decisions/{id}/fallback")["id"]
        raise Stopped("no model answered")


def _client(url: str, key: str) -> httpx.Client:
    headers = {"Authorization": f"Bearer {os.environ[key]}"} if os.environ.get(key) else {}
    return httpx.Client(base_url=url, headers=headers, timeout=300)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace")
    parser.add_argument("card")
    parser.add_argument("--model", action="append", required=True, help="then its fallbacks")
    parser.add_argument("--hand-off", metavar="WORKFLOW")
    given, harness = parser.parse_args(), None
    try:
        harness = Harness(given.workspace, given.card, given.model)
        print(harness.take(given.hand_off))
    except Stopped as stop:
        if harness:  # this changes nothing in a run that has ended already
            harness.satchel.post(f"{harness.run}/finish", json={"status": "failed"})
        sys.exit(f"stopped: {stop}")


if __name__ == "__main__":
    main()
