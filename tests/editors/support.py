import json
from datetime import UTC, datetime

from application.history import run_lists, timelines
from application.runs import status

TASK = "Rotator.rotate keeps the old refresh token"
DECISION = "# Refresh token rotation\n\nRotate the refresh token. The old one lasts a minute.\n"


class Session:
    """An editor's side of a session. `send` gives an event to the hook, and returns its output."""

    def __init__(self, shapes, send):
        self.shapes, self.send = shapes, send

    def prompt(self, text):
        printed = self.send(self.shapes.prompt(text))
        return printed and self.shapes.context(printed)

    def use(self, events, work=lambda: None):
        """The reason, if the call is denied."""
        if printed := self.send(events[0]):
            return self.shapes.denial(printed)
        work()
        assert self.send(events[1]) == ""
        return None

    def shell(self, work=lambda: None):
        return self.use(self.shapes.shell(), work)

    def log(self, *records):
        with self.shapes.transcript.open("a") as transcript:
            transcript.writelines(json.dumps(one) + "\n" for one in records if one)


def commit_now(repo):
    repo.git("add", "--all")
    repo.git("commit", "--message", "Work", time=datetime.now(UTC).isoformat(timespec="seconds"))
    return repo.git("rev-parse", "HEAD")


def runs(store):
    listed = store.call(run_lists.list_runs, run_lists.ListRuns()).items
    return [store.call(status.get_run, status.GetRun(one.id)) for one in reversed(listed)]


def steps(store, run, type):
    timeline = store.call(timelines.get_timeline, timelines.GetTimeline(run.id, limit=1000))
    return [one.data for one in timeline.items if one.type == f"{type}.v1"]


def work_of(store, run):
    """The files that it edited, and its commits."""
    uses = steps(store, run, "session.tool_used")
    edited = [path for one in uses if one["paths"] for path in one["paths"]["edited"]]
    return edited, [commit for one in uses for commit in one["commits"]]
