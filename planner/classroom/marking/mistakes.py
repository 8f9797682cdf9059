"""The kinds of mistake that marking can name, and what each costs."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from planner.classroom.marking.lines import Line


class Kind(NamedTuple):
    part: str
    cost: float  # as a share of that part, so that it is the same on every variant
    description: str
    most: int = 99  # how often it is charged; a habit is named each time, and not charged each time


KINDS = {
    "rounded up": Kind("arithmetic", 0.15, "The heuristic was rounded up", 1),
    "wrong h": Kind("arithmetic", 0.15, "A heuristic value is wrong"),
    "wrong g": Kind("arithmetic", 0.15, "A path length is wrong"),
    "wrong f": Kind("arithmetic", 0.15, "A total is wrong"),
    "wrong depth": Kind("arithmetic", 0.15, "A depth is wrong"),
    "blank": Kind("arithmetic", 0.1, "A number is missing"),
    "wrong unit": Kind("arithmetic", 0.1, "Lengths are not in the sheet's unit", 1),
    "wrong from": Kind("arithmetic", 0.15, "A row names the wrong point as where it came from"),
    "unknown point": Kind("arithmetic", 0.1, "A row names a point that is not in the problem"),
    "delta not passed on": Kind("arithmetic", 0.3, "A saving was not passed on"),
    "needless row": Kind("order", 0.08, "A path was written down that the rules leave out", 3),
    "missed successor": Kind("order", 0.15, "A successor was missed"),
    "path not repeated": Kind("order", 0.15, "A further path to a point on Open has no row", 1),
    "shorter path not recorded": Kind("order", 0.2, "A shorter path was not recorded"),
    "blocked move": Kind("order", 0.2, "A move goes through an obstacle, or along no edge"),
    "not the smallest": Kind("order", 0.25, "The entry taken was not the first on Open"),
    "not on open": Kind("order", 0.25, "A point was expanded that was not on Open"),
    "wrong taken": Kind("order", 0.25, "A number under Taken does not fit the table"),
    "went on": Kind("order", 0.2, "The search went on after it had reached the goal", 1),
    "stopped early": Kind("order", 0.4, "The search stopped before the goal's turn", 1),
    "unfinished": Kind("order", 0.4, "The table stops before the search ends", 1),
    "numbered down the page": Kind("order", 1, "Taken counts the rows, not the order of taking", 1),
    "ordered by g": Kind("order", 1, "Open was ordered by g alone", 1),
    "ordered by h": Kind("order", 1, "Open was ordered by h alone", 1),
    "wrong answer": Kind("answer", 0.5, "The path or cost given is not that of the table"),
}


class Mistake(NamedTuple):
    """Something that a student did wrong, and where."""

    kind: str
    row: int  # of the student's table, counting from 1 under the header; 0 for the whole table
    point: str
    message: str


class Repair(NamedTuple):
    """A way in which the student may have gone on as if a slip of the pen had not been made."""

    line: Line
    cells: dict[str, Any] | None  # None drops the line, and one that is not there is added
    slip: Mistake | None = None  # what the slip was, if that is not what it first looked like


class Found(NamedTuple):
    mistake: Mistake
    repairs: tuple[Repair, ...] = ()


def found(kind: str, line: Line, message: str, *repairs: Repair) -> Found:
    return Found(Mistake(kind, line.row, str(line.point), message), repairs)


def losses(mistakes: Iterable[Mistake]) -> Counter[str]:
    """The share of each part that some mistakes cost, which may be more than all of it."""
    lost: Any = Counter()
    for name, count in Counter(mistake.kind for mistake in mistakes).items():
        lost[KINDS[name].part] += KINDS[name].cost * min(count, KINDS[name].most)
    return lost
