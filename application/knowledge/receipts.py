"""Recording that a manifest was delivered."""

from msgspec import Struct

from application.core.context import Context, Request
from application.core.masking import masked
from application.core.session import writing
from domain.identity import Id
from domain.knowledge.manifest import Manifest
from domain.knowledge.receipt import RECEIPT, Receipt


class WriteReceipt(Request, frozen=True):
    manifest: Manifest
    fabric_root: str | None = None
    """The name of the page folder. By default, the workspace's."""
    revision: str | None = None


class WrittenReceipt(Struct, frozen=True):
    id: Id
    position: int
    path: str
    """Where its file belongs in a page folder."""
    file: str


def write_receipt(context: Context, request: WriteReceipt) -> WrittenReceipt:
    """Record that a manifest was delivered. The same one again records nothing."""
    root = request.fabric_root or request.workspace
    receipt = masked(Receipt(request.manifest, root, request.revision))
    id = receipt.id
    with writing(context, request) as session:
        # The first is kept, so that a later commit to the pages does not rewrite the file.
        if (first := session.find(RECEIPT, id)) and first.fabric_root == receipt.fabric_root:
            receipt = first
        session.save(RECEIPT, id, receipt)
    return WrittenReceipt(
        id=id, position=session.position, path=receipt.path, file=receipt.as_file().decode()
    )
