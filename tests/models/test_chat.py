import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from domain.errors import Invalid
from domain.models.chat import BYTES_PER_TOKEN, encoded, fit, weight_of

SYSTEM = {"role": "system", "content": "Be careful."}
BRIEF = {"role": "user", "content": "<satchel-brief>Rotate it.</satchel-brief>"}


def openai_call(id, text):
    return [
        {"role": "assistant", "tool_calls": [{"id": id}]},
        {"role": "tool", "tool_call_id": id, "content": text},
    ]


def anthropic_call(id, text):
    return [
        {"role": "assistant", "content": [{"type": "tool_use", "id": id}]},
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": id, "content": text}]},
    ]


@given(
    st.sampled_from([openai_call, anthropic_call]),
    st.lists(st.text("aé\n令", max_size=200), min_size=1, max_size=8),
    st.integers(60, 500),
)
def test_the_oldest_calls_go_whole_and_the_instructions_and_brief_stay(call, results, window):
    calls = [call(f"call{n}", text) for n, text in enumerate(results)]

    def keeping(kept):
        return {"messages": [SYSTEM, BRIEF, *(message for pair in kept for message in pair)]}

    options = (keeping(calls[start:]) for start in range(len(calls)))
    fitting = [one for one in options if len(encoded(one)) <= window * BYTES_PER_TOKEN]
    assume(fitting)

    assert fit(keeping(calls), window).request == fitting[0]


def test_room_is_kept_for_the_reply():
    request = {"messages": [SYSTEM, BRIEF], "max_tokens": 990}

    with pytest.raises(Invalid, match="990 are kept for the reply"):
        fit(request, 1000)


@pytest.mark.parametrize("call", [openai_call, anthropic_call])
def test_a_brief_that_a_tool_fetched_stays(call):
    asked, fetched = {"role": "user", "content": "Take a card."}, call("a", BRIEF["content"])
    messages = [
        asked,
        *fetched,
        *call("b", "x" * 4000),
        *(last := call("c", "See <satchel-brief>.")),
    ]

    assert fit({"messages": messages}, 200).request["messages"] == [asked, *fetched, *last]


def test_the_users_words_beside_a_tools_result_stay():
    spoken = anthropic_call("a", "Done.")
    spoken[1]["content"].append({"type": "text", "text": "Leave the database alone."})
    last = anthropic_call("c", "Done.")
    messages = [BRIEF, *spoken, *anthropic_call("b", "x" * 4000), *last]

    assert fit({"messages": messages}, 200).request["messages"] == [BRIEF, *spoken, *last]


@pytest.mark.parametrize(
    "image",
    [
        {"type": "image", "source": {"type": "base64", "data": "A" * 900_000}},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64," + "A" * 900_000}},
    ],
)
def test_a_picture_is_not_weighed_by_its_bytes(image):
    request = {"messages": [BRIEF, {"role": "user", "content": [image]}]}

    assert fit(request, 2000).request == request
    with pytest.raises(Invalid):
        fit(request, 1000)


def test_a_tools_arguments_are_text_whatever_they_call_themselves():
    use = {"type": "tool_use", "input": {"type": "image", "caption": "x" * 20_000}}
    request = {"messages": [BRIEF, {"role": "assistant", "content": [use]}]}

    assert weight_of(request) == len(encoded(request))
