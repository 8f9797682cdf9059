"""The picture of an exercise, bare or with a search drawn on it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from planner.problems import Lesson
from planner.render.page.graphics import Graphic, Polyline
from planner.search import Point, Row, Step


class View(NamedTuple):
    """What to show of a search."""

    step: Step
    current: Row | None  # the row being expanded, whose new edges stand out
    path: tuple[Point, ...]

    @classmethod
    def at(cls, lesson: Lesson, step: Step) -> "View":
        if step.events[0].kind == "reached":
            return cls(step, None, tuple(lesson.path))
        return cls(step, step.taken, ())

    def edges(self) -> Iterator[tuple[Point, Point, bool]]:
        """The edges that the table holds, and whether each was written just now."""
        fresh = {e.row.number for e in self.step.events if self.current and e.kind == "added"}
        for row in self.step.rows:
            if row.parent is not None:
                yield row.parent, row.point, row.number in fresh


class Diagram(ABC):
    width: float
    height: float

    @abstractmethod
    def draw(self, view: View | None) -> list[Graphic]:
        """The graphics of the picture; with no view, as it appears on the blank sheet."""

    @abstractmethod
    def route(self, a: Point, b: Point) -> Polyline:
        """Where the edge from a to b is drawn."""
