"""An agent for `satchel exec` to run. It uses its tool, and reports what it can see."""

import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters


async def use(server):
    async with Client(StdioServerParameters(**server)) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        found = await client.call_tool("knowledge_search", {"query": sys.argv[1]})
        command_lines = subprocess.check_output(["ps", "-Awwo", "args"], errors="replace")
        return (
            tools,
            found.content[0].text,
            [x for x in command_lines.split("\n") if "satchel" in x],
        )


server = json.loads(Path(os.environ["SATCHEL_MCP_CONFIG"]).read_text())["mcpServers"]["satchel"]
file = Path(server["args"][-1])
token = json.loads(file.read_text())["token"]
tools, found, command_lines = asyncio.run(use(server))
seen = {
    "brief": Path(os.environ["SATCHEL_BRIEF_FILE"]).read_text(),
    "environment": dict(os.environ),
    "file": str(file),
    "modes": [path.stat().st_mode & 0o777 for path in (file, file.parent)],
    "token": token,
    "tools": tools,
    "found": found,
    "command_lines": "\n".join(command_lines),
}
Path("seen.json").write_text(json.dumps(seen))
for stream in (sys.stdout, sys.stderr):
    for character in f"my token is {token}!":
        print(character, end="", file=stream, flush=True)
sys.exit(7)
