"""How a workspace is set up."""

from typing import Annotated, Literal

from msgspec import Meta

from domain.entities.kind import Filing, Kind
from domain.identity import DEFAULT, Id
from domain.maps.version import Ref
from domain.values import Bytes, Name, Value


class Workspace(Value, frozen=True):
    name: str = ""
    paused: bool = False


class Factory(Value, frozen=True):
    name: str = ""
    paused: bool = False
    collections: tuple[Id, ...] | None = None
    """Its profile: the collections that its runs may read. With none named, all of them."""
    budget_bytes: Bytes | None = None


class Switches(Value, frozen=True):
    """Kept under a factory's id, and no part of its definition: a change supersedes nothing."""

    rerank: bool = False
    holdout_percent: Annotated[int, Meta(ge=0, le=100)] = 0


class Workflow(Value, frozen=True):
    name: str = ""
    factory: Id = DEFAULT
    repositories: tuple[Id, ...] = ()
    external_ref: str | None = None


class Grants(Value, frozen=True):
    """What a station's agents may do besides read and propose. Merging is never granted."""

    commits: bool = False
    """Commits and draft pull requests."""
    tools: tuple[Name, ...] = ()
    knowledge_search: bool = False
    routes: tuple[Id, ...] = ()
    """The workflows to which a card may be handed off."""


class Requirement(Value, frozen=True):
    """Knowledge without which a station does not start."""

    kind: Id
    max_age_days: Annotated[int, Meta(ge=0, le=36_500)] | None = None


class Station(Value, frozen=True):
    workflow: Id = DEFAULT
    worker: Id = DEFAULT
    crew: Id | None = None
    """Takes the place of the worker."""
    instructions: str = ""
    autonomy: Literal["suggest", "supervised", "autonomous"] = "suggest"
    paused: bool = False
    grants: Grants = Grants()
    tool_policy: Id = DEFAULT
    requires: tuple[Requirement, ...] = ()


class Worker(Value, frozen=True):
    name: str = ""
    skill: Id | None = None
    collections: tuple[Id, ...] | None = None
    """Its grants: the collections that it may read. With none named, all of them."""


class Crew(Value, frozen=True):
    leader: Id
    members: tuple[Id, ...] = ()
    reviewers: tuple[Id, ...] = ()

    @property
    def roster(self) -> tuple[Id, ...]:
        return tuple(dict.fromkeys((self.leader, *self.members, *self.reviewers)))


class Skill(Value, frozen=True):
    text: str
    name: str = ""


class ToolPolicy(Value, frozen=True):
    denied: tuple[Name, ...] = ()
    """Tools that are refused even where a station grants them."""


class Repository(Value, frozen=True):
    """The connection to a repository. Its maps are read only while it is live."""

    live: bool = True
    main_branch: Ref | None = None
    external_ref: str | None = None


class ProductLink(Value, frozen=True):
    name: str = ""
    active: bool = True


WORKSPACE = Kind("workspace", Workspace)
SWITCHES = Kind("switches", Switches)
FACTORY = Kind("factory", Factory, companions=(SWITCHES,))
WORKFLOW = Kind("workflow", Workflow, lambda one: Filing(one.factory), itemised=("repositories",))
STATION = Kind("station", Station, lambda one: Filing(one.workflow))
WORKER = Kind("worker", Worker)
CREW = Kind("crew", Crew)
SKILL = Kind("skill", Skill)
TOOL_POLICY = Kind("tool_policy", ToolPolicy)
REPOSITORY = Kind("repository", Repository)
PRODUCT_LINK = Kind("product_link", ProductLink)
