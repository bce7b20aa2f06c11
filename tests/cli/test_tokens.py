"""`token create` and `token renew` against a real server."""

from datetime import UTC, datetime, timedelta


def test_renew_prints_a_secret_ends_the_old_one_and_can_replace_a_token(served, satchel):
    server, api = served
    first, second = (api.acting_as("editor", subject="me") for _ in range(2))
    first.put("/conversations/talk")

    def renew(caller, *arguments, stdin=""):
        env = {"SATCHEL_SERVER": server.url, "SATCHEL_TOKEN": caller.token}
        result = satchel("token", "renew", *arguments, env=env, stdin=stdin)
        assert result.returncode == 0, result.stderr
        caller.refusal(401, "GET", "/conversations")
        return caller.holding(result.stdout.removesuffix("\n"))

    first = renew(first)
    second = renew(second, "--replace", stdin=f"\ufeff{first.token}\r\n")

    first.refusal(401, "GET", "/conversations")
    assert second.get("/conversations/talk")["conversation"]["id"] == "talk"


def test_the_stores_owner_is_told_how_to_name_a_token_to_renew(satchel):
    result = satchel("token", "renew")

    assert (result.returncode, result.stdout) == (2, "")
    assert "SATCHEL_SERVER and SATCHEL_TOKEN" in result.stderr


def test_create_says_when_a_token_gets_its_issuers_expiry(served, satchel):
    server, api = served
    end = datetime.now(UTC) + timedelta(days=3)
    admin = api.acting_as("admin", expires_at=end.isoformat())
    env = {"SATCHEL_SERVER": server.url, "SATCHEL_TOKEN": admin.token}

    result = satchel("token", "create", "--role", "editor", env=env)

    assert f"{end:%Y-%m-%d %H:%M} UTC" in result.stderr
    assert api.holding(result.stdout.strip()).get("/v1/workspaces")["items"]
