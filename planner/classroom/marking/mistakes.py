"""The kinds of mistake that marking can name."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from planner.search import Point

# Each kind, what it costs in rows of the key, and how a list of the commonest describes it.
KINDS = {
    "rounded up": (1, "The heuristic was rounded up"),
    "wrong h": (1, "A heuristic value is wrong"),
    "wrong g": (1, "A path length is wrong"),
    "wrong f": (1, "A total is not g + h"),
    "blank": (1, "A number is missing"),
    "wrong from": (1, "A row names the wrong point as where it came from"),
    "unknown point": (1, "A row names a point that is not in the problem"),
    "blocked move": (2, "A move goes through an obstacle, or along no edge"),
    "missed successor": (2, "A successor was missed"),
    "shorter path not recorded": (2, "A shorter path was not recorded"),
    "needless row": (1, "A path was written down that the rules leave out"),
    "delta not passed on": (2, "A saving was not passed on"),
    "not the smallest": (2, "The entry taken did not have the smallest total"),
    "not on open": (2, "A point was expanded that was not on Open"),
    "stopped early": (2, "The search stopped when the goal was first seen"),
    "went on": (1, "The search went on after the goal was taken"),
    "unfinished": (2, "The table stops before the search ends"),
}


class Line(NamedTuple):
    """A student's row with its names resolved. None stands for whatever number is right."""

    row: int  # 0 if marking supplied it
    point: Point
    parent: Point | None
    g: Decimal | None = None
    h: Decimal | None = None
    f: Decimal | None = None
    crossed_out: bool = False
    taken: bool = False


Repair = Callable[[list[Line]], list[Line]]


class Mistake(NamedTuple):
    kind: str
    row: int  # of the student's table, counting from 1 under the header
    point: str
    message: str


class Found(NamedTuple):
    """A mistake, with ways in which the table may have gone on as if it had not been made."""

    mistake: Mistake
    repairs: tuple[Repair, ...] = ()


def found(kind: str, line: Line, message: str, *repairs: Repair) -> Found:
    return Found(Mistake(kind, line.row, str(line.point), message), repairs)


def changing(line: Line, **cells: Any) -> Repair:
    return lambda lines: [other._replace(**cells) if other is line else other for other in lines]


def dropping(line: Line) -> Repair:
    return lambda lines: [other for other in lines if other is not line]


def adding(line: Line, place: int) -> Repair:
    return lambda lines: [*lines[:place], line, *lines[place:]]
