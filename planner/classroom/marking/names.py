"""The points that a student's words stand for."""

import re

from planner.formats.tables.notation import unstruck
from planner.problems import Exercise
from planner.search import Point

_BETWEEN = re.compile(r"→|-+>|=>|[-–—>,;:=()\[\]*.+/\s]+")
_STARTS, _GOALS = ("s", "start"), ("goal", "end", "finish")
_FILLERS = ("", "from", "via", "to")
_MOST_WORDS = 6  # in one name


class Names:
    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise

    def find(self, name: str) -> Point | None:
        exercise, word = self.exercise, name.casefold()
        if (point := exercise.find(name)) is not None:
            return point
        if word in _GOALS and len(exercise.goals) == 1:
            return exercise.goals[0]
        return exercise.start if word in _STARTS else exercise.find(name.removesuffix(".0"))

    def split(self, text: str, strict: bool = False) -> tuple[list[Point], str]:
        """The points that a text names in turn, and the text after the last of them.

        Other words are passed over, or if `strict` end the list.
        """
        text = unstruck(text[:2000])[0]
        if (whole := self.find(text)) is not None:
            return [whole], ""
        gaps = [(0, 0), *(gap.span() for gap in _BETWEEN.finditer(text)), (len(text), len(text))]
        points, after, i = [], 0, 0
        while i < len(gaps) - 1:
            for k in range(min(i + _MOST_WORDS, len(gaps) - 1), i, -1):
                if (point := self.find(text[gaps[i][1] : gaps[k][0]])) is not None:
                    points.append(point)
                    i, after = k - 1, gaps[k][0]
                    break
            else:
                if strict and text[gaps[i][1] : gaps[i + 1][0]].casefold() not in _FILLERS:
                    break
            i += 1
        return points, text[after:]

    def trail(self, cell: str) -> list[Point]:
        """The points in a cell that holds only names, such as the path S-A-B; otherwise none."""
        cell = re.sub(r"(?<=\S)\s*\(.*\)$", "", cell) if self.find(cell) is None else cell
        points, rest = self.split(cell, strict=True)
        return [] if re.search(r"\w", rest) else points
