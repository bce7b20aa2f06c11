"""Committing the commands that wait for the writer lock together, with one sync to disk."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from application.core.ports import Writer
from domain.errors import Unavailable

T = TypeVar("T")

MOST_COMMANDS = 64


class Committer(Generic[T]):
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._waiting: list[tuple[Callable[[], T], asyncio.Future[T]]] = []
        self._task: asyncio.Task[None] | None = None

    async def run(self, command: Callable[[], T]) -> T:
        """The command's answer, once it is committed. It may be run twice and rolled back once."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((command, future))
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._drain())
        return await future

    async def _drain(self) -> None:
        while group := self._waiting[:MOST_COMMANDS]:
            del self._waiting[:MOST_COMMANDS]
            outcomes = await asyncio.to_thread(self._commit, [command for command, _ in group])
            for (_, future), outcome in zip(group, outcomes, strict=True):
                if future.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    future.set_exception(outcome)
                else:
                    future.set_result(outcome)

    def _commit(self, commands: Sequence[Callable[[], T]]) -> list[T | Exception]:
        try:
            with self._writer.writing():
                return [command() for command in commands]
        except Exception as error:
            # After an outage, nobody knows whether the commit went through.
            if len(commands) == 1 or isinstance(error, Unavailable):
                return [error] * len(commands)
        return [outcome for command in commands for outcome in self._commit([command])]
