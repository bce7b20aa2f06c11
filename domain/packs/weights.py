"""What a pack is tuned by: first the signals with their weights, then the thresholds.

A candidate's score is the sum of signal times weight. `signals/__init__.py` says how to add one.

The weights that can be learned from past fixes are fitted, so that a point of score makes a part
about e times as likely to be changed, and are kept with the other models. The rest are set here,
by judgment.
"""

from typing import NamedTuple

RULE = 5
"""Recorded with each selection. Raise it whenever the same inputs could give another block."""

FITTED = None


class Signal(NamedTuple):
    name: str
    weight: float | None
    reason: str = ""
    """What to say when this is the largest share. A prior has no reason."""


class FileSignal(Signal):
    """Every part of a file has the same value."""


class Group(list[Signal]):
    """The signals that are one kind of evidence. One that is only ever a penalty needs no group."""

    def part(self, name: str, weight: float | None, reason: str = "") -> Signal:
        """Declare a signal that has a value for each part: a symbol or a passage."""
        self.append(Signal(name, weight, reason))
        return self[-1]

    def file(self, name: str, weight: float | None, reason: str = "") -> Signal:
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
"""The console gives each group a colour."""

# The task's words.
FILE_TITLE = WORDS.file("file_title", FITTED, "its file matches the title")
FILE_TEXT = WORDS.file("file_text", FITTED, "its file matches the task")
FILE_RARE = WORDS.file("file_rare", FITTED, "its file shares rare words with the task")
PATH_WORDS = WORDS.file("path_words", FITTED, "its path matches the task")
FILE_RARE_TITLE = WORDS.file("file_rare_title", FITTED, "its file shares rare words with the title")
FILE_NAMES = WORDS.file("file_names", FITTED, "its file defines a name that matches the title")
FILE_NAME_IN_TITLE = WORDS.file("file_name_in_title", FITTED, "its file's name is in the title")
FOLDER_IN_TITLE = WORDS.file("folder_in_title", FITTED, "its folder's name is in the title")
TITLE = WORDS.part("title", FITTED, "matches the title")
TEXT = WORDS.part("text", FITTED, "matches the task")
RARE = WORDS.part("rare", FITTED, "shares rare words with the task")
NAME_TITLE = WORDS.part("name_title", FITTED, "its name matches the title")
NAME_WORDS = WORDS.part("name_words", FITTED, "its name matches the task")
ABOUT_SEEDS = WORDS.part("about_seeds", 2.0, "speaks of the best matches in the code")

# What the task or the caller mentions exactly.
FILE_NAMED = MENTIONS.file("file_named", FITTED, "its file defines something named in the task")
FILE_TYPE_NAMED = MENTIONS.file("file_type_named", FITTED, "its file defines a type in the title")
FILE_IN_TRACE = MENTIONS.file("file_in_trace", FITTED, "its file is in the stack trace")
FILE_QUOTED = MENTIONS.file("file_quoted", FITTED, "its file holds a message quoted in the task")
LONG_QUOTE = MENTIONS.file("long_quote", 2.0, "its file holds a message quoted in the task")
"""A few words in a row may be chance, which is what the fitted weights see most of."""
MODULE_NAMED = MENTIONS.file("module_named", FITTED, "its module is named in the task")
QUALIFIED = MENTIONS.part("qualified", FITTED, "named in the task")
NAMED = MENTIONS.part("named", FITTED, "named in the task")
NAMED_IN_TITLE = MENTIONS.part("named_in_title", FITTED, "named in the title")
OWNER_NAMED = MENTIONS.part("owner_named", FITTED, "belongs to something named in the task")
IN_TRACE = MENTIONS.part("in_trace", FITTED, "in the stack trace")
QUOTED = MENTIONS.part("quoted", FITTED, "holds a message quoted in the task")
ROUTED = MENTIONS.part("routed", 2.5, "handles an endpoint named in the task")
PATH_MENTIONED = MENTIONS.file("path_mentioned", 0.15, "its file is named in the task")
PATH_IN_TITLE = MENTIONS.file("path_in_title", 1.5, "its file is named in the task")
PATH_GIVEN = MENTIONS.file("path_given", 6.0, "its path was given by the caller")
FILE_GIVEN = MENTIONS.file("file_given", 6.0, "its path was given by the caller")
"""Shared among a folder's files. For one file, it outweighs being a test or prose."""
TESTS_WANTED = MENTIONS.file("tests_wanted", 3.0, "the task is about tests")
PROSE_WANTED = MENTIONS.file("prose_wanted", 5.0, "the task is about documentation")

