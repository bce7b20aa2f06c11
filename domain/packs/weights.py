"""What a pack is tuned by: first the signals with their weights, then the thresholds.

A candidate's score is the sum of signal times weight. `signals/__init__.py` says how to add one.

`benchmarks.fit` writes the weights that can be learned from past fixes, so a point of score makes
a part about e times as likely to be changed. The others are set by judgment.
"""

from typing import NamedTuple

RULE = 4
"""Recorded with each selection. Raise it whenever the same inputs could give another block."""


class Signal(NamedTuple):
    name: str
    weight: float
    reason: str = ""
    """What to say when this is the largest share. A prior has no reason."""


class FileSignal(Signal):
    """Every part of a file has the same value."""


class Group(list[Signal]):
    """The signals that are one kind of evidence. One that is only ever a penalty needs no group."""

    def part(self, name: str, weight: float, reason: str = "") -> Signal:
        """Declare a signal that has a value for each part: a symbol or a passage."""
        self.append(Signal(name, weight, reason))
        return self[-1]

    def file(self, name: str, weight: float, reason: str = "") -> Signal:
        """Declare a signal that has a value for each file."""
        self.append(FileSignal(name, weight, reason))
        return self[-1]


GROUPS = {
    "words": (WORDS := Group()),
    "shape": (SHAPE := Group()),
    "mentions": (MENTIONS := Group()),
    "meaning": (SIMILARITY := Group()),
    "map": (MAP := Group()),
    "history": (HISTORY := Group()),
}
"""The console gives each group a colour, and `benchmarks.fit` measures what each adds."""

# The task's words.
FILE_TITLE = WORDS.file("file_title", 0.76, "its file matches the title")
FILE_TEXT = WORDS.file("file_text", 0.81, "its file matches the task")
FILE_RARE = WORDS.file("file_rare", 0.40, "its file shares rare words with the task")
PATH_TITLE = WORDS.file("path_title", 0.14, "its path matches the title")
PATH_WORDS = WORDS.file("path_words", 0.41, "its path matches the task")
FILE_RARE_TITLE = WORDS.file("file_rare_title", 0.52, "its file shares rare words with the title")
FILE_RARE_PART = WORDS.file("file_rare_part", 0.52, "its file shares rare words with the task")
FILE_NAMES = WORDS.file("file_names", 0.28, "its file defines a name that matches the title")
TITLE = WORDS.part("title", 0.23, "matches the title")
TEXT = WORDS.part("text", 0.73, "matches the task")
RARE = WORDS.part("rare", 0.15, "shares rare words with the task")
NAME_TITLE = WORDS.part("name_title", 0.27, "its name matches the title")
NAME_WORDS = WORDS.part("name_words", 0.18, "its name matches the task")
ABOUT_SEEDS = WORDS.part("about_seeds", 2.0, "speaks of the best matches in the code")

# What the task or the caller mentions exactly.
FILE_NAMED = MENTIONS.file("file_named", 0.35, "its file defines something named in the task")
FILE_IN_TRACE = MENTIONS.file("file_in_trace", 0.79, "its file is in the stack trace")
FILE_QUOTED = MENTIONS.file("file_quoted", 0.51, "its file holds a message quoted in the task")
MODULE_NAMED = MENTIONS.file("module_named", 0.64, "its module is named in the task")
QUALIFIED = MENTIONS.part("qualified", 0.36, "named in the task")
NAMED = MENTIONS.part("named", 0.26, "named in the task")
NAMED_IN_TITLE = MENTIONS.part("named_in_title", 0.03, "named in the title")
OWNER_NAMED = MENTIONS.part("owner_named", 0.20, "belongs to something named in the task")
IN_TRACE = MENTIONS.part("in_trace", 0.67, "in the stack trace")
QUOTED = MENTIONS.part("quoted", 0.22, "holds a message quoted in the task")
ROUTED = MENTIONS.part("routed", 1.5, "handles an endpoint named in the task")
PATH_MENTIONED = MENTIONS.file("path_mentioned", 0.15, "its file is named in the task")
PATH_IN_TITLE = MENTIONS.file("path_in_title", 2.0, "its file is named in the task")
PATH_GIVEN = MENTIONS.file("path_given", 6.0, "its path was given by the caller")
FILE_GIVEN = MENTIONS.file("file_given", 6.0, "its path was given by the caller")
"""Shared among a folder's files. For one file, it outweighs being a test or prose."""
TESTS_WANTED = MENTIONS.file("tests_wanted", 3.0, "the task is about tests")
PROSE_WANTED = MENTIONS.file("prose_wanted", 5.0, "the task is about documentation")

