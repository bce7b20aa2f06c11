"""A stored manifest, named by its content."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from domain.entities.kind import Kind
from domain.identity import digest
from domain.knowledge import manifest
from domain.knowledge.manifest import Manifest
from domain.values import Value

SCHEMA = "wiki-fabric/receipt-v1"
ENVELOPE = ("$schema", "receipt_id", "manifest", "fabric_root", "namespace", "revision")
"""What a receipt's file has besides the fields of its manifest."""


class Receipt(Value, frozen=True):
    manifest: Manifest
    fabric_root: str
    """The name of the page folder, or of the workspace."""
    revision: str | None = None
    """The commit that the page folder was at."""

    @property
    def id(self) -> str:
        return id_of(self._fields())

    @property
    def namespace(self) -> str:
        return f"projects/{self.manifest.project}" if self.manifest.project else "registry"

    @property
    def path(self) -> str:
        return f"{self.namespace}/receipts/{self.id}.json"

    def as_file(self) -> bytes:
        envelope = SCHEMA, self.id, manifest.SCHEMA, self.fabric_root, self.namespace, self.revision
        fields = self._fields() | dict(zip(ENVELOPE, envelope, strict=True))
        return json.dumps(fields, sort_keys=True, indent=2).encode() + b"\n"

    def _fields(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(replace(self.manifest, warnings=())))


RECEIPT = Kind("receipt", Receipt)


def id_of(fields: Mapping[str, Any]) -> str:
    """The id that belongs to the fields of a manifest, or of a receipt's file."""
    content = {name: value for name, value in fields.items() if name not in ENVELOPE}
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return f"receipt-{digest(canonical.encode())[:12]}"
