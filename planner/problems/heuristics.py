"""The named heuristics, as exact functions of the distances across and up to the goal."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from planner.problems.numbers import EXACT, ZERO

_ROOT_TWO = Decimal(2).sqrt(EXACT)


class Heuristic(NamedTuple):
    wording: str
    measure: Callable[[Decimal, Decimal], Decimal]


HEURISTICS = {
    "euclidean": Heuristic("the straight line", lambda dx, dy: (dx * dx + dy * dy).sqrt()),
    "manhattan": Heuristic("the Manhattan distance (dx + dy)", lambda dx, dy: dx + dy),
    "chebyshev": Heuristic("the Chebyshev distance (the larger of dx and dy)", max),
    "octile": Heuristic(
        "the octile distance (the larger of dx and dy, plus √2 − 1 times the smaller)",
        lambda dx, dy: max(dx, dy) + (_ROOT_TWO - 1) * min(dx, dy),
    ),
    "zero": Heuristic("zero", lambda dx, dy: ZERO),
}