# Similarity by meaning.
FILE_MEANING = SIMILARITY.file("file_meaning", 0.69, "its file is close in meaning to the task")
MEANING = SIMILARITY.part("meaning", 0.50, "close in meaning to the task")

# Where it lies in the map.
FILE_USES_NAMED = MAP.file("file_uses_named", 0.59, "its file uses something named in the task")
FILE_CALLED = MAP.file("file_called", 0.66, "its file is used by the best matches")
FILE_NEAR = MAP.file("file_near", 0.87, "its file is linked to the best matches")
CALLED = MAP.part("called", 0.28, "used by the best matches")
USES_NAMED = MAP.part("uses_named", 0.40, "uses something named in the task")
USED_BY_NAMED = MAP.part("used_by_named", 0.28, "used by something named in the task")
NEAR = MAP.part("near", 0.1, "linked to the best matches")
TESTS_SEED = MAP.part("tests_seed", 1.5, "tests one of the best matches")

# What has happened to its file.
PRECEDENT = HISTORY.file("precedent", 0.81, "its file changed in commits like this task")
PRECEDENT_TITLE = HISTORY.file(
    "precedent_title", 0.82, "its file changed in commits like the title"
)
TOPIC = HISTORY.file("topic", 0.87, "its file often changes in commits like this task")
CHANGES_WITH_TESTS = HISTORY.file(
    "changes_with_tests", 0.51, "its file changes with matching tests"
)
CHURN = HISTORY.file("churn", -1.07)
RECENT = HISTORY.file("recent", 0.43, "its file changed recently")
TROUBLE = HISTORY.file("trouble", 0.2, "a change to its file went wrong")
WORKED_ON = HISTORY.file("worked_on", 4.0, "its file is in an earlier pull request for this work")

# What sort of thing it is.
FILE_LENGTH = SHAPE.file("file_length", -0.56)
LENGTH = SHAPE.part("length", 0.67)
EXTENT = SHAPE.part("extent", 0.14)
IS_NESTED = SHAPE.part("is_nested", -0.35)
IS_CLASS = SHAPE.part("is_class", -0.10)
IS_DECLARATION = SHAPE.part("is_declaration", -0.24)
IS_PASSAGE = SHAPE.part("is_passage", -0.10)
IS_TRIVIAL = Signal("is_trivial", -0.4)

# What its file is for.
IN_TESTS = FileSignal("in_tests", -5.5)
IN_PROSE = FileSignal("in_prose", -4.0)
IN_SAMPLES = FileSignal("in_samples", -3.5)
IN_DATA = FileSignal("in_data", -7.0)
IN_OTHER = FileSignal("in_other", -2.0)

# How it ranks among the parts of its own file.
BEHIND = Signal("behind", -2.44)
"""How far it trails the best. A part's own signals say more within a file than between files."""
CROWDING = Signal("crowding", -3.5)

# An edge ranks just below the lower of its two ends.
ENDS = MAP.part("ends", 1.0, "links two of the best matches")
IS_EDGE = Signal("is_edge", -0.5)

