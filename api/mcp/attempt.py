"""The one tool of an attempt. It forwards each search, and has no path into the store."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from api.clients.remote import RemoteClient
from api.mcp.search import Question, answer_of
from api.mcp.tools import Answer, Call
from api.runner.home import Credentials
from application.core.context import Client
from application.knowledge import search
from domain.errors import Refusal


@dataclass(frozen=True)
class AttemptTools:
    call: Client
    workspace: str

    @classmethod
    def from_file(cls, path: Path) -> "AttemptTools":
        try:
            given = msgspec.json.decode(path.read_bytes(), type=Credentials)
        except (OSError, msgspec.DecodeError) as error:
            raise Refusal(f"{path} is not the file of a live attempt: {error}.") from error
        return cls(RemoteClient(given.server, given.token), given.workspace)

    def knowledge_search(self, arguments: Question, call: Call) -> Answer:
        """Search the decisions, documents and code that you may read, for cited passages."""
        request = search.Search(
            query=arguments.query, limit=arguments.limit, workspace=self.workspace
        )
        return answer_of(self.call(search.search, request))
