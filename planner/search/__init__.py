"""One readable search loop, its policies, and the trace that it records. Knows no geometry."""

from planner.search.best_first import Search
from planner.search.events import Event, Row
from planner.search.policies import GOAL_TESTS, REVISIT, STRATEGIES, TIES, Method, Strategy
from planner.search.problem import Cost, Point, Problem, alphabetical
from planner.search.table import Entry
from planner.search.trace import Step, Trace, record, shortest

__all__ = [
    "GOAL_TESTS",
    "REVISIT",
    "STRATEGIES",
    "TIES",
    "Cost",
    "Entry",
    "Event",
    "Method",
    "Point",
    "Problem",
    "Row",
    "Search",
    "Step",
    "Strategy",
    "Trace",
    "alphabetical",
    "record",
    "shortest",
]
