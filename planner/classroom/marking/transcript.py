"""Turning the names in a student's table into the problem's points."""

from collections.abc import Iterable
from decimal import Decimal

from planner.classroom.marking.mistakes import Line, Mistake
from planner.errors import quote
from planner.formats.tables.answers import Written
from planner.problems import Lesson
from planner.search import Point

_DITTO = ("", '"', "″", "''", "〃", "-", "–", "—")
_NICKNAMES = {"s": "Start", "goal": "Finish", "end": "Finish"}
_NEAR = Decimal("0.11")


def transcribe(lesson: Lesson, rows: list[Written]) -> tuple[list[Line], list[Mistake]]:
    """The rows, beginning with the start. A name that is unknown is told from its numbers."""
    exercise, mistakes, unknown = lesson.exercise, [], set()

    def find(name: str) -> Point | None:
        point, other = exercise.find(name), _NICKNAMES.get(name.casefold(), name.rstrip("."))
        return exercise.find(other) if point is None else point

    # Notes under the table, such as the path and its length, are not rows.
    while (
        rows
        and find(rows[-1].point) is None
        and (find(rows[-1].parent) is None or rows[-1].g is None)
    ):
        rows = rows[:-1]
    lines = [Line(0, exercise.start, None)]
    for row, name, source, g, h, f, crossed, taken in rows:
        line = Line(row, find(name), find(source), g, h, f, crossed, taken)
        if (
            line.point == exercise.start
            and len(lines) == 1
            and not lines[0].row
            and line.parent in (None, line.point)
        ):
            lines[0] = line._replace(parent=None)
            continue
        for text, point in (
            (name, line.point),
            (source, source if source in _DITTO else line.parent),
        ):
            if point is None and text not in unknown:
                unknown.add(text)
                mistakes.append(
                    Mistake(
                        "unknown point",
                        row,
                        name[:50],
                        f"There is no point {quote(text)} in this problem.",
                    )
                )
        above = exercise.start if lines[-1].parent is None else lines[-1].parent
        if line.parent is None:
            earlier = [] if source in _DITTO else lines
            options = (line._replace(parent=other.point) for other in earlier)
            line = _fitting(lesson, lines, options) or line._replace(parent=above)
        if line.point is None:
            options = (
                line._replace(point=point) for point, _ in lesson.problem.successors(line.parent)
            )
            line = _fitting(lesson, lines, options) or line
        if line.point is not None:
            lines.append(line)
            if blank := [column for column, value in zip("ghf", (g, h, f)) if value is None]:
                mistakes.append(
                    Mistake(
                        "blank",
                        row,
                        str(line.point),
                        f"The row for {line.point} has no number for {', '.join(blank)}.",
                    )
                )
    return lines, mistakes


def misfit(lesson: Lesson, lines: list[Line], line: Line) -> Decimal:
    """How far a row's g is from its step plus any g that the table gives its parent."""
    step = dict(lesson.problem.successors(line.parent)).get(line.point)
    bases = [other.g for other in lines if other.point == line.parent and other.g is not None]
    if step is None or line.g is None or not bases:
        return Decimal("inf")
    return min(abs(line.g - base - step) for base in bases)


def _fitting(lesson: Lesson, lines: list[Line], options: Iterable[Line]) -> Line | None:
    def error(line: Line) -> Decimal:
        gap = misfit(lesson, lines, line)
        return (
            gap
            if gap > _NEAR or line.h is None
            else max(gap, abs(line.h - lesson.problem.heuristic(line.point)))
        )

    best = min(options, key=error, default=None)
    return best if best and error(best) <= _NEAR else None


def with_parents_checked(
    lesson: Lesson, lines: list[Line], tolerance: Decimal
) -> tuple[list[Line], list[Mistake]]:
    """Mend a `from` that is plainly a slip: the row's g belongs to the batch around it."""
    checked, mistakes = list(lines), []
    for i in range(2, len(lines) - 1):
        line, mended = lines[i], lines[i]._replace(parent=lines[i + 1].parent)
        if checked[i - 1].parent == mended.parent and misfit(
            lesson, lines, mended
        ) <= tolerance < misfit(lesson, lines, line):
            checked[i] = mended
            mistakes.append(
                Mistake(
                    "wrong from",
                    line.row,
                    str(line.point),
                    f"This path to {line.point} comes from {mended.parent}, not {line.parent}.",
                )
            )
    return checked, mistakes
