"""Two readers of one store can be given different text under the same citation."""

import asyncio

from mcp import Client, StdioServerParameters

from api.launcher import SATCHEL

TASK = "Rotator.rotate keeps the old refresh token"


def test_an_editor_opens_the_text_that_it_was_given_and_not_a_later_readers(satchel, store, shop):
    server = StdioServerParameters(
        command=SATCHEL[0], args=[*SATCHEL[1:], "mcp"], env=satchel.environment(), cwd=shop.path
    )

    async def session():
        async with Client(server) as client:
            pack = (await client.call_tool("get_pack", {"task": TASK})).structured_content
            [cited] = [one["citation"] for one in pack["items"] if one["name"] == "Rotator.rotate"]
            store.pack(shop.edit("auth/tokens.py", "Swap a", "Exchange a"), "Rotator.rotate")
            opened = await client.call_tool("open_citation", {"citation": cited})
            return pack["run"], cited, opened.content[0].text

    run, cited, text = asyncio.run(session())

    assert "Swap a" in text
    assert "Swap a" in satchel("open", cited, "--run", run).stdout
    assert "Exchange a" in satchel("open", cited).stdout
