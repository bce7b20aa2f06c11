"""Running out of file descriptors is an error that names its cause, and passes."""

import resource
import socket
from contextlib import ExitStack
from functools import partial

import httpx
import psutil
import pytest

from tests.calls import Api, Server, admin_token, eventually

LIMIT = 64


def allowing(descriptors):
    return partial(resource.setrlimit, resource.RLIMIT_NOFILE, (descriptors, descriptors))


@pytest.fixture
def limited(store, satchel):
    with (
        Server(satchel, preexec_fn=allowing(LIMIT)) as server,
        httpx.Client(base_url=server.url, timeout=30) as http,
    ):
        api = Api(http, admin_token(store.services))
        api.put("")
        yield server, api


def test_a_server_with_few_descriptors_goes_on_finding_what_is_edited(limited):
    server, api = limited
    for number in range(LIMIT):
        api.put(f"/sources/page-{number}", title="Parking", text=f"Ask in room {100 + number}.")
        [result] = api.post("/search", query=str(100 + number))["results"]
        assert result["source"] == f"page-{number}"

    assert psutil.Process(server.process.pid).num_fds() < LIMIT * 3 / 4


def test_a_server_with_no_descriptor_left_says_so_and_then_recovers(limited):
    server, api = limited
    process, url = psutil.Process(server.process.pid), httpx.URL(server.url)
    api.put("/sources/parking", title="Parking", text="Bicycles go in the cellar.")

    with ExitStack() as idle:
        for _ in range(LIMIT):
            latest = idle.enter_context(socket.create_connection((url.host, url.port), 30))
        with latest.makefile("rb") as answer:
            assert answer.readline() == b"HTTP/1.1 503 Service Unavailable\r\n"
        assert "file descriptors" in api.refusal(503, "POST", "/search", query="bicycles")

    eventually(lambda: process.num_fds() < LIMIT * 3 / 4)
    assert api.post("/search", query="bicycles")["results"]


def test_a_command_with_too_few_descriptors_says_so(satchel, shop):
    result = satchel("index", cwd=shop.path, preexec_fn=allowing(16))

    assert (result.returncode, "file descriptors" in result.stderr) == (1, True), result.stderr
