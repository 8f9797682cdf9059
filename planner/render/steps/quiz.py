"""What "Try it" asks at each step, with the answers and hints. All is read off the Trace."""

from collections.abc import Iterator, Sequence
from typing import Any

from planner.problems import Lesson
from planner.render import wording
from planner.render.diagrams.diagram import Diagram
from planner.render.instructions import tie_rule
from planner.search import REVISIT, Event, Point, Row, Step
from planner.text import counted

Json = dict[str, Any]


class Quiz:
    """The page knows a point by its place in `exercise.points`."""

    def __init__(self, lesson: Lesson, diagram: Diagram) -> None:
        self._lesson, self._diagram, self._rule = lesson, diagram, REVISIT[lesson.revisit]
        self._number = {point: i for i, point in enumerate(lesson.exercise.points)}

    def throughout(self) -> Json:
        lesson = self._lesson
        endings = {"reached": "It is a goal: stop"} if lesson.method.goal_test == "taken" else {}
        endings |= {"dead end": "It is a dead end"} if self._rule.visited_list else {}
        return {
            "columns": lesson.number_columns,
            "endings": endings,
            "isMeasured": lesson.exercise.measured,
            "leavesOut": self._rule.one_row_each or self._rule.visited_list,
            "hints": {
                "take": f"Take the entry with {wording.first_on_open(lesson)}.",
                "tie": f"In a tie, take {tie_rule(lesson)}.",
                "successor": lesson.exercise.successor_of,
                "noStep": lesson.exercise.why_no_step,
            },
        }

    def on(self, step: Step, before: Step) -> Json:
        kind, taken, _ = step.events[0]
        successors = self._lesson.problem.successors(taken.point) if kind == "taken" else ()
        return {
            "entries": [self._entry(row, before.open) for row in sorted(before.open)],
            "taken": self._entry(taken, before.open),
            "outcome": kind,
            "why": self._why(step.events[0]),
            "offered": [self._number[point] for point in self._diagram.around(taken.point)],
            "successors": [self._number[point] for point, _ in successors],
            "rows": list(self._new_rows(taken, step.events[1:])),
            "savings": list(self._savings(step.events)),
        }

    def _entry(self, row: Row, rivals: Sequence[Row]) -> Json:
        has_twin = any(x.point == row.point and x.number != row.number for x in rivals)
        origin = f" from {row.parent}" * has_twin
        return {
            "point": self._number[row.point],
            "name": f"{row.point}{origin}",
            "score": self._lesson.show_score(row),
        }

    def _why(self, first: Event) -> str:
        kind, row, earlier = first
        if kind == "reached":
            return f"{row.point} is a goal, and it has now been taken."
        if earlier:
            return f"{self._beaten_by(earlier)} So this entry is not expanded."
        if self._rule.visited_list:
            closed = " by a path as short" * self._rule.compares_lengths
            return f"{row.point} is no goal, and was not taken before{closed}. Expand it."
        return f"{row.point} is no goal. Expand it."

    def _beaten_by(self, old: Row) -> str:
        length = f", with g = {self._lesson.show(old.g)}" * self._rule.compares_lengths
        where = "is on Closed" if self._rule.visited_list else "has a row"
        return f"{old.point} {where} already{length}."

    def _new_rows(self, parent: Row, events: Sequence[Event]) -> Iterator[Json]:
        """Each successor that was looked at: the numbers of its row, and why it gets one or not."""
        show = self._lesson.show
        replaced = {e.row.point: e.row for e in events if e.kind == "crossed out"}
        for kind, row, other in events:
            if kind == "added":
                old = replaced.get(row.point)
                why = f"the new path is shorter than {show(old.g)}" if old else "no rule bars it"
                yield self._line(parent, row, old, True, f"{row.point} gets a row: {why}.")
            elif kind == "kept" and other:
                beats = self._rule.compares_lengths and other.g < row.g
                why = self._beaten_by(row) + " A point on Closed stays closed." * beats
                yield self._line(parent, other, row, False, why)

    def _line(self, parent: Row, row: Row, old: Row | None, is_written: bool, why: str) -> Json:
        given = [*self._measurements(parent, row)]
        if old and self._rule.one_row_each:
            given.append(f"had g = {self._lesson.show(old.g)}")
        return {
            "point": self._number[row.point],
            "given": ", ".join(given),
            "written": is_written,
            "why": why,
            "cells": [
                self._cell(x, parent, row) for x in self._lesson.number_columns if is_written
            ],
        }

    def _measurements(self, parent: Row, row: Row) -> Iterator[str]:
        """What a ruler would tell, or what the figure prints but may have out of view."""
        lesson, exercise = self._lesson, self._lesson.exercise
        if exercise.shows_estimates:
            known = {"g": f"step {lesson.show(row.step)}", "h": f"h is {lesson.show(row.h)}"}
            yield from (said for column, said in known.items() if column in lesson.columns)
        if exercise.measured and "g" in lesson.columns:
            yield f"step {lesson.show_unrounded(dict(exercise.steps(parent.point))[row.point])}"
        if exercise.measured and "h" in lesson.columns:
            yield self._estimate(row.point)

    def _estimate(self, point: Point) -> str:
        lesson, heuristic = self._lesson, self._lesson.heuristic
        if heuristic == "zero" or not isinstance(heuristic, str):
            return f"h is {lesson.show(lesson.problem.heuristic(point))}"
        distance = lesson.exercise.estimate(point, heuristic)
        return f"to finish {lesson.show_unrounded(distance)}"

    def _cell(self, column: str, parent: Row, row: Row) -> Json:
        lesson, show = self._lesson, self._lesson.show
        measured, decimals = lesson.exercise.measured, counted(lesson.rules.decimals, "decimal")
        rounded = f", rounded half up to {decimals}" * measured
        hints = {
            "g": f"g is the g of {parent.point}, {show(parent.g)}, plus the step{rounded}.",
            "h": f"h is the estimate from {row.point} to the goal"
            + (f", rounded down to {decimals}." if measured else "; see Rules."),
            "f": f"f = {wording.sum_for_f(lesson, 'g', 'h')}.",
            "depth": f"The depth is one more than that of {parent.point}.",
        }
        answer = str(row.depth) if column == "depth" else show(getattr(row, column))
        return {"column": column, "answer": answer, "hint": hints[column]}

    def _savings(self, events: Sequence[Event]) -> Iterator[Json]:
        """Each row to which a saving is passed on."""
        show = self._lesson.show
        for kind, row, old in events:
            if kind == "lowered" and old:
                saving = f"{row.parent} is now reached by a path {show(old.g - row.g)} shorter."
                yield {
                    "point": self._number[row.point],
                    "given": f"from {row.parent}, had g = {show(old.g)}",
                    "written": True,
                    "cells": [{"column": "g", "answer": show(row.g), "hint": saving}],
                }
