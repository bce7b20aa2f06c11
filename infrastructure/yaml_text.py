"""YAML as plain JSON values, within limits, with errors that give the line."""

from typing import Any

import yaml

from domain.errors import Invalid
from domain.limits import Limits

ALIAS_GROWTH = 20
"""Aliases may make a document this many times larger than it is written, and no more."""
_COMMON_MISTAKES = {"\t": "a tab", "\xa0": "a no-break space", "```": "a Markdown fence"}


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[str, Any]:
        """A key is the text that was typed, and is not typed twice."""
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in seen:
                problem = f"the key {key.value!r:.60} is repeated, or is no plain text"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep=True) for key, value in node.value}

    def construct_number(self, node: yaml.ScalarNode) -> Any:
        """`0010` is how people write a record's number, and stays text. YAML would make it 8."""
        is_padded = node.value.isdigit() and node.value.startswith("0") and len(node.value) > 1
        return node.value if is_padded else self.construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_number)
for _tag in ("timestamp", "binary", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_scalar)


class BadYaml(Invalid):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")
        self.line = line
        self.problem = problem


def load_yaml(text: str, limits: Limits) -> Any:
    """Dates stay text, for the reader that knows what they mean."""
    try:
        _measure(text, limits)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        near = "".join(text.splitlines()[max(line - 2, 0) : line])
        hints = (
            f"(look for {mistake})" for mark, mistake in _COMMON_MISTAKES.items() if mark in near
        )
        raise BadYaml(
            line, " ".join(filter(None, (error.context, error.problem, *hints)))
        ) from error
    except (yaml.YAMLError, ValueError) as error:
        raise BadYaml(1, str(error).partition("\n")[0]) from error


def _measure(text: str, limits: Limits) -> None:
    """Count, without building anything, how deep and how large the document would be."""
    anchors: dict[str, tuple[int, int]] = {}
    opened: list[tuple[str | None, int, int]] = []
    size = deepest = 0
    for event in yaml.parse(text, _Loader):
        line = event.start_mark.line + 1 if event.start_mark else 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, size, deepest))
            size, deepest = size + 1, len(opened)
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start, outer = opened.pop()
            anchors[anchor or ""] = size - start, deepest - len(opened)
            deepest = max(deepest, outer)
        elif isinstance(event, yaml.ScalarEvent):
            if "\0" in event.value:
                raise BadYaml(line, "a string holds a NUL character")
            anchors[event.anchor or ""] = 1 + len(event.value), 0
            size += 1 + len(event.value)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise BadYaml(line, f"the alias *{event.anchor} names nothing that is complete")
            size += anchors[event.anchor][0]
            deepest = max(deepest, len(opened) + anchors[event.anchor][1])
        limits.check("nesting", f"The YAML at line {line}", deepest)
        if size > ALIAS_GROWTH * len(text) + 10_000:
            raise BadYaml(line, f"aliases make the document over {ALIAS_GROWTH} times as large")


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def dump_yaml(value: object) -> str:
    """`load_yaml` gives the same value back."""
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
