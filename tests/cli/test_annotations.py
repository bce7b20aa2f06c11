"""From Python 3.14, an annotation is evaluated late, and sees every member of its class."""

import ast

from infrastructure.edition import LAYERS
from tests.support import ROOT


def members_used_as_types(source):
    for owner in ast.walk(ast.parse(source)):
        if not isinstance(owner, ast.ClassDef):
            continue
        members, annotations = set(), []
        for node in owner.body:
            if isinstance(node, ast.AnnAssign):
                members.add(node.target.id)
                annotations.append(node.annotation)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                members.add(node.name)
                arguments = [one for one in ast.walk(node.args) if isinstance(one, ast.arg)]
                annotations += [node.returns, *(one.annotation for one in arguments)]
        parts = [part for one in annotations if one for part in ast.walk(one)]
        used = {part.id for part in parts if isinstance(part, ast.Name)}
        yield from (f"{owner.name}.{name}" for name in sorted(members & used))


def test_no_member_of_a_class_hides_a_type_that_its_annotations_name():
    hiding = [
        f"{path.relative_to(ROOT)} {member}"
        for layer in LAYERS
        for path in (ROOT / layer).rglob("*.py")
        for member in members_used_as_types(path.read_bytes())
    ]

    assert list(members_used_as_types("class Event:\n    date: date | None")) == ["Event.date"]
    assert hiding == []
