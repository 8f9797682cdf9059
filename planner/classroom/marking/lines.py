"""A student's rows once they are understood, and the terms on which they are judged."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from planner.problems import Lesson
from planner.problems.numbers import ZERO, half_up, plain
from planner.search import REVISIT, Method, Point
from planner.search.policies import Revisit

ONE = Decimal(1)


class Unclear(Exception):
    """The table cannot be understood well enough to give it a score."""


@dataclass(frozen=True, eq=False)
class Line:
    """None stands for whatever number is right."""

    row: int  # of the student's table; 0 if marking supplied it
    point: Point
    parent: Point | None
    count: Decimal | None = None  # what adds up along a path: g, or else the depth
    h: Decimal | None = None
    f: Decimal | None = None
    depth: Decimal | None = None  # where the table has g as well
    crossed_out: bool = False
    turns: tuple[int, ...] = ()  # its numbers under Taken
    ticked: bool = False  # marked as taken, with no number
    only_total: bool = False  # the student gave f, and g follows from that


@dataclass(frozen=True)
class Terms:
    lesson: Lesson
    method: Method
    tolerance: Decimal = ZERO
    scale: Decimal = ONE  # the student's units in one of the sheet's

    @cached_property
    def rule(self) -> Revisit:
        return REVISIT[self.method.revisit]

    @cached_property
    def counts_steps(self) -> bool:
        return "depth" in self.lesson.columns and "g" not in self.lesson.columns

    @cached_property
    def slack(self) -> Decimal:
        """The error allowed in a line's count."""
        return ZERO if self.counts_steps else self.tolerance

    @cached_property
    def _steps(self) -> dict[Point, dict[Point, Decimal]]:
        return {}

    def steps(self, point: Point) -> dict[Point, Decimal]:
        if point not in self._steps:
            self._steps[point] = dict(self.lesson.problem.successors(point))
        return self._steps[point]

    def step(self, parent: Point | None, point: Point) -> Decimal | None:
        """None for a move that does not exist."""
        if parent is None:
            return ZERO
        exercise = self.lesson.exercise
        if exercise.measured and point == exercise.start:  # in sight, although never a successor
            return self.steps(point).get(parent)
        return self.steps(parent).get(point)

    def increase(self, parent: Point | None, point: Point) -> Decimal | None:
        """What a move adds to the count."""
        step = self.step(parent, point)
        return ONE if self.counts_steps and parent is not None and step is not None else step

    def show(self, number: Decimal | int) -> str:
        """A length as the student writes it."""
        length = half_up(number * self.scale, self.lesson.places + 6)
        return self.lesson.show(length) if self.scale == 1 else plain(length)

    def show_count(self, number: Decimal | int) -> str:
        return plain(Decimal(number)) if self.counts_steps else self.show(number)
