import asyncio
import json

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from api.launcher import SATCHEL

TASK = "Rotator.rotate keeps the old refresh token"
ADR = "# Refresh tokens are used once\n\nStatus: Accepted\n\nRotate the refresh token each time.\n"


def test_the_official_client_drives_every_tool_and_edits_are_noticed(api, satchel, shop):
    shop.write({"docs/adr/0001-rotation.md": ADR})
    api.put("/cards/card", title="Write the release notes")
    server = StdioServerParameters(
        command=SATCHEL[0], args=[*SATCHEL[1:], "mcp"], env=satchel.environment(), cwd=shop.path
    )

    async def session():
        async with Client(server) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text, result.structured_content

            assert [tool.name for tool in (await client.list_tools()).tools] == [
                *("get_pack", "find_references", "get_outline", "get_impact", "open_citation"),
                *("get_manifest", "knowledge_search", "remember", "claim_card", "check_run"),
            ]
            text, pack = await call("get_pack", task=TASK)
            assert text.startswith(pack["block"])
            [cited] = [one["citation"] for one in pack["items"] if one["name"] == "Rotator.rotate"]
            assert "def rotate" in (await call("open_citation", citation=f"[{cited}]"))[0]
            shop.edit("auth/tokens.py", "Swap a", "Exchange a")
            assert "Exchange a" in (await call("get_pack", task=TASK))[0]
            assert "[[0001-rotation]]" in (await call("get_manifest", task=TASK))[0]
            assert "def invoice_total" in (await call("knowledge_search", query="discount"))[0]

            text, brief = await call("claim_card", card="card")
            assert "release notes" in text
            within_run = await call("knowledge_search", query="x", run=brief["pack"]["run"])
            assert "tool_not_granted" in within_run[0]
            assert (await call("check_run", run=brief["pack"]["run"]))[1]["verdict"] == "current"
            api.patch("/cards/card", title="Never mind")
            assert "card/card (title)" in (await call("check_run", run=brief["pack"]["run"]))[0]

            for tool, arguments, cause in [
                ("get_pack", {"task": " "}, "empty"),
                ("get_pack", {"task": "a", "taks": "b"}, "taks"),
                ("claim_card", {"card": "ghost"}, "no card 'ghost'"),
                ("delete_all", {}, "no tool"),
            ]:
                refused = await client.call_tool(tool, arguments)
                assert (refused.is_error, cause in refused.content[0].text) == (True, True)

    asyncio.run(session())


@pytest.mark.parametrize("is_attempt", [False, True])
def test_nothing_but_protocol_reaches_stdout(satchel, shop, tmp_path, is_attempt):
    shop.write({"broken.py": "def (:"})
    (file := tmp_path / "attempt.json").write_text(
        json.dumps({"server": "http://127.0.0.1:1", "workspace": "default", "token": "t"})
    )
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    search = {"name": "knowledge_search", "arguments": {"query": "token"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": search},
    ]
    with satchel.start("mcp", *["--attempt", file] * is_attempt, cwd=shop.path) as server:
        server.stdin.writelines(json.dumps({"jsonrpc": "2.0"} | one) + "\n" for one in messages)
        server.stdin.flush()
        answers = [json.loads(server.stdout.readline()) for _ in range(2)]
        rest, _ = server.communicate()

    assert ([one["id"] for one in answers], rest, server.returncode) == ([1, 2], "", 0)
    assert answers[1]["result"].get("isError", False) == is_attempt


def test_a_client_that_would_show_its_model_the_json_gets_only_the_text(satchel, shop):
    server = StdioServerParameters(
        command=SATCHEL[0], args=[*SATCHEL[1:], "mcp"], env=satchel.environment(), cwd=shop.path
    )

    async def session():
        named = Implementation(name="claude-code", version="2")
        async with Client(server, client_info=named) as client:
            return await client.call_tool("get_pack", {"task": TASK})

    result = anyio.run(session)

    assert result.content[0].text.startswith("<satchel-pack>")
    assert result.structured_content is None
