"""A problem as a student meets it: named points, the steps between them, and estimates."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal, localcontext
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, ClassVar

from planner.errors import InputError, quote, suggest
from planner.problems.heuristics import HEURISTICS
from planner.problems.numbers import EXACT, ZERO, amount, half_up, rounded_down
from planner.search import Point, Problem, Row, alphabetical, shortest


class Exercise(ABC):
    kind: ClassVar[str]
    measured: ClassVar[bool] = False  # whether steps are lengths to round, not given costs

    start: Point
    goals: tuple[Point, ...]
    title: str | None = None
    rules: Mapping[str, Any] = {}
    heuristic: str | Mapping[Point, Decimal] = "zero"
    heuristic_weight = Decimal(1)

    @property
    @abstractmethod
    def points(self) -> Sequence[Point]: ...

    @abstractmethod
    def steps(self, point: Any) -> Sequence[tuple[Point, Decimal]]:
        """The successors of a point in order, with their unrounded costs."""

    @abstractmethod
    def position(self, point: Any) -> tuple[Decimal, Decimal] | None: ...

    def order(self, point: Any) -> Any:
        return alphabetical(point)

    def is_goal(self, point: Point) -> bool:
        return point in self.goals

    @cached_property
    def _by_name(self) -> dict[str, Point]:
        return {str(point): point for point in self.points}

    @cached_property
    def _by_spelling(self) -> dict[str, list[Point]]:
        found: dict[str, list[Point]] = {}
        for point in self.points:
            found.setdefault(spelling(point), []).append(point)
        return found

    def find(self, name: object) -> Point | None:
        """The point that a typed name means, if it can mean only one."""
        if str(name) in self._by_name:
            return self._by_name[str(name)]
        matches = self._by_spelling.get(spelling(name), [])
        return matches[0] if len(matches) == 1 else None

    def named(self, name: object, where: str) -> Point:
        point = self.find(name)
        if point is None:
            raise InputError(f"{where}: unknown name {quote(name)}; {suggest(name, self._by_name)}")
        return point

    def named_goals(self, names: Any) -> tuple[Point, ...]:
        """The goals meant by one name or several."""
        several = isinstance(names, (list, tuple, set, frozenset)) and self.find(names) is None
        names = sorted(names, key=alphabetical) if several else [names]
        if not names or names == [None]:
            raise InputError("there is no goal; name at least one")
        return tuple(dict.fromkeys(self.named(name, "the goals") for name in names))

    def table(self, values: Mapping[Any, Any]) -> dict[Point, Decimal]:
        """A heuristic table, checked against the points."""
        table = {
            self.named(name, "the heuristic"): amount(value, f"the heuristic of {name}")
            for name, value in values.items()
        }
        self._complete(table)
        if missing := [str(point) for point in self.points if point not in table]:
            listed = ", ".join(missing[:8]) + (", ..." if len(missing) > 8 else "")
            raise InputError(f"the heuristic has no value for {listed}; give one for every point")
        return table

    def _complete(self, table: dict[Point, Decimal]) -> None:  # noqa: B027
        """Add the values that go without saying."""

    def estimate(self, point: Point, heuristic: str) -> Decimal:
        """A named heuristic's unrounded value: its distance to the nearest goal."""
        if heuristic == "zero":
            return ZERO
        here = self.position(point)
        there = [spot for goal in self.goals if (spot := self.position(goal))]
        if here is None:
            raise InputError(
                f'the {heuristic} heuristic needs "positions"; add them, or give a table'
            )
        with localcontext(EXACT):
            measure = HEURISTICS[heuristic].measure
            nearest = min(measure(abs(x - here[0]), abs(y - here[1])) for x, y in there)
            return self.heuristic_weight * nearest

    def estimates(
        self, heuristic: str | Mapping[Any, Any] | None, decimals: int
    ) -> Callable[[Point], Decimal]:
        """The heuristic as printed: a table as typed, anything else rounded down."""
        chosen = self.heuristic if heuristic is None else heuristic
        if isinstance(chosen, Mapping):
            return self.table(chosen).__getitem__
        return cache(lambda point: rounded_down(self.estimate(point, chosen), decimals))

    def as_printed(self, heuristic: str | Mapping[Any, Any] | None, decimals: int) -> Problem:
        """The problem in the numbers that a student writes down."""

        @cache
        def rounded(point: Point) -> list[tuple[Point, Decimal]]:
            return [(other, half_up(cost, decimals)) for other, cost in self.steps(point)]

        successors: Callable[[Any], Any] = rounded if self.measured else self.steps
        estimates = self.estimates(heuristic, decimals)
        return Problem(self.start, self.is_goal, successors, estimates, cache(self.order))

    @cached_property
    def shortest(self) -> tuple[Row, ...]:
        """The rows along a truly shortest path, whatever the heuristic and the rules."""
        with localcontext(EXACT):
            return shortest(Problem(self.start, self.is_goal, self.steps, self.lower_bound, id))

    def lower_bound(self, point: Point) -> Decimal:
        """A heuristic that is certain to be consistent."""
        return ZERO

    def true_length(self, path: Sequence[Point]) -> Decimal:
        with localcontext(EXACT):
            return sum((dict(self.steps(a))[b] for a, b in pairwise(path)), ZERO)


def spelling(name: object) -> str:
    """A name without the differences that typing makes: case, spaces and the form of a prime."""
    text = str(name).translate(dict.fromkeys(map(ord, "'’`´"), "′"))
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
