"""OpenAI-compatible and Anthropic endpoints."""

import asyncio
from abc import ABC, abstractmethod
from typing import Any, ClassVar

import httpx
import msgspec

from domain.models.prompts import ModelFailed, Question, Reply

TRIES = 3
REPLY_BYTES = 1_000_000
MOST_TOKENS = 10**9
_PASSING = frozenset({408, 429, 500, 502, 503, 504, 529})


class HostedModel(ABC):
    provider: ClassVar[str]
    usual_address: ClassVar[str]
    path: ClassVar[str]

    def __init__(self, model: str, address: str | None, key: str | None, seconds: int) -> None:
        self.name = f"{self.provider}:{model}"
        self._model = model
        self._url = (address or self.usual_address).rstrip("/") + self.path
        self._key = key
        self._seconds = seconds

    @abstractmethod
    def _body(self, instructions: str, question: str) -> dict[str, Any]: ...

    @abstractmethod
    def _headers(self) -> dict[str, str]: ...

    @abstractmethod
    def _reply(self, answer: Any) -> tuple[object, object, object]:
        """The text, and the counts of input and output tokens."""

    def request(self, question: Question) -> bytes:
        body = self._body(question.instructions, msgspec.json.encode(question).decode())
        return msgspec.json.encode({"model": self._model, **body})

    def send(self, request: bytes) -> Reply:
        """One deadline covers every try, and a reply that trickles in."""
        try:
            answer = asyncio.run(asyncio.wait_for(self._post(request), self._seconds))
        except TimeoutError:
            raise ModelFailed("timed_out") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
            raise ModelFailed("unreachable") from None
        try:
            text, *counts = self._reply(msgspec.json.decode(answer))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise ModelFailed("garbled") from None
        sane = (count if type(count) is int and 0 <= count < MOST_TOKENS else 0 for count in counts)
        return Reply(text if isinstance(text, str) else "", *sane)

    async def _post(self, request: bytes) -> bytes:
        headers = {"Content-Type": "application/json", **self._headers()}
        async with httpx.AsyncClient(timeout=None, headers=headers) as client:
            for tried in range(1, TRIES + 1):
                async with client.stream("POST", self._url, content=request) as response:
                    if response.is_success:
                        return await _bounded(response)
                wait = _seconds(response.headers.get("retry-after", ""), otherwise=tried / 2)
                if response.status_code not in _PASSING or tried == TRIES or wait >= self._seconds:
                    break
                await asyncio.sleep(wait)
        raise ModelFailed(f"http_{response.status_code}")


async def _bounded(response: httpx.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_bytes():
        if len(body := body + chunk) > REPLY_BYTES:
            raise ModelFailed("garbled")
    return bytes(body)


def _seconds(header: str, otherwise: float) -> float:
    return float(header) if header.replace(".", "", 1).isdecimal() else otherwise


class OpenAiModel(HostedModel):
    """It sets no temperature or length, whose names and ranges differ from server to server."""

    provider, usual_address, path = "openai", "https://api.openai.com/v1", "/chat/completions"

    def _body(self, instructions: str, question: str) -> dict[str, Any]:
        said = {"system": instructions, "user": question}
        return {"messages": [{"role": role, "content": text} for role, text in said.items()]}

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._key}"} if self._key else {}

    def _reply(self, answer: Any) -> tuple[object, object, object]:
        usage, text = answer.get("usage") or {}, answer["choices"][0]["message"]["content"]
        return text, usage.get("prompt_tokens"), usage.get("completion_tokens")


class AnthropicModel(HostedModel):
    provider, usual_address, path = "anthropic", "https://api.anthropic.com", "/v1/messages"

    def _body(self, instructions: str, question: str) -> dict[str, Any]:
        messages = [{"role": "user", "content": question}]
        return {"max_tokens": 1024, "system": instructions, "messages": messages}

    def _headers(self) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": self._key} if self._key else {})

    def _reply(self, answer: Any) -> tuple[object, object, object]:
        text = "".join(block["text"] for block in answer["content"] if block["type"] == "text")
        usage = answer.get("usage") or {}
        return text, usage.get("input_tokens"), usage.get("output_tokens")