# A component ranks just below the best candidate beside it, and a page well below the best in it.
BESIDE = MAP.part("beside", 1.0, "one edge from one of the best matches")
IS_COMPONENT = Signal("is_landmark", -0.5)
DESCRIBES = MAP.part("describes", 1.0, "describes where one of the best matches is")
IS_DOC = Signal("is_doc", -6.0)
TIED = MAP.part("tied", 1.0, "tied to one of the best matches, or to what it is in")
IS_TIED = Signal("is_tied", -2.0)

# An open incident on a seed's component ranks by the best score, and by its own severity.
ON_SEED = HISTORY.part("on_seed", 0.6, "an open incident on the component of a best match")
SEVERITY = HISTORY.part("severity", 4.0)

# What leads because of the kind of task. Such a signal's value is the whole score.
CHANGED = HISTORY.part("changed", 1.0, "changed on this branch")
BESIDE_CHANGE = HISTORY.part("beside_change", 1.0, "nearest to a change outside any symbol")
CALLS_CHANGED = MAP.part("calls_changed", 1.0, "uses something that changed")
TESTS_CHANGED = MAP.part("tests_changed", 1.0, "tests something that changed")
TESTS_CALLER = MAP.part("tests_caller", 1.0, "tests a user of something that changed")
ON_CHAIN = MAP.part("on_chain", 1.0, "a step of the chain that the task asks about")
LEADING = (CHANGED, BESIDE_CHANGE, CALLS_CHANGED, TESTS_CHANGED, TESTS_CALLER, ON_CHAIN)
MOST_LEADERS = 100
LEAD = 1.0
"""How far the last leader is ahead of the best of the other candidates."""
LEADER_STEP = 0.01
USERS_OF_CHANGED = 3
"""The most callers, and the most tests, that one changed symbol brings."""
COMMENT_CHARACTERS = 10_000
COMMENTS_CHARACTERS = 50_000
"""How much is read of each of a card's comments, and of all of them, newest first."""

# The signals that are treated specially.
RELATIVE = frozenset(
    {FILE_TITLE, FILE_TEXT, FILE_RARE, FILE_RARE_TITLE, FILE_NEAR, PATH_TITLE, PATH_WORDS}
    | {PRECEDENT, PRECEDENT_TITLE, TOPIC, CHANGES_WITH_TESTS}
    | {TITLE, TEXT, RARE, NAME_TITLE, NAME_WORDS, ABOUT_SEEDS, NEAR, CALLED, TESTS_SEED}
)
"""The signals that have no scale of their own, and are divided by the best candidate's value."""
BEST_IN_FILE = {
    FILE_RARE_PART: RARE,
    FILE_NAMES: NAME_TITLE,
    FILE_MEANING: MEANING,
    FILE_NAMED: NAMED,
    FILE_IN_TRACE: IN_TRACE,
    FILE_QUOTED: QUOTED,
    FILE_USES_NAMED: USES_NAMED,
    FILE_CALLED: CALLED,
}
"""The signals of a file that are the highest value among its parts."""
EXACT = (PATH_GIVEN, WORKED_ON, PATH_MENTIONED, NAMED, NAMED_IN_TITLE, IN_TRACE, QUOTED, ROUTED)
"""The signals that point at a thing, where the others only resemble it."""
WHOLE_FILE = (PATH_GIVEN, WORKED_ON, PATH_MENTIONED, PATH_WORDS)
"""The signals that make a candidate of every part of a file."""

# Scoring.
OUTSIDE_SOURCE = 2.5
"""Code is measured against the best code, unless other text beats that by more than this factor."""
SURE_MENTION = 0.5
"""The value from which an exact signal leaves no doubt."""
TRIVIAL_LINES = 3
"""An accessor or a variable this short is seldom worth its room, unless the task names it."""
CROWD = 4
"""How many better candidates from its own file cost a candidate half of `CROWDING`."""

