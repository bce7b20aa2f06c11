"""The arguments of an editor's tools. Their descriptions are what its model reads."""

from typing import Annotated

from msgspec import Meta

from api.mcp.search import Question
from application.entities.memories import Note
from application.maps.opening import Named
from application.maps.queries import DEPTH
from domain.identity import Id
from domain.knowledge.shortlist import MOST_PAGES
from domain.values import Bytes, Count, Value

Task = Annotated[str, Meta(description="What is to be done. Include any error message or trace.")]
Paths = Annotated[tuple[str, ...], Meta(description="Files or folders known to matter.")]
Changes = Annotated[
    bool | str,
    Meta(
        description="Lead with this branch's changes, their callers and tests: true, or the "
        "branch or commit to count from. The task is then optional."
    ),
]
Limit = Annotated[int, Meta(ge=1, le=1000, description="The most entries to list.")]


class PackWanted(Value, frozen=True):
    task: Task = ""
    paths: Paths = ()
    budget_bytes: Bytes | None = None
    changes: Changes = False
    more: Annotated[bool, Meta(description="Give what the pack for this task left out.")] = False


class ManifestWanted(Value, frozen=True):
    task: Task
    paths: Paths = ()
    project: str | None = None
    max: Count = MOST_PAGES


class EditorsQuestion(Question, frozen=True):
    run: Annotated[Id, Meta(description="The run of a card that you claimed.")] | None = None


class Citation(Value, frozen=True):
    citation: Annotated[
        str, Meta(description="A cited id, path, path:line, path:first-last, or a symbol's name.")
    ]
    selection: Id | None = None


class ReferencesWanted(Value, frozen=True):
    name: Annotated[Named, Meta(description="name, Class.name or path::name, or any exact text.")]
    limit: Limit | None = None


class OutlineWanted(Value, frozen=True):
    path: Annotated[Named, Meta(description="A file, folder or class, or a pattern with *.")]
    limit: Limit = 60


class ImpactWanted(Value, frozen=True):
    changed: Annotated[tuple[Named, ...], Meta(description="Files, folders or symbols.")]
    depth: Annotated[int, Meta(ge=1, le=10, description="How many edges to follow.")] = DEPTH
    limit: Limit = 12


class Proposal(Value, frozen=True):
    text: Annotated[Note, Meta(description="One lasting fact or rule, in a sentence or two.")]


class Claim(Value, frozen=True):
    card: Id
    station: Id | None = None


class Check(Value, frozen=True):
    run: Id
