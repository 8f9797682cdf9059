"""The named heuristics, as exact functions of the distances across and up to the goal."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from planner.problems.numbers import EXACT, ZERO

_ROOT_TWO = Decimal(2).sqrt(EXACT)


# A name from HEURISTICS, a table by point, or a function of a point (and perhaps of a goal).
Heuristic = str | Mapping[Any, Any] | Callable[..., Any]


class Metric(NamedTuple):
    wording: str
    measure: Callable[[Decimal, Decimal], Decimal]


HEURISTICS = {
    "euclidean": Metric("the straight line", lambda dx, dy: (dx * dx + dy * dy).sqrt()),
    "manhattan": Metric("the Manhattan distance (dx + dy)", lambda dx, dy: dx + dy),
    "chebyshev": Metric("the Chebyshev distance (the larger of dx and dy)", max),
    "octile": Metric(
        "the octile distance (the larger of dx and dy, plus √2 − 1 times the smaller)",
        lambda dx, dy: max(dx, dy) + (_ROOT_TWO - 1) * min(dx, dy),
    ),
    "zero": Metric("zero", lambda dx, dy: ZERO),
}