# Reading the task.
PLAIN_WORD = 0.2
"""What a mention is worth when it is an ordinary word that happens to be a symbol's name."""
HALF_WEIGHT_TERMS = 70
"""A task says what matters first. A term this far in counts half, and one twice as far a third."""
OPENING_CHARACTERS = 1000
LEAST_GIST_WORDS = 8
OUTSIDE_TITLE = 0.5
"""What the name of a module is worth if it is not in the title."""
FRAMES = 40
FRAME_DECAY = 0.75
FRAME_NAMESAKES = 3
"""A frame whose path fits more files than this points at none."""
MOST_ROUTES = 50
BARE_PATH = 0.5
"""What the mention of a route is worth without its method."""

# The amount at which each of these signals is one half.
HALF_PHRASES = 1.5
HALF_PART_LINES = 20
HALF_FILE_LINES = 400
HALF_CHURN = 20
HALF_USE = 0.2
HALF_TOPIC = 5

# Which of the task's terms are looked up.
TERMS_WEIGHED = 200
TERMS_MATCHED = 48
RARE_FILES = 60
"""A term is rare if no more files than this hold it."""

# The shortlist, which alone is scored in full.
POOL = 900
OTHER_POOL = 60
"""For each purpose but source code, and for each way of being reached by the walk."""
OWN_MATCH = 2.0
"""How much more a part's own match counts in making the list than in the score."""
LEAST_WEIGHT = 0.05
"""What any match is worth in making the list, whatever weight it was fitted."""

# History.
RECENT_DAYS = 30
TROUBLE_DAYS = 180
PRECEDENT_COMMITS = 50
PRECEDENT_TITLE_COMMITS = 10
PRECEDENT_YEARS = 3
"""A commit this much older than the newest counts half."""
LEADING_TESTS = 20

# The walk.
SEEDS = 20
SEED_GAP = 3
"""A seed that trails the best by this much counts a quarter."""
HOP_DECAY = 0.5
POSSIBLE_EDGE = 0.5
FRONTIER = 60
"""How many of the nodes reached by the first hop make a second."""

# Noise. A task that mentions nothing exactly is judged by how much it resembles the corpus.
FOREIGN = 0.32
FAMILIAR = 0.5
WEAK_CANDIDATES = 12
"""The most candidates for a task whose resemblance lies between those two."""
TERMS_COVERED = 6
FEW_FILES = 30
SCORE_RANGE = 8.0
"""What falls short of the best by more than this is noise."""
CLOSELY_LINKED = 0.2
"""A node that the walk reached with this much weight is never noise."""

# What comes along with the best candidates.
EDGE_ENDS = 20
"""Edges are offered between this many of the best candidates."""
COMPONENT_NEIGHBOURS = 8
MOST_COMPONENTS = 10
MOST_PAGES = 3
MOST_SECTIONS = 30
PAGE_ENTRIES = 5
MOST_INCIDENTS = 10

# The budget.
BUDGET_BYTES = 12_000
KEPT_CANDIDATES = 200
FEWEST_CANDIDATES = 20
BYTES_PER_CANDIDATE = 200
"""One more candidate is kept for each this many bytes of the budget."""
GOVERNING_SHARE = 0.25
"""The most of the budget that the pages which govern the task may take."""
ASSURED = {"test": 2, "knowledge": 1}
"""Room is kept for this many of the best of each kind, within its share."""
SOURCE_SHARE = 0.7
"""Of the budget, what goes to whole symbols before the rest are shown by their signatures."""
LARGEST_SHARE = 0.55
"""The most that the best item may take. Each later item may take less."""
SIGNATURE_BYTES = 130
"""A symbol whose signature is longer is given by its name and lines alone."""
SHARES = {
    "test": 0.1,
    "passage": 0.15,
    "knowledge": 0.3,
    "incident": 0.1,
    "edge": 0.06,
    "doc": 0.03,
    "endpoint": 0.03,
    "data-entity": 0.08,
}
"""The most that each of these kinds may take, unless it outranks every symbol or room is left."""
