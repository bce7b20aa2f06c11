"""Each kind of entity that callers save directly, in an order in which they can be created."""

from typing import Any

from application.core.session import Reading
from application.entities.crud import Resource
from application.maps.refs import current_maps
from application.runs.readable import corpus_of
from domain.entities import card, delivery, memory, skills
from domain.entities import configuration as config
from domain.entities import source as knowledge
from domain.knowledge.receipt import RECEIPT
from domain.limits import Limits


def _within_task_limit(limits: Limits, task: card.Card | card.WorkOrder) -> None:
    texts = card.texts_of(task) if isinstance(task, card.Card) else [task.description]
    limits.check("task_bytes", "The task", len("".join([task.title, *texts]).encode()))


def _within_document_limit(limits: Limits, source: knowledge.Source) -> None:
    limits.check("document_bytes", "The document", len(source.text.encode()))


def _unmatched_component(session: Reading, incident: delivery.Incident) -> list[str]:
    repositories = [entry.id for entry in session.entries(config.REPOSITORY)]
    if len(corpus_of(session, current_maps(session, repositories, {})).within(incident.component)):
        return []
    return [f"The component {incident.component!r} matches no service and no path in any map."]


def _loose_edges(session: Reading, node: knowledge.Node) -> list[str]:
    return [
        f"The edge to {edge.key!r} has no `repository`, and names no added node."
        for edge in node.edges
        if edge.repository is None and not session.saved(knowledge.NODE, edge.key)
    ]


def _unknown_repository(session: Reading, change: delivery.PullRequest) -> list[str]:
    is_known = session.saved(config.REPOSITORY, change.repository)
    return [] if is_known else [f"There is no repository {change.repository!r} yet."]


def _page_problems(session: Reading, source: knowledge.Source) -> list[str]:
    page = session.read_page(
        source.path or "", knowledge.plain_text(source), source.kind, source.title
    )
    return [problem.remark for problem in page.problems]


COLLECTIONS = Resource(knowledge.COLLECTION, "collections")
SKILLS = Resource(config.SKILL, "skills", warn=lambda _, skill: skills.warnings(skill))
WORKERS = Resource(config.WORKER, "workers")
CREWS = Resource(config.CREW, "crews")
TOOL_POLICIES = Resource(config.TOOL_POLICY, "tool-policies")
REPOSITORIES = Resource(config.REPOSITORY, "repositories")
PRODUCT_LINKS = Resource(config.PRODUCT_LINK, "product-links")
FACTORIES = Resource(config.FACTORY, "factories")
SWITCHES = Resource(config.SWITCHES, "switches", owner=config.FACTORY)
WORKFLOWS = Resource(config.WORKFLOW, "workflows")
STATIONS = Resource(config.STATION, "stations")
NODES = Resource(
    knowledge.NODE,
    "nodes",
    warn=_loose_edges,
    document=knowledge.node_document,
)
CONFIGURATION: tuple[Resource[Any], ...] = (
    *(COLLECTIONS, SKILLS, WORKERS, CREWS, TOOL_POLICIES, REPOSITORIES, PRODUCT_LINKS),
    *(FACTORIES, SWITCHES, WORKFLOWS, STATIONS, NODES),
)

SOURCES = Resource(
    knowledge.SOURCE,
    "sources",
    check=_within_document_limit,
    warn=_page_problems,
    document=knowledge.source_document,
    unlisted=("text",),
)
RECEIPTS = Resource(RECEIPT, "receipts", unlisted=("manifest",))
TEMPLATES = Resource(card.TEMPLATE, "templates")
WORK_ORDERS = Resource(card.WORK_ORDER, "work-orders", check=_within_task_limit)
CARDS = Resource(card.CARD, "cards", check=_within_task_limit)
COMMENTS = Resource(card.COMMENT, "comments", within="card")
ARTIFACTS = Resource(card.ARTIFACT, "artifacts", within="card")

PULL_REQUESTS = Resource(delivery.PULL_REQUEST, "pull-requests", warn=_unknown_repository)
PRODUCTION_ISSUES = Resource(delivery.PRODUCTION_ISSUE, "production-issues")
REVERTS = Resource(delivery.REVERT, "reverts")
INCIDENTS = Resource(delivery.INCIDENT, "incidents", warn=_unmatched_component)

MEMORIES = Resource(memory.MEMORY, "memories")
"""Only read this way. `application.memories` has its commands."""

DECLARABLE: tuple[Resource[Any], ...] = (*CONFIGURATION, SOURCES, TEMPLATES, WORK_ORDERS, CARDS)
