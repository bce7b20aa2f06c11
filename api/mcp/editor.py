"""The tools of a developer's own editor. Each call sees the working tree as it is then."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from api.checkouts.client import checkout_around, open_checkout
from api.mcp.search import Question, answer_of
from api.mcp.tools import Answer, Tool
from api.settings import Settings
from application.checkouts.client import CheckoutClient
from application.knowledge import search
from application.packs import briefs, citations, selections
from application.packs.stored import Pack
from application.runs import checkpoints, starting
from domain.errors import Conflict
from domain.identity import Id
from domain.knowledge.markdown import as_markdown
from domain.knowledge.shortlist import MOST_PAGES
from domain.packs.candidate import Candidate
from domain.values import Bytes, Count, Value

AGENT = "editor"

Task = Annotated[str, Meta(description="What is to be done. Include any error message or trace.")]
Paths = Annotated[tuple[str, ...], Meta(description="Files or folders known to matter.")]
Changes = Annotated[
    bool | str,
    Meta(
        description="Lead with this branch's changes, their callers and tests: true, or the "
        "branch or commit to count from. The task is then optional."
    ),
]


class PackWanted(Value, frozen=True):
    task: Task = ""
    paths: Paths = ()
    budget_bytes: Bytes | None = None
    changes: Changes = False


class ManifestWanted(Value, frozen=True):
    task: Task
    paths: Paths = ()
    project: str | None = None
    max: Count = MOST_PAGES


class EditorsQuestion(Question, frozen=True):
    run: Annotated[Id, Meta(description="The run of a card that you claimed.")] | None = None


class Citation(Value, frozen=True):
    citation: str
    selection: Id | None = None


class Claim(Value, frozen=True):
    card: Id
    station: Id | None = None


class Check(Value, frozen=True):
    run: Id


@dataclass(frozen=True)
class EditorTools:
    client: CheckoutClient
    settings: Settings
    folder: Path | None
    _run_of: dict[str, str] = field(default_factory=dict)
    """The run that last gave this editor each citation. Another may have had other text for it."""

    def all(self) -> list[Tool]:
        return [
            self.get_pack,
            self.get_manifest,
            self.knowledge_search,
            self.open_citation,
            self.claim_card,
            self.check_run,
        ]

    def get_pack(self, arguments: PackWanted) -> Answer:
        """Get the code and decisions to read first for a task, ranked and cited."""
        checkout = open_checkout(self.settings, self.folder, None)
        base = "" if arguments.changes is True else arguments.changes or None
        pack = self.client.pack(
            checkout, arguments.task, arguments.paths, arguments.budget_bytes, changes=base
        )
        self._note(pack.run, pack.items)
        return Answer(pack.block + _footer(pack), pack)

    def get_manifest(self, arguments: ManifestWanted) -> Answer:
        """List the decisions and patterns that govern a task, and which wins in a conflict."""
        checkout = checkout_around(self.settings, self.folder)
        manifest = self.client.manifest(
            checkout, arguments.task, arguments.paths, arguments.project, arguments.max
        )
        return Answer(as_markdown(manifest), manifest)

    def knowledge_search(self, arguments: EditorsQuestion) -> Answer:
        """Search this repository and the ingested documents, for cited passages."""
        if run := arguments.run:
            request = search.Search(
                query=arguments.query,
                limit=arguments.limit,
                run=run,
                agent=AGENT,
                workspace=self.client.workspace,
            )
            found = self.client.call(search.search, request)
            self._note(run, found.results)
            return answer_of(found)
        checkout = checkout_around(self.settings, self.folder)
        return answer_of(self.client.search(checkout, arguments.query, arguments.limit))

    def open_citation(self, arguments: Citation) -> Answer:
        """Read the whole text behind a citation in a pack, such as a symbol shown by name only."""
        citation, selection = arguments.citation.strip("[] "), arguments.selection
        run = None if selection else self._run_of.get(citation)
        request = citations.OpenCitation(
            citation=citation, selection=selection, run=run, workspace=self.client.workspace
        )
        cited = self.client.call(citations.open_citation, request)
        return Answer(cited.text, cited)

    def claim_card(self, arguments: Claim) -> Answer:
        """Take on a card, and get its brief. Call check_run before you publish the work."""
        call, workspace = self.client.call, self.client.workspace
        claim = starting.StartRun(arguments.card, station=arguments.station, workspace=workspace)
        run = call(starting.claim_card, claim)
        if run.missing:
            raise Conflict(f"Run {run.id} is blocked for want of {', '.join(run.missing)}.")
        brief = call(
            briefs.make_brief, selections.Select(run=run.id, agent=AGENT, workspace=workspace)
        )
        self._note(run.id, brief.pack.items)
        return Answer(brief.text + _footer(brief.pack), brief)

    def check_run(self, arguments: Check) -> Answer:
        """Ask whether what a run was given still holds."""
        request = checkpoints.Checkpoint(arguments.run, workspace=self.client.workspace)
        judgment = self.client.call(checkpoints.checkpoint, request)
        if not judgment.changes:
            return Answer("current: go on.", judgment)
        changes = "".join(f"\n- {change}" for change in judgment.changes)
        return Answer(f"superseded: discard the work and start again.{changes}", judgment)

    def _note(self, run: str, given: Iterable[Candidate | search.Result]) -> None:
        self._run_of.update((one.citation, run) for one in given)


def _footer(pack: Pack) -> str:
    return "".join(f"{line}\n" for line in (*pack.warnings, f"Run: {pack.run}"))
