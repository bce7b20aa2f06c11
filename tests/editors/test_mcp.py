import anyio
import pytest
from mcp import Client, StdioServerParameters, types

from api.launcher import SATCHEL
from tests.editors.support import DECISION, TASK, runs, steps
from tests.support import Repo


def drive(satchel, folder, script, env=None, **options):
    """`script` is given the client, and a function that calls a tool and returns its text."""
    environment = satchel.environment() | (env or {})
    server = StdioServerParameters(
        command=SATCHEL[0], args=[*SATCHEL[1:], "mcp"], env=environment, cwd=folder
    )

    async def session():
        async with Client(server, **options) as client:

            async def call(tool, **arguments):
                return (await client.call_tool(tool, arguments)).content[0].text

            await script(client, call)

    anyio.run(session)


@pytest.fixture
def side(shop):
    shop.git("worktree", "add", "-b", "side", str(path := shop.path.parent / "side"))
    return Repo(path).edit("auth/tokens.py", "Swap", "Trade")


def test_it_starts_with_no_store_and_says_what_each_tool_does(satchel, shop):
    async def script(client, call):
        tools = (await client.list_tools()).tools
        writers = [one.name for one in tools if not one.annotations.read_only_hint]
        assert writers == ["remember", "claim_card", "check_run"]
        assert not any(
            it.annotations.destructive_hint or it.annotations.open_world_hint for it in tools
        )
        assert "find_references" in client.instructions
        assert "Cannot keep" in await call("get_pack", task=TASK)

    unset = {"SATCHEL_SERVER": "${env:SATCHEL_SERVER}"}
    drive(satchel, shop.path, script, env={"SATCHEL_HOME": "/dev/null/x"} | unset)


def test_each_question_gets_a_short_answer_with_line_numbers(api, satchel, shop):
    shop.write({"cart.rb": "def total\n  1\nend\n", "notes.cob": "DISPLAY 'X'.\n"})
    api.put("/sources/rotation", title="Rotation", text=DECISION)

    async def script(client, call):
        assert "  16 Rotator.rotate: Vault.forget(token)" in await call(
            "find_references", name="forget"
        )
        assert "  12-17 def rotate(self, token)" in await call(
            "get_outline", path=f"{shop.path}/auth/tokens.py"
        )
        assert "1 auth/tokens.py" in await call("get_impact", changed=["Vault.forget"])
        assert "no edges" in await call("get_impact", changed=["notes.cob"])
        for place in ("Rotator.rotate", "auth/tokens.py:14"):
            assert "\n12\t    def rotate(self, token):\n" in await call(
                "open_citation", citation=place
            )
        for query, text in (("minute", "lasts a minute"), ("discount", "def invoice_total")):
            found = await client.call_tool("knowledge_search", {"query": query})
            assert text in await call(
                "open_citation", citation=found.structured_content["results"][0]["citation"]
            )
        first = await call("get_pack", task=TASK, budget_bytes=500)
        more = await call("get_pack", more=True)
        headings = [line for line in (first + more).splitlines() if line.startswith("@@")]
        assert ("@@" in more, len(set(headings))) == (True, len(headings))
        assert "satchel memory approve mem-" in await call("remember", text="Use whole cents.")

    drive(satchel, shop.path, script)

    [note] = api.get("/memories")["items"]
    assert (note["status"], note["scope"], note["scope_id"]) == ("proposed", "workflow", "shop")


def test_it_follows_the_clients_roots_into_a_worktree(satchel, shop, side):
    roots = [shop.path]

    async def list_roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=one.as_uri()) for one in roots])

    async def script(client, call):
        assert "Swap a" in await call("get_pack", task=TASK)
        roots[:] = [side.path]
        assert "Trade a" in await call("get_pack", task=TASK)

    drive(satchel, shop.path, script, list_roots_callback=list_roots, mode="legacy")


def test_a_sessions_calls_are_in_its_run_and_in_its_worktree(
    store, satchel, sessions, shop, side, tmp_path
):
    (rules := tmp_path / "rules.md").write_text("# Rules\n\nParcels leave on Fridays.\n")
    store.ingest(rules)
    session = sessions(repo=side)

    async def script(client, call):
        async def within(tool, **arguments):
            before, after = session.shapes.mcp(tool, arguments)
            assert session.send(before) == ""
            answer = await call(tool, **arguments)
            session.send(after)
            return answer

        assert "Trade a" in await within("get_pack", task=TASK)
        assert "Given earlier" in await within("get_pack", task=TASK)
        assert "Fridays" in await within("knowledge_search", query="parcels")

    drive(satchel, shop.path, script)

    [run] = runs(store)
    kinds = ("session.pack_shown", "run.searched", "session.tool_used")
    assert [len(steps(store, run, one)) for one in kinds] == [2, 1, 3]
    assert session.prompt(TASK) == ""
    rules.write_text("# Rules\n\nParcels leave on Mondays.\n")
    store.ingest(rules)
    assert "Mondays" in session.shell()


def test_a_slow_call_reports_progress_that_only_grows(satchel, shop):
    body = "def f{0}(a):\n    return a + {0}\n"
    shop.write({f"m/{n}.py": "".join(map(body.format, range(n, n + 30))) for n in range(600)})
    reports = []

    async def on_progress(progress, total, message):
        reports.append((progress, message))

    async def script(client, call):
        await client.call_tool("get_pack", {"task": TASK}, progress_callback=on_progress)

    drive(satchel, shop.path, script)

    assert reports == sorted(set(reports))
    assert " of " in reports[0][1]
