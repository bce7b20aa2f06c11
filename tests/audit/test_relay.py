import json
import shutil
import subprocess
import sys
from contextlib import ExitStack
from uuid import uuid4

import httpx
import jsonschema_rs
import pytest

from domain.errors import Invalid
from infrastructure.kafka.topic import client_settings
from tests.broker import COMPOSE, PASSWORD, assert_whole_and_in_order
from tests.calls import Service, eventually
from tests.postgres import free_port, require
from tests.support import ROOT, Command, Store

pytestmark = pytest.mark.xdist_group("kafka")


def test_a_standby_takes_over_and_lag_shows_in_the_metrics(api, store, satchel, broker):
    def relay():
        kafka = {"SATCHEL_KAFKA_SERVERS": broker.address}
        return Service(satchel, "relay", "--topic", topic, "--lease", 3, env=kafka)

    def lags(events):
        metrics = api.http.get("/metrics", headers={"Authorization": f"Bearer {api.token}"}).text
        return f'satchel_relay_lag_events{{topic="{topic}"}} {events}.0' in metrics

    topic = uuid4().hex
    with relay() as first:
        eventually(lambda: lags(0))
        with relay() as second:
            second.wait_for("standby")
            first.process.kill()
            api.put("/cards/a", title="After the takeover")
            eventually(lambda: lags(0))
    api.put("/cards/b", title="With no relay")

    assert (second.process.returncode, lags(1)) == (0, True)
    assert len(broker.messages(topic)) == len(store.events()) - 1


def test_a_restart_over_tls_and_sasl_repeats_events_that_the_example_drops(
    api, store, satchel, broker, tmp_path
):
    run, topic = api.start(), uuid4().hex
    api.post(f"{run}/usage", input_tokens=70)
    api.post(f"{run}/finish")
    secure = {
        "SERVERS": broker.secure_address,
        "SECURITY_PROTOCOL": "SASL_SSL",
        "SSL_CAFILE": str(broker.certificate),
        "SASL_MECHANISM": "PLAIN",
        "SASL_USERNAME": "relay",
        "SASL_PASSWORD": PASSWORD,
    }
    environment = {f"SATCHEL_KAFKA_{name}": value for name, value in secure.items()}

    for again in ((), ("--after", 3)):
        result = satchel("relay", "--topic", topic, "--once", *again, env=environment)
        assert (result.returncode, PASSWORD in result.stderr) == (0, False), result.stderr

    messages, events = broker.messages(topic), store.events()
    assert len(messages) == 2 * len(events) - 3
    assert_whole_and_in_order(messages, events)
    assert sorted({event["position"]: event for _, event in messages}.items()) == list(
        enumerate(api.events(), 1)
    )
    example = [
        sys.executable,
        ROOT / "examples" / "analytics.py",
        broker.address,
        topic,
        tmp_path / "db",
    ]
    assert [
        line.split("\t")[1:] for line in subprocess.check_output(example, text=True).splitlines()
    ] == [
        ["default", "input_tokens", "70"],
        ["default", "outcome:completed", "1"],
        ["default", "runs", "1"],
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "Set SATCHEL_KAFKA_SERVERS"),
        ({"SERVER": "a"}, "SERVER is no setting"),
        ({"SERVERS": "a", "SECURITY_PROTOCOL": "tls"}, "must be one of"),
        ({"SERVERS": "a", "SECURITY_PROTOCOL": "SASL_SSL"}, "Set SATCHEL_KAFKA_SASL_MECHANISM"),
    ],
)
def test_a_bad_setting_is_named(given, cause):
    with pytest.raises(Invalid, match=cause):
        client_settings({f"SATCHEL_KAFKA_{name}": value for name, value in given.items()})


def test_the_compose_file_is_valid_and_has_no_default_password(satchel):
    has_plugin = (
        shutil.which("docker")
        and not subprocess.run(["docker", "compose", "version"], capture_output=True).returncode
    )
    compose = (
        ["docker", "compose"]
        if has_plugin
        else [require(shutil.which("docker-compose"), "Docker Compose")]
    )

    def check(password):
        environment = satchel.environment() | {"POSTGRES_PASSWORD": password}
        return subprocess.run(
            [*compose, "config"], cwd=ROOT, env=environment, capture_output=True, text=True
        )

    assert check("chosen").returncode == 0
    assert "Choose a password" in check("").stderr


def test_the_compose_files_own_commands_and_health_checks_work(postgres, broker, tmp_path):
    satchel, port = Command(tmp_path), free_port()

    def here(text):
        text = text.replace("kafka:9092", broker.address).replace("8420", str(port))
        return text.replace("postgresql://satchel@postgres:5432/satchel", url).replace(
            "0.0.0.0", "127.0.0.1"
        )

    def is_healthy(name):
        program, *words = map(here, COMPOSE[name]["healthcheck"]["test"][1:])
        if program == "satchel":
            return satchel(*words, env=environment).returncode == 0
        return subprocess.run([sys.executable, *words], capture_output=True).returncode == 0

    with postgres.database() as url, ExitStack() as stack:
        environment = {name: here(value) for name, value in COMPOSE["api"]["environment"].items()}
        assert not is_healthy("api")
        for name in ("api", "relay"):
            stack.enter_context(
                Service(satchel, *map(here, COMPOSE[name]["command"]), env=environment)
            )
        token = satchel(
            "token", "create", "--org", "acme", "--role", "admin", env=environment
        ).stdout
        eventually(lambda: is_healthy("api") and is_healthy("relay"))

        headers = {"Authorization": f"Bearer {token.strip()}"}
        assert httpx.put(f"http://127.0.0.1:{port}/v1/workspaces/shop", headers=headers).is_success
        store = Store(tmp_path, database_url=url)
        eventually(
            lambda: store.services.relays.positions() == {"satchel.events": len(store.events())}
        )
        assert_whole_and_in_order(broker.messages("satchel.events"), store.events())


def test_the_live_feed_resumes_and_ends_with_its_token(served):
    _, api = served
    issued = api.post("/v1/tokens", role="auditor", workspaces=["default"])
    headers = {
        "Authorization": f"Bearer {issued['token']}",
        "Last-Event-ID": str(issued["position"]),
    }
    schemas = api.get("/v1/event-schemas")["schemas"]

    with api.http.stream("GET", "/v1/events/live", headers=headers) as response:
        events = (json.loads(line[5:]) for line in response.iter_lines() if line[:5] == "data:")
        api.within("other").put("")
        position = api.put("/cards/a", title="Live")["position"]
        event = next(events)
        api.delete(f"/v1/tokens/{issued['id']}")

        assert (event["id"], event["subject"], list(events)) == (str(position), "card/a", [])
    assert event["dataschema"] == schemas[event["type"]]["$id"]
    jsonschema_rs.validate(schemas[event["type"]], event["data"])
    api.holding(None).refusal(401, "GET", "/v1/events/live")
    api.acting_as("editor").refusal(403, "GET", "/v1/events/live")
