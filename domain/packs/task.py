"""Reading a task: its words, and the things that it mentions exactly."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from domain.maps.endpoints import routes_in
from domain.packs import phrasing
from domain.packs import weights as w
from domain.text import words
from domain.text.scripts import WordPattern, composed

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_FORM = re.compile(
    r"^(?:#{2,6} .*|\*\*[^*\n]+\*\*:?|[-*] \[[ xX]\] .*"
    r"|[-* \t]{0,4}[\w.-]+[ \t]*+[:=]+[ \t]*+(?:v?\d+\.\d\S*|None))[ \t\r]*$",
    re.MULTILINE,
)
"""What an issue form adds: headings, check boxes, and the versions of what is installed."""
_URL = re.compile(r"https?://\S+")
_DOTTED = WordPattern(r"[\w$]+(?:(?:\.|::|#)[\w$]+)*")
_STEP = re.compile(r"\.|::|#")
_PATH = WordPattern(r"[\w@.+\\/-]+")
_FRAME = WordPattern(
    r"""File\ "(?P<quoted>[^"\n]{1,500})",\ line\ (?P<number>\d{1,9})(?:,\ in\ (?P<within>\w+))?
      | (?<![\w@.+\\/-])(?P<path>[\w@.+\\/-]++)(?=[:\#]|\ in\ )
        (?:(?::|\#L)(?P<line>\d{1,9}))?(?:[,:]?\ in\ (?:\w+\.)?(?P<function>\w+)(?:\(|\r?$))?""",
    re.VERBOSE | re.MULTILINE,
)
_LOOKS_LIKE_CODE = re.compile(r"[_.$]|[a-z\d][A-Z]|[A-Z]{2}[a-z]")
_PATH_DEPTH = 8


class Frame(Struct, frozen=True):
    """A place that a stack trace or a link points at."""

    path: tuple[str, ...]
    line: int
    function: str = ""


class Task(Struct, frozen=True):
    title: dict[str, float]
    """The title's terms, each with its weight."""
    text: dict[str, float]
    """The terms of the title and the description together."""
    compounds: dict[str, float]
    """Neighbouring words run together, as "foreign key" is in `ForeignKey`."""
    gist: tuple[str, ...]
    """The first words, from which the meaning is taken."""
    names: dict[str, float]
    title_names: dict[str, float]
    paths: tuple[tuple[str, ...], ...]
    """For each path mentioned, its tails from the longest to the shortest."""
    title_paths: tuple[tuple[str, ...], ...]
    frames: tuple[Frame, ...]
    phrases: tuple[str, ...]
    routes: tuple[tuple[str, str], ...]
    lines: frozenset[str]
    """Without their margins. Any of them may have been copied from the code."""
    bare_name: str
    """The name in code that is all the task says, if it is."""
    sought_value: str
    """The name whose origin is all that the task asks for, if it is."""
    called_name: str
    """The name whose callers are all that the task asks for, if they are."""
    is_english: bool
    is_request: bool

    @property
    def brevity(self) -> float:
        """From 0, for a long report, to 1 for a few words."""
        return w.BRIEF_TERMS**2 / (w.BRIEF_TERMS**2 + len(self.text) ** 2)

    @property
    def inquiry(self) -> float:
        """From 0, for a request to change the code, to 1 for a short question about it."""
        return 0 if self.is_request else self.brevity


def read_task(title: str, description: str) -> Task:
    is_foreign = phrasing.is_foreign(title := composed(title))
    title, description = phrasing.reworded(title, composed(description))
    # An issue template's comments say nothing about this task.
    text = f"{title}\n{_COMMENT.sub(' ', description)}"
    prose = f"{title}\n{_URL.sub(' ', _FORM.sub('', text[len(title) :]))}"
    spoken = words.words(prose[: w.OPENING_CHARACTERS])
    gist = tuple(filter(words.says_something, spoken))
    called_name = phrasing.called_name(text)
    return Task(
        title=_weighted(words.terms(title)),
        text=_of_prose(title, prose),
        compounds=_by_place(words.terms(" ".join(map("".join, pairwise(spoken))))),
        gist=gist[: max(sum(map(words.says_something, words.words(title))), w.LEAST_GIST_WORDS)],
        names=_names(text),
        title_names=_names(title),
        paths=tuple(dict.fromkeys(_paths(text))),
        title_paths=tuple(dict.fromkeys(_paths(title))),
        frames=tuple(_frames(text)),
        phrases=tuple(dict.fromkeys(words.phrases(text))),
        routes=tuple(dict.fromkeys(routes_in(text))),
        lines=frozenset(
            line for line in map(_bare, text.split("\n")) if len(line) >= w.COPIED_LINE
        ),
        bare_name=phrasing.bare_name(text) or called_name.rpartition(".")[2],
        sought_value=phrasing.sought_value(text),
        called_name=called_name,
        is_english=all(map(str.isascii, gist)) and not is_foreign,
        is_request=phrasing.is_request(title),
    )


def tails(path: str) -> tuple[str, ...]:
    """`a/b/c.py` gives itself, `b/c.py` and `c.py`."""
    steps = [step for step in composed(path).replace("\\", "/").split("/") if step.strip(".")]
    return tuple("/".join(steps[start:]) for start in range(len(steps))[-_PATH_DEPTH:])


def _bare(line: str) -> str:
    return line.strip().lstrip("+->").lstrip()


def _weighted(terms: Sequence[str]) -> dict[str, float]:
    return {term: 1 + math.log(count) for term, count in Counter(terms).items()}


def _of_prose(title: str, prose: str) -> dict[str, float]:
    """A sample in a code block is mostly the reporter's own program, so its words count less."""
    weights, pieces = _by_place(words.terms(prose)), prose.split("```")
    said = set(words.terms(" ".join([title, *pieces[::2]]))) if pieces[1:] else weights
    return {term: it * (1 if term in said else w.IN_CODE_BLOCK) for term, it in weights.items()}


def _by_place(terms: Sequence[str]) -> dict[str, float]:
    counts: defaultdict[str, float] = defaultdict(float)
    for place, term in enumerate(terms):
        counts[term] += 1 / (1 + place / w.HALF_WEIGHT_TERMS)
    return {term: math.log1p(2 * count) for term, count in counts.items()}


def _names(text: str) -> dict[str, float]:
    names: dict[str, float] = {}
    mentions = dict.fromkeys(
        (one[0], text.startswith("(", one.end()) or text.endswith("`", 0, one.start()))
        for one in _DOTTED.finditer(text)
    )
    for written, is_marked in mentions:
        steps = _STEP.split(written)
        is_code = len(steps) > 1 or is_marked
        for name in (*steps, *map(".".join, pairwise(steps))):
            if is_code or _LOOKS_LIKE_CODE.search(name):
                names[name] = 1.0
            elif name.lower() not in words.STOP_WORDS:
                names.setdefault(name, w.PLAIN_WORD * (2 if name[0].isupper() else 1))
    return names


def _paths(text: str) -> list[tuple[str, ...]]:
    found = []
    for written in _PATH.findall(text):
        path = written.rstrip(".")
        if re.search(r"[./\\]", path):
            found.append(tails(path))
        if "/" not in path and path.count(".") in range(1, _PATH_DEPTH):
            # A module's dotted name, perhaps followed by something that it defines.
            steps = path.split(".")
            found.append(tuple("/".join(steps[:end]) for end in range(len(steps), 1, -1)))
    return found


def _frames(text: str) -> list[Frame]:
    """The frames in the text, from the one nearest the fault outward."""
    python: list[Frame] = []
    others: list[Frame] = []
    for quoted, number, within, path, line, function in _FRAME.findall(text):
        if quoted or ("." in path and (line or function)):
            frame = Frame(tails(quoted or path), int(number or line or 0), within or function)
            (python if quoted or function else others).append(frame)
    return [*reversed(python), *others]  # Python prints the innermost frame last
