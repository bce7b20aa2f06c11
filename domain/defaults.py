"""What a new workspace has one of, under the id `default`, for any request that names none."""

from typing import Any

from domain.configuration import FACTORY, STATION, TOOL_POLICY, WORKER, WORKFLOW
from domain.entity import Kind
from domain.knowledge import COLLECTION

DEFAULTS: tuple[Kind[Any], ...] = (COLLECTION, WORKER, TOOL_POLICY, FACTORY, WORKFLOW, STATION)
