"""The state of an editor's session. Each part is bounded, or kept in a persistent map."""

from collections.abc import Sequence
from typing import assert_never

from msgspec import Struct
from msgspec.structs import replace
from rpds import HashTrieMap

from domain.identity import Hash
from domain.log.envelope import Decider, Recorded
from domain.packs import earlier
from domain.packs.earlier import Portions
from domain.runs.watch import Change
from domain.sessions import coverage, events
from domain.sessions.events import OfAgent, SessionEvent

LEASE_SECONDS = 4 * 3600
"""A session that has been silent this long has ended, unless it speaks again."""
SUBAGENT_ROLE = "subagent"
NAMED_CHANGES = 20
FOLLOW_UPS = 2
"""How many follow-ups are kept with the task that they follow."""
LATEST_EDITS = 10
LATEST_CALLS = 32


class Agent(Struct, frozen=True):
    given: Portions = HashTrieMap()
    """What its history still holds."""
    untold: tuple[Change, ...] = ()


class Session(Struct, frozen=True):
    run: str = ""
    editor: str = ""
    agents: "HashTrieMap[str, Agent]" = HashTrieMap()
    noted: int = 0
    """The position of the last change that it has been outdated by."""
    topic: tuple[Hash, ...] = ()
    """The prompt of the latest task, and those of its latest follow-ups."""
    edits: tuple[Hash, ...] = ()
    held: coverage.Held = HashTrieMap()
    calls: tuple[OfAgent, ...] = ()

    def agent(self, name: str) -> Agent:
        """One that is new has been given nothing, and hears what the main one has yet to."""
        main = self.agents.get(self.editor, Agent())
        return self.agents.get(name, Agent(untold=main.untold))

    def recorded(self, kind: type[events.E], call: str) -> events.E | None:
        """What an earlier try at the same call recorded."""
        return next((it for it in self.calls if it.call == call and isinstance(it, kind)), None)


def evolve(session: Session, recorded: Recorded[SessionEvent]) -> Session:
    match event := recorded.event:
        case events.Resumed(run, editor):
            agents = session.agents.insert(editor, session.agent(editor))
            return replace(session, run=run, editor=editor, agents=agents)
        case events.Outdated(_, changes):
            agents = HashTrieMap(
                {
                    name: replace(one, untold=(*one.untold, *changes)[-NAMED_CHANGES:])
                    for name, one in session.agents.items()
                }
            )
            return replace(session, agents=agents, noted=changes[-1].position)
    agent = session.agent(event.agent)
    match event:
        case events.TurnTaken():
            session = replace(session, topic=_topic(session.topic, event))
        case events.PackShown():
            agent = replace(agent, given=earlier.adding(agent.given, event.portions))
            session = replace(session, held=coverage.holding(session.held, event.portions))
        case events.Told():
            agent = replace(agent, untold=())
        case events.ToolUsed():
            edited = (event.paths,) if event.edits and event.paths else ()
            session = replace(session, edits=(*session.edits, *edited)[-LATEST_EDITS:])
        case events.Compacted():
            agent = replace(agent, given=HashTrieMap())
        case _:
            assert_never(event)
    calls = (*session.calls, event)[-LATEST_CALLS:]
    return replace(session, agents=session.agents.insert(event.agent, agent), calls=calls)


def _topic(topic: tuple[Hash, ...], turn: events.TurnTaken) -> tuple[Hash, ...]:
    if turn.kind == "follow_up":
        return *topic[:1], *(*topic[1:], turn.prompt)[-FOLLOW_UPS:]
    return (turn.prompt,) if turn.kind == "task" else topic


SESSION: Decider[Session, SessionEvent] = Decider(Session(), evolve)


def stream(session: str) -> str:
    return f"session/{session}"


def outdate(session: Session, changes: Sequence[Change]) -> list[events.Outdated]:
    """Note each change once, though a run that cannot be replaced is found superseded again."""
    new = tuple(one for one in changes if one.position > session.noted)[-NAMED_CHANGES:]
    return [events.Outdated(session.run, new)] if new else []
