"""Every number that decides a pack. A candidate's score is the sum of signal times weight."""

from typing import NamedTuple

RULE = 1
"""Recorded with each selection. Raise it whenever the same inputs could give another block."""


class Signal(NamedTuple):
    name: str
    weight: float
    reason: str = ""
    """What to say when this is the largest share. Mere priors give no reason."""


# What the task says about a file. Every part of the file shares in these.
FILE_TITLE = Signal("file_title", 2.2, "its file matches the title")
FILE_TEXT = Signal("file_text", 1.2, "its file matches the task")
FILE_NAMES = Signal("file_names", 1.0, "its file defines matching names")
PATH_WORDS = Signal("path_words", 1.5, "its path matches the task")
PATH_MENTIONED = Signal("path_mentioned", 2.0, "its file is named in the task")
PATH_GIVEN = Signal("path_given", 6.0, "its path was given by the caller")
WORKED_ON = Signal("worked_on", 4.0, "its file is in an earlier pull request for this work")

# What the task says about the part itself.
TITLE = Signal("title", 2.0, "matches the title")
TEXT = Signal("text", 2.0, "matches the task")
NAME_WORDS = Signal("name_words", 1.0, "its name matches the task")
NAMED = Signal("named", 1.2, "named in the task")
NAMED_IN_TITLE = Signal("named_in_title", 1.5, "named in the title")
OWNER_NAMED = Signal("owner_named", 0.8, "belongs to something named in the task")
IN_TRACE = Signal("in_trace", 2.0, "in the stack trace")
QUOTED = Signal("quoted", 2.0, "holds a message quoted in the task")
ROUTED = Signal("routed", 5.0, "handles an endpoint named in the task")
MEANING = Signal("meaning", 2.0, "close in meaning to the task")
ABOUT_SEEDS = Signal("about_seeds", 2.0, "speaks of the best matches in the code")

# Where it lies in the map.
NEAR = Signal("near", 1.2, "linked to the best matches")
FILE_NEAR = Signal("file_near", 0.6, "its file is linked to the best matches")
TESTS_SEED = Signal("tests_seed", 2.5, "tests one of the best matches")

# What has happened to its file.
PRECEDENT = Signal("precedent", 1.8, "its file changed in commits like this task")
RECENT = Signal("recent", 0.3, "its file changed recently")
TROUBLE = Signal("trouble", 0.2, "a change to its file went wrong")

# What sort of thing it is.
LENGTH = Signal("length", 1.0)
IS_CLASS = Signal("is_class", -0.6)
IS_DECLARATION = Signal("is_declaration", -0.5)
IS_PASSAGE = Signal("is_passage", -0.8)
IN_TESTS = Signal("in_tests", -5.0)
IN_PROSE = Signal("in_prose", -3.0)
IN_SAMPLES = Signal("in_samples", -3.5)
IN_DATA = Signal("in_data", -7.0)
IN_OTHER = Signal("in_other", -1.5)

# So that one file cannot fill the pack.
CROWDING = Signal("crowding", -4.5)
CROWD = 4
"""How many better candidates from its own file cost a candidate half of that."""

EXACT = (PATH_GIVEN, WORKED_ON, PATH_MENTIONED, NAMED, NAMED_IN_TITLE, IN_TRACE, QUOTED, ROUTED)
"""The signals that point at a thing, where the others only resemble it."""

RECENT_DAYS = 30
TROUBLE_DAYS = 180
PRECEDENT_COMMITS = 30

LEAST_COVERAGE = 0.3
"""A task that mentions nothing exactly matches nothing unless one file holds this much of it."""
OUTSIDE_SOURCE = 1.3
"""A match is measured against the best in source code. Other text can beat that by this factor."""

SEEDS = 12
HOP_DECAY = 0.5
POSSIBLE_EDGE = 0.5
FRONTIER = 60
"""How many of the nodes reached by the first hop make a second."""

POOL = 1500
"""How many nodes are scored in full."""
SCORE_RANGE = 4.0
LEAST_SHARE_OF_BEST = 0.45
"""What falls short of the best by more than both of these, crowding aside, is noise."""
CLOSELY_LINKED = 0.2
"""What the walk brought this much weight to is never noise."""

# An edge ranks just below the lower of its two ends.
ENDS = Signal("ends", 1.0, "links two of the best matches")
IS_EDGE = Signal("is_edge", -0.5)
EDGE_ENDS = 20
"""Edges are offered between this many of the best candidates."""

MOST_ROUTES = 50
BARE_PATH = 0.5
"""What the mention of a route is worth without its method."""

# A landmark ranks just below the best candidate beside it, and a page well below the best in it.
BESIDE = Signal("beside", 1.0, "one edge from one of the best matches")
IS_LANDMARK = Signal("is_landmark", -0.5)
LANDMARK_NEIGHBOURS = 8
MOST_LANDMARKS = 10
DESCRIBES = Signal("describes", 1.0, "describes where one of the best matches is")
IS_DOC = Signal("is_doc", -3.0)
MOST_PAGES = 8
MOST_SECTIONS = 30
PAGE_ENTRIES = 5

# An open incident on a seed's component ranks by the best score, and by its own severity.
ON_SEED = Signal("on_seed", 0.6, "an open incident on the component of a best match")
SEVERITY = Signal("severity", 4.0)
MOST_INCIDENTS = 10

BUDGET_BYTES = 12_000
KEPT_CANDIDATES = 200
SOURCE_SHARE = 0.7
"""Of the budget, what goes to whole symbols before the rest are shown by their signatures."""
LARGEST_SHARE = 0.4
"""The most that the best item may take. Each later item may take less."""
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
