"""What A* needs to know about a problem."""

import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

Point = Hashable
Cost = Any  # Decimal where a table is printed, float where only the answer matters


def alphabetical(point: Point) -> Any:
    """A sort key for names, with the numbers inside them taken by value: G2 before G10."""
    parts = re.split(r"([0-9]{1,100})", str(point).casefold())
    return [int(part) if i % 2 else part for i, part in enumerate(parts)], str(point)


def no_heuristic(point: Point) -> Cost:
    return 0


@dataclass(frozen=True)
class Problem:
    """A search problem given by functions. Its points are any values that can be hashed.

    Args:
        start: The first point.
        is_goal: Tells whether a point is a goal.
        successors: Gives (point, cost of the step) for each step from a point.
        heuristic: Gives h for a point; 0 by default.
        order: Gives a point's sort key, for alphabetical ties.
    """

    start: Point
    is_goal: Callable[[Any], bool]
    successors: Callable[[Any], Iterable[tuple[Any, Cost]]]
    heuristic: Callable[[Any], Cost] = no_heuristic
    order: Callable[[Any], Any] = alphabetical
