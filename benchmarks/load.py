"""Sixteen clients that put cards as fast as a server answers, and a server that does nothing."""

import asyncio
import json
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from socket import create_connection, create_server

from fastapi import FastAPI

CLIENTS = 16

empty = FastAPI()


@empty.put("/v1/workspaces/{workspace}/cards/{card}")
def do_nothing(workspace: str, card: str) -> dict[str, int]:
    return {}


@contextmanager
def serving(*arguments: str, environment: Mapping[str, str]) -> Iterator[int]:
    with create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, *arguments, "--port", str(port)]
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                try:
                    create_connection(("127.0.0.1", port)).close()
                    break
                except OSError:
                    time.sleep(0.1)
            yield port
        finally:
            server.terminate()


def puts_per_second(port: int, token: str, seconds: float) -> float:
    """The clients are bare sockets, so that they take little of the machine."""
    numbers, body = count(), json.dumps({"title": "Rotate the refresh token"})

    async def client(until: float) -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while time.perf_counter() < until:
            writer.write(
                f"PUT /v1/workspaces/default/cards/c{until}-{next(numbers)} HTTP/1.1\r\nHost: x\r\n"
                f"Authorization: Bearer {token}\r\n"
                f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
            )
            head = await reader.readuntil(b"\r\n\r\n")
            if not head.startswith(b"HTTP/1.1 200"):
                sys.exit(f"The server answered {head!r}.")
            await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
        writer.close()

    async def run(seconds: float) -> float:
        first, started = next(numbers), time.perf_counter()
        await asyncio.gather(*(client(started + seconds) for _ in range(CLIENTS)))
        return (next(numbers) - first - 1) / (time.perf_counter() - started)

    asyncio.run(run(1))
    return asyncio.run(run(seconds))