# Similarity by meaning.
FILE_MEANING = SIMILARITY.file("file_meaning", FITTED, "its file is close in meaning to the task")
FILE_TOPIC = SIMILARITY.file("file_topic", FITTED, "its file is close in meaning to the task")
MEANING = SIMILARITY.part("meaning", FITTED, "close in meaning to the task")

# Where it lies in the map.
FILE_USES_NAMED = MAP.file("file_uses_named", FITTED, "its file uses something named in the task")
FILE_CALLED = MAP.file("file_called", FITTED, "its file is used by the best matches")
FILE_NEAR = MAP.file("file_near", FITTED, "its file is linked to the best matches")
USED_BY_BEST = MAP.file("used_by_best", FITTED, "its file is used by the best files")
USES_BEST = MAP.file("uses_best", FITTED, "its file uses the best files")
CALLED = MAP.part("called", FITTED, "used by the best matches")
USES_NAMED = MAP.part("uses_named", FITTED, "uses something named in the task")
USED_BY_NAMED = MAP.part("used_by_named", FITTED, "used by something named in the task")
NEAR = MAP.part("near", 0.1, "linked to the best matches")
TESTS_BEST = MAP.file("tests_best", 3.0, "tests the best file")
TESTS_SEED = MAP.part("tests_seed", 1.5, "tests one of the best matches")

# What has happened to its file.
PRECEDENT = HISTORY.file("precedent", FITTED, "its file changed in commits like this task")
PRECEDENT_TITLE = HISTORY.file(
    "precedent_title", FITTED, "its file changed in commits like the title"
)
TOPIC = HISTORY.file("topic", FITTED, "its file often changes in commits like this task")
CHANGES_WITH_TESTS = HISTORY.file(
    "changes_with_tests", FITTED, "its file changes with matching tests"
)
CHANGES_WITH_BEST = HISTORY.file(
    "changes_with_best", FITTED, "its file changes with the best files"
)
BUSY = HISTORY.file("busy", FITTED, "its file has changed often of late")
CHURN = HISTORY.file("churn", FITTED)
RECENT = HISTORY.file("recent", 0.15, "its file changed recently")
TROUBLE = HISTORY.file("trouble", 0.2, "a change to its file went wrong")
WORKED_ON = HISTORY.file("worked_on", 4.0, "its file is in an earlier pull request for this work")

# What sort of thing it is.
FILE_LENGTH = SHAPE.file("file_length", FITTED)
SELDOM_USED = SHAPE.file("seldom_used", FITTED)
IN_SMALL_FOLDER = SHAPE.file("in_small_folder", FITTED)
IN_SMALL_TREE = SHAPE.file("in_small_tree", FITTED)
LENGTH = SHAPE.part("length", FITTED)
EXTENT = SHAPE.part("extent", FITTED)
IS_TRIVIAL = Signal("is_trivial", -0.4)

# What its file is for.
IN_TESTS = FileSignal("in_tests", -5.5)
IN_PROSE = FileSignal("in_prose", -4.0)
IN_SAMPLES = FileSignal("in_samples", -3.0)
IN_DATA = FileSignal("in_data", -7.0)
IN_OTHER = FileSignal("in_other", -2.0)
IS_GENERATED = FileSignal("is_generated", -2.0)
IS_BUNDLE = FileSignal("is_bundle", -5.0)
"""How much of it is copied from much smaller files."""

# How it ranks among the parts of its own file.
BEHIND = Signal("behind", -2.44)
"""How far it trails the best. A part's own signals say more within a file than between files."""
CROWDING = Signal("crowding", -3.5)

