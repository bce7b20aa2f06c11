"""What a new workspace has one of, under the id `default`, for any request that names none."""

from typing import Any

from domain.entities.configuration import FACTORY, STATION, TOOL_POLICY, WORKER, WORKFLOW
from domain.entities.kind import Kind
from domain.entities.source import COLLECTION

DEFAULTS: tuple[Kind[Any], ...] = (COLLECTION, WORKER, TOOL_POLICY, FACTORY, WORKFLOW, STATION)
