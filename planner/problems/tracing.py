"""`trace`: the classroom search, run on the numbers that a student writes down."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal, localcontext
from functools import cached_property
from typing import Any

from planner.errors import InputError, quote
from planner.problems.exercise import Exercise
from planner.problems.functions import Functions
from planner.problems.graph import Graph
from planner.problems.lettered_scene import LetteredScene
from planner.problems.numbers import EXACT, places
from planner.problems.rules import Rules
from planner.scene import Scene
from planner.search import Cost, Problem, Trace, record

# Lengths this close are equal: points that merely touch can differ by as much.
SAME_LENGTH = Decimal("1e-11")


@dataclass(frozen=True)
class Lesson(Trace):
    """A trace, with the exercise and the rules that it belongs to."""

    exercise: Exercise
    rules: Rules  # with the decimals that were used
    asked_decimals: int

    @property
    def heuristic(self) -> str | Mapping[Any, Any]:
        return self.exercise.heuristic if self.rules.heuristic is None else self.rules.heuristic

    @cached_property
    def misses_shortest(self) -> bool:
        """Whether a shorter path exists. Not known, so False, for a problem given by functions."""
        if isinstance(self.exercise, Functions) or not self.path:
            return False
        found, best = self.exercise.true_length(self.path), self.exercise.shortest[-1].g
        return found - best > (SAME_LENGTH * best if self.exercise.measured else 0)

    @cached_property
    def places(self) -> int:
        """The decimals to print, the same in every row."""
        needed = max(places(number) for row in self.rows for number in (row.step, row.h))
        return max(needed, self.rules.decimals if self.exercise.measured else 0)

    def show(self, number: Cost) -> str:
        return f"{Decimal(number):.{max(self.places, places(number))}f}"

    def __repr__(self) -> str:
        return f"<Trace: {len(self.rows)} rows, path {self.path}, cost {self.cost}>"


def exercise_of(problem: Any, start: Any = None, finish: Any = None) -> Exercise:
    """Any kind of problem as an exercise, with other ends if they are given."""
    if hasattr(problem, "is_directed"):
        if start is None or finish is None:
            raise InputError("a networkx graph needs start= and finish=")
        return Graph.from_networkx(problem, start, finish)
    if start is not None or finish is not None:
        if not hasattr(problem, "replace"):
            raise InputError("this kind of problem carries its own start and goals")
        problem = problem.replace(start=start, finish=finish)
    if isinstance(problem, Scene):
        return LetteredScene(problem)
    if isinstance(problem, Problem):
        return Functions(problem)
    if not isinstance(problem, Exercise):
        raise InputError(f"{quote(problem)} is not a problem; read a file with planner.load first")
    return problem


def trace(
    problem: Any,
    *,
    start: Any = None,
    finish: Any = None,
    revisit: str | None = None,
    ties: str | None = None,
    heuristic: str | Mapping[Any, Any] | None = None,
    decimals: int | None = None,
) -> Lesson:
    """Run A* as it is done by hand on a Scene, Graph, Grid, Problem or networkx graph.

    A rule left out is the one stored with the problem, or else the default: `propagate`,
    `alphabetical`, the problem's own heuristic and 2 decimals.
    """
    exercise = exercise_of(problem, start, finish)
    rules = Rules.of(
        exercise.rules, revisit=revisit, ties=ties, heuristic=heuristic, decimals=decimals
    )

    def run(decimals: int) -> Lesson:
        with localcontext(EXACT):
            printed = exercise.as_printed(rules.heuristic, decimals)
            events = record(printed, rules.revisit, rules.ties)
        used = replace(rules, decimals=decimals)
        return Lesson(printed, rules.revisit, rules.ties, events, exercise, used, rules.decimals)

    lesson = run(rules.decimals)
    if not (exercise.measured and lesson.misses_shortest):
        return lesson
    # With this many decimals rounding is harmless, so a miss there is the rules' own doing.
    ample = max(rules.decimals + 1, 16 - Decimal(exercise.shortest[-1].g).adjusted())
    if run(ample).misses_shortest:
        return lesson
    finer = map(run, range(rules.decimals + 1, ample + 1))
    return next(lesson for lesson in finer if not lesson.misses_shortest)