# An excerpt that is of no candidate ranks below the best in its file.
IN_LIKELY_FILE = SHAPE.part("in_likely_file", 1.0, "may change along with the best in its file")
UNLIKELY_LINES = Signal("unlikely_lines", -1.0)

# An edge ranks just below the lower of its two ends.
ENDS = MAP.part("ends", 1.0, "links two of the best matches")
IS_EDGE = Signal("is_edge", -0.5)

# A component ranks just below the best candidate beside it, and a page well below the best in it.
BESIDE = MAP.part("beside", 1.0, "one edge from one of the best matches")
IS_COMPONENT = Signal("is_landmark", -3.0)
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
DEFINES_NAME = MENTIONS.part("defines_name", 1.0, "defines the name that the task asks about")
USES_NAME = MENTIONS.part("uses_name", 1.0, "uses the name that the task asks about")
SETS_NAME = MENTIONS.part("sets_name", 1.0, "sets the value that the task asks about")
SOUGHT = MENTIONS.part("sought", 1.0, "a test or a page of what the session is working on")
MOST_SOUGHT = 4
MOST_LEADERS = 100
LEAD = 1.0
"""How far the last leader is ahead of the best of the other candidates."""
LEADER_STEP = 0.01
USERS_OF_CHANGED = 3
"""The most callers, and the most tests, that one changed symbol brings."""
MOST_DEFINITIONS = 4
FILES_READ_FOR_NAME = 20
FILES_READ_FOR_VALUE = 100
LINES_OF_USE = 2
"""How many of a part's lines with the name must be shown."""
COMMENT_CHARACTERS = 10_000
COMMENTS_CHARACTERS = 50_000
"""How much is read of each of a card's comments, and of all of them, newest first."""

