"""Scenes, graphs and grids as search problems; `solve` and `trace` over all of them."""

from planner.problems.exercise import Exercise
from planner.problems.graph import Graph
from planner.problems.grid import Grid
from planner.problems.lettered_scene import LetteredScene
from planner.problems.rules import Rules, TraceOptions
from planner.problems.solving import solve
from planner.problems.tracing import AnyProblem, Lesson, exercise_of, trace

__all__ = [
    "AnyProblem",
    "Exercise",
    "Graph",
    "Grid",
    "Lesson",
    "LetteredScene",
    "Rules",
    "TraceOptions",
    "exercise_of",
    "solve",
    "trace",
]
