"""From claiming a card to the closing checkpoint."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple
from uuid import uuid4

from api.runner import command, home
from api.runner.scrubber import Scrubber
from application.core.context import Client
from application.history import inputs
from application.packs import briefs, selections
from application.runs import attempts, checkpoints, starting
from domain.errors import Conflict, Refusal, Unavailable
from domain.runs.watch import Change

RENEWALS_PER_LEASE = 3
BRIEF_SECONDS = 600
"""A run's lease has to outlast its brief, which may wait for a large map to be indexed."""


class Outcome(NamedTuple):
    run: str
    status: int
    changes: tuple[Change, ...]
    """What superseded the run, if anything did."""


@dataclass(frozen=True)
class Runner:
    call: Client
    server: str
    workspace: str
    agent: str
    role: str
    model: str
    lease_seconds: int
    warn: Callable[[Sequence[str]], None]

    def run(
        self, card: str, station: str | None, words: Sequence[str], environment: Mapping[str, str]
    ) -> Outcome:
        """A run that a harness started is joined, and is left for the harness to end."""
        own, workspace = f"run-{uuid4().hex[:10]}", self.workspace
        lease = self.lease_seconds + BRIEF_SECONDS
        claim = starting.StartRun(
            card=card, id=own, station=station, lease_seconds=lease, workspace=workspace
        )
        run = self.call(starting.claim_card, claim)
        if run.status != "running":
            raise Conflict(f"Run {run.id} is blocked for want of {', '.join(run.missing)}.")
        try:
            status = self._attempt(run.id, words, environment)
        except BaseException:
            if run.id == own:
                with suppress(Refusal):
                    self.call(
                        checkpoints.cancel,
                        checkpoints.Cancel(own, "runner_failed", workspace=workspace),
                    )
            raise
        if run.id != own:
            return Outcome(run.id, status, self._check(run.id, "after_answer"))
        ending = checkpoints.Finish(own, "failed" if status else "completed", workspace=workspace)
        return Outcome(own, status, self.call(checkpoints.finish, ending).changes)

    def _attempt(self, run: str, words: Sequence[str], environment: Mapping[str, str]) -> int:
        brief = self._brief(run)
        start = attempts.StartAttempt(
            lease_seconds=self.lease_seconds,
            run=run,
            agent=self.agent,
            role=self.role,
            workspace=self.workspace,
        )
        attempt = self.call(attempts.start_attempt, start)
        scrubbers = Scrubber(attempt.token), Scrubber(attempt.token)
        named = attempts.OfAttempt(run, attempt.id, workspace=self.workspace)
        credentials = None
        if attempt.capabilities.knowledge_search is True:
            credentials = home.Credentials(self.server, self.workspace, attempt.token)
        try:
            with (
                home.staged(brief, credentials) as variables,
                command.running(
                    words, {**variables, **environment}, scrubbers, home=variables["HOME"]
                ) as process,
            ):
                pause = self.lease_seconds / RENEWALS_PER_LEASE
                while not command.ends_within(process, pause) and self._keep_alive(named):
                    pass
            return command.exit_status(process)
        finally:
            with suppress(Unavailable):  # its lease will end it
                self.call(attempts.end_attempt, named)

    def _brief(self, run: str) -> str:
        """The brief is all that Satchel knows of what an outside runtime sends to its model."""
        agent, role, workspace = self.agent, self.role, self.workspace
        request = selections.Select(run=run, agent=agent, role=role, workspace=workspace)
        brief = self.call(briefs.make_brief, request)
        self.warn(brief.pack.warnings)
        prepared = inputs.PrepareInput(
            run=run,
            agent=agent,
            role=role,
            workspace=workspace,
            model=self.model,
            request_hash=brief.hash,
            size_bytes=len(brief.text.encode()),
            block_hash=brief.pack.hash,
        )
        self.call(inputs.prepare_input, prepared)
        return brief.text

    def _keep_alive(self, attempt: attempts.OfAttempt) -> bool:
        """Renew the lease unless the run is superseded. An outage alone stops nothing."""
        with suppress(Unavailable):
            if self._check(attempt.run, "keep_alive"):
                return False
            with suppress(Conflict):  # it has ended just now, as the next checkpoint will say
                self.call(attempts.renew_attempt, attempt)
        return True

    def _check(self, run: str, at: str) -> tuple[Change, ...]:
        request = checkpoints.Checkpoint(run, at, workspace=self.workspace)
        return self.call(checkpoints.checkpoint, request).changes
