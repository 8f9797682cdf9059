"""One readable A*, its classroom rules, and the trace that it records. Knows no geometry."""

from planner.search.best_first import Search
from planner.search.events import Event, Row
from planner.search.problem import Cost, Point, Problem, alphabetical
from planner.search.rules import REVISIT, TIES
from planner.search.table import Entry
from planner.search.trace import Step, Trace, record, shortest

__all__ = [
    "REVISIT",
    "TIES",
    "Cost",
    "Entry",
    "Event",
    "Point",
    "Problem",
    "Row",
    "Search",
    "Step",
    "Trace",
    "alphabetical",
    "record",
    "shortest",
]
