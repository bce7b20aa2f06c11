"""Fitting a chat request, in OpenAI's shape or Anthropic's, to a model's window."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from domain.errors import Invalid
from domain.identity import Hash, digest

Json = dict[str, Any]

BYTES_PER_TOKEN = 4
IMAGE_TOKENS = 1600
"""Providers scale a picture down, so its cost does not follow its bytes."""

_INSTRUCTIONS = ("system", "developer")
_BRIEF_TAGS = ("satchel-brief", "satchel-pack")
_REPLY_LIMITS = ("max_tokens", "max_completion_tokens")


class Fitted(NamedTuple):
    request: Json
    dropped_messages: int


def encoded(value: object) -> bytes:
    """The bytes that are hashed and measured: compact JSON in UTF-8, with sorted keys."""
    return msgspec.json.encode(value, order="sorted")


def tokens_in(size_bytes: int) -> int:
    return -(-size_bytes // BYTES_PER_TOKEN)


def weight_of(value: object) -> int:
    """The size in bytes of as much text as would cost the same, of a request or a message."""
    sizes = (len(encoded(image)) for image in _images(value))
    return len(encoded(value)) + sum(IMAGE_TOKENS * BYTES_PER_TOKEN - size for size in sizes)


def _images(value: object) -> Iterator[Json]:
    """The images in messages and in tools' results. A tool's arguments count as text."""
    if isinstance(value, list):
        yield from (image for inner in value for image in _images(inner))
    elif isinstance(value, dict):
        if value.get("type") in ("image", "image_url"):
            yield value
        else:
            yield from _images([value.get("messages"), value.get("content")])


def fit(request: Json, window_tokens: int) -> Fitted:
    """Drop the oldest turns until the request and its reply fit.

    Instructions, the brief, the last thing that the user said and the last turn always stay. A
    tool call and its results stay or go together.
    """
    turns = _turns(request.get("messages"))
    reply = max([0, *(request[key] for key in _REPLY_LIMITS if type(request.get(key)) is int)])
    excess = weight_of(request) - (window_tokens - reply) * BYTES_PER_TOKEN
    if excess <= 0:
        return Fitted(request, 0)
    pinned, kept, opened = _pinned(turns), [], False
    for index, turn in enumerate(turns):
        role = turn[0].get("role")
        # What is left must not open with the assistant, answering something that is gone.
        if index in pinned or (excess <= 0 and (opened or role == "user")):
            kept += turn
            opened |= role == "user"
        else:
            excess -= sum(weight_of(message) + 1 for message in turn)
    if excess > 0:
        raise Invalid(
            f"The instructions, the brief and the last turn are {tokens_in(excess):,} tokens too "
            f"many for a window of {window_tokens:,}, of which {reply:,} are kept for the reply."
        )
    return Fitted(request | {"messages": kept}, len(request["messages"]) - len(kept))


def _turns(messages: object) -> list[list[Json]]:
    if not (isinstance(messages, list) and all(isinstance(one, dict) for one in messages)):
        raise Invalid("The chat request needs `messages`, a list of objects.")
    turns: list[list[Json]] = []
    for message in messages:
        if turns and _is_tool_result(message):
            turns[-1].append(message)
        else:
            turns.append([message])
    return turns


def _blocks(message: Json) -> list[Json]:
    content = message.get("content")
    return [one for one in content if isinstance(one, dict)] if isinstance(content, list) else []


def _is_tool_result(message: Json) -> bool:
    is_block = any(block.get("type") == "tool_result" for block in _blocks(message))
    return is_block or message.get("role") in ("tool", "function")


def _pinned(turns: list[list[Json]]) -> set[int]:
    def where(*roles: str) -> list[int]:
        return [index for index, turn in enumerate(turns) if turn[0].get("role") in roles]

    def holding(tag: str) -> list[int]:
        return [at for at, turn in enumerate(turns) if any(_enclosed(turn, tag))]

    users, marked = where("user"), [holding(tag) for tag in _BRIEF_TAGS]
    sent = {at for places in marked for at in places}.intersection(users)
    fetched = {at for places in marked for at in places[:1] + places[-1:]}  # by a tool, say
    opening = [] if sent and min(sent) == min(sent | fetched) else users[:1]
    from_user = [at for at, turn in enumerate(turns) if any(map(_is_from_user, turn))]
    return {*where(*_INSTRUCTIONS), *sent, *fetched, *opening, *from_user[-1:], len(turns) - 1}


def _is_from_user(message: Json) -> bool:
    """Whether it has the user's own words. Anthropic's shape allows them beside a tool result."""
    has_text = any(block.get("type") == "text" for block in _blocks(message))
    return message.get("role") == "user" and (has_text or not _is_tool_result(message))


def _within(value: object) -> Iterator[object]:
    yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _within(inner)


def _strings(value: object) -> Iterator[str]:
    return (one for one in _within(value) if isinstance(one, str))


def _enclosed(value: object, tag: str) -> Iterator[str]:
    """Each stretch of text from the tag to its closing tag, both included."""
    opening, closing = f"<{tag}>", f"</{tag}>"
    pieces = (piece for text in _strings(value) for piece in text.split(opening)[1:])
    return (opening + one.partition(closing)[0] + closing for one in pieces if closing in one)


def block_hashes(request: Json) -> set[Hash]:
    """The hash of each whole pack in the request's text."""
    return {digest(f"{block}\n".encode()) for block in _enclosed(request, "satchel-pack")}