# The signals that are treated specially.
RELATIVE = frozenset(
    {FILE_TITLE, FILE_TEXT, FILE_RARE, FILE_RARE_TITLE, FILE_NEAR, PATH_WORDS}
    | {PRECEDENT, PRECEDENT_TITLE, TOPIC, CHANGES_WITH_TESTS}
    | {TITLE, TEXT, RARE, NAME_TITLE, NAME_WORDS, ABOUT_SEEDS, NEAR, CALLED, TESTS_SEED}
)
"""The signals that have no scale of their own, and are divided by the best candidate's value."""
BEST_IN_FILE = {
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
IN_CODE_BLOCK = 0.35
"""What a term is worth if only the task's code blocks have it."""
IN_A_PATH = 1.6
"""How much more a term is worth if some file's path has it."""
BRIEF_TERMS = 20
"""A task of this many terms is half brief."""
OPENING_CHARACTERS = 1000
LEAST_GIST_WORDS = 8
OUTSIDE_TITLE = 0.5
"""What the name of a module is worth if it is not in the title."""
FRAMES = 40
FRAME_DECAY = 0.75
FRAME_NAMESAKES = 3
"""A frame whose path fits more files than this points at none."""
COPIED_LINE = 12
"""A line of fewer characters could be in both the task and the code by chance."""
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
HALF_LINKS = 2
HALF_USES = 30
HALF_BUSY = 0.5

# Which of the task's terms are looked up.
TERMS_WEIGHED = 200
TERMS_MATCHED = 48
RARE_FILES = 60
"""A term is rare if no more files than this hold it."""

# The shortlist, which alone is scored in full.
POOL = 500
OTHER_POOL = 40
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
BUSY_DAYS = 60
"""A commit this much older than the newest counts a quarter."""

# The second pass.
FINALISTS = 24
FOLLOWED_CHANCE = 0.05
FEWEST_OPENED = 2
OPENING_LINES = 20
FEW_PARTS = 5
BUNDLE_TIMES = 3
"""Of two files with the same symbol, the one that is this many times as long has the copy."""

# The walk.
SEEDS = 20
SEED_GAP = 3
"""A seed that trails the best by this much counts a quarter."""
HOP_DECAY = 0.5
POSSIBLE_EDGE = 0.5
FRONTIER = 60
"""How many of the nodes reached by the first hop make a second."""

# Noise. A task that mentions nothing exactly is judged by how much it resembles the corpus.
FOREIGN = 0.28
FAMILIAR = 0.55
"""Familiarity rises from 0 to 1 as the resemblance goes from the first to the second."""
COVERAGE_ALONE = 0.8
LACKED_BY_CHANCE = 0.5
"""Makes up for a corpus of two or three files, which lacks most words of any task."""
RELATED = 0.6
"""It is 1 as well if the fitted chance that the task is about the corpus reaches this."""
LEAST_FAMILIARITY = 0.35
WEAK_CANDIDATES = 12
"""The most candidates for a task that is not wholly familiar."""
LEADING_PARTS = 3
LED_CONFIDENCE = 0.8
"""The least confidence of a pack that has leaders."""
TERMS_COVERED = 6
FEW_FILES = 30
SCORE_RANGE = 10.0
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

# Spans. Blank lines do not count.
SHORTEST_SPAN = 2
SPAN_LINES = 7
TAIL_LINES = 4
LONGEST_SPAN = 24
"""A statement is kept whole unless it is longer than this."""

SLIGHT_LINES = 20
"""A variable or a local function this short is shown as part of what contains it."""

# Excerpts.
EXCERPTED_FILES = 14
FILE_SHARPNESS = 0.8
"""How much a point of a file's score counts in the chance that it must change."""
LEAST_CHANCE = 0.035
"""A file that is less likely than this gives no excerpts."""
DOUBTFUL = 0.25
"""Below this confidence, lines are worth less in proportion, and so a pack is shorter."""
BESIDE_LEADERS = 0.1
"""What other lines are worth in a pack that has leaders."""
LEAST_USE_PER_BYTE = 6e-6
"""A span must be expected to hold this share of the lines that matter, for each byte it costs."""
LEAST_SHARE = 0.001
ECHOED = 6
"""The names of this many of the best symbols are looked for in the other files."""
ASSURED_SYMBOLS = 3
ASSURED_FILES = 5
ASSURED_RANGE = 6.0
"""The best symbols, and the best of each of the best files, are shown if within this range."""
MENTIONED_RANGE = 9.0
"""Within this range, the best of each of the best files is at least named."""
FIRST_SHARE = 0.15
"""The best symbol is shown whole if it takes no more of the budget than this."""
FEWEST_SHARING = 4
"""Leaders share the budget equally, as if there were at least this many."""
COMPLETED_SPANS = 12
COMPLETION = 0.4
"""A symbol of few spans is made whole if that adds no more than this share to what is shown."""

# The budget.
BUDGET_BYTES = 12_000
KEPT_CANDIDATES = 200
FEWEST_CANDIDATES = 20
BYTES_PER_CANDIDATE = 300
"""One more candidate is kept for each this many bytes of the budget."""
GOVERNING_SHARE = 0.25
"""The most of the budget that the pages which govern the task may take."""
ASSURED = {"test": 2, "knowledge": 1}
"""Room is kept for this many of the best of each kind, within its share."""
USEFUL_RANGE = 4.5
"""What trails the best by more than this is not admitted merely because there is room."""
POINTERS_SHARE = 0.03
"""Kept from the excerpts, for the signatures of other symbols and for edges."""
WHOLE_BYTES = 500
"""A symbol this short is shown whole if it is shown at all."""
SIGNATURE_BYTES = 130
"""A symbol whose signature is longer is given by its name and lines alone."""
CALLERS_BYTES = 650
"""With its framing, the answer to "Who calls X?" then stays under a kilobyte."""
MORE_SHARE = 0.25
"""When a reader asks for more, a symbol is shown whole if it takes no more of the budget."""
SHARES = {
    "test": 0.07,
    "passage": 0.08,
    "knowledge": 0.3,
    "incident": 0.1,
    "edge": 0.03,
    "doc": 0.03,
    "endpoint": 0.03,
    "data-entity": 0.08,
}
"""The most that each of these kinds may take, unless it outranks every symbol or room is left."""

# What was given earlier.
UNASKED_CONFIDENCE = 0.15
"""Below this, a pack that nobody asked for has no code. In a large repository any word is found."""
REMEMBERED_PORTIONS = 64
WORTH_TRIMMING_BYTES = 200
"""An item reads better whole, so lines that were given before stay if they take less than this."""
