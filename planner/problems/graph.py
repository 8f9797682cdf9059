"""A small weighted graph."""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from planner.errors import InputError, choice, quote
from planner.problems.exercise import Exercise
from planner.problems.heuristics import HEURISTICS
from planner.problems.numbers import amount, exact
from planner.scene.conversion import positions as checked_positions
from planner.search import Point, alphabetical

MAX_EDGES = 1_000_000


class Graph(Exercise):
    """Edges are (from, to, cost). Of several edges between two points, the cheapest counts.

    The heuristic is a table or a name. Without one it is the straight line between
    `positions`, or zero if there are none.
    """

    kind = "graph"

    def __init__(
        self,
        edges: Iterable[Sequence[Any]],
        start: Point,
        goals: Any,
        *,
        directed: bool = False,
        heuristic: Any = None,
        positions: Mapping[Any, Any] | None = None,
        nodes: Iterable[Point] = (),
        title: str | None = None,
        rules: Mapping[str, Any] | None = None,
    ) -> None:
        self.directed, self.title, self.rules = directed, title, dict(rules or {})
        self._costs: dict[Point, dict[Point, Decimal]] = {node: {} for node in nodes}
        for number, edge in enumerate(edges, 1):
            self._add(number, edge)
        self._points = tuple(sorted(self._costs, key=alphabetical))
        self._rank = {point: i for i, point in enumerate(self._points)}
        if len(self._by_name) < len(self._points):
            raise InputError("two different points print as the same name; rename one")
        self.start = self.named(start, "the start")
        self.goals = self.named_goals(goals)
        self.positions = self._placed(positions) if positions else None
        if isinstance(heuristic, Mapping):
            self.heuristic = self.table(heuristic)
        elif heuristic is not None or positions:
            self.heuristic = choice(heuristic or "euclidean", HEURISTICS, "heuristic")

    @classmethod
    def from_networkx(
        cls, graph: Any, start: Point, goals: Any, *, weight: str = "weight", **options: Any
    ) -> "Graph":
        """Costs come from `weight` (1 where missing); nodes may carry `h` and `pos`."""
        for option, attribute in ("heuristic", "h"), ("positions", "pos"):
            values = {n: value for n, value in graph.nodes(data=attribute) if value is not None}
            options.setdefault(option, values or None)
        edges = graph.edges(data=weight, default=1)
        return cls(edges, start, goals, directed=graph.is_directed(), nodes=graph, **options)

    def replace(self, *, start: Any = None, finish: Any = None) -> "Graph":
        """The same graph with other ends."""
        return Graph(
            self.edges,
            self.start if start is None else start,
            list(self.goals) if finish is None else finish,
            directed=self.directed,
            heuristic=self.heuristic,
            positions=self.positions,
            nodes=self.points,
            title=self.title,
            rules=self.rules,
        )

    def _add(self, number: int, edge: Any) -> None:
        if number > MAX_EDGES:
            raise InputError(f"there are more edges than the limit of {MAX_EDGES:,}")
        if not isinstance(edge, (list, tuple)) or len(edge) != 3:
            raise InputError(f"edge {number} is {quote(edge)}; write it as [from, to, cost]")
        tail, head, value = edge
        cost = amount(value, f"the cost of edge {number}, from {tail} to {head},")
        self._costs.setdefault(head, {})
        for a, b in [(tail, head)] if self.directed else [(tail, head), (head, tail)]:
            onward = self._costs.setdefault(a, {})
            onward[b] = min(cost, onward.get(b, cost))

    def _placed(self, positions: Mapping[Any, Any]) -> dict[Point, tuple[float, float]]:
        placed = {}
        for name, value in positions.items():
            ((x, y),) = checked_positions([value], f"the position of {name}").tolist()
            placed[self.named(name, "the positions")] = (x, y)
        for point in self.points:
            if point not in placed:
                raise InputError(f"there is no position for {point}; give one for every point")
        return placed

    @property
    def points(self) -> Sequence[Point]:
        return self._points

    @property
    def edges(self) -> list[tuple[Point, Point, Decimal]]:
        """Each edge once, in alphabetical order."""
        return [
            (a, b, cost)
            for a in self.points
            for b, cost in self.steps(a)
            if self.directed or self._rank[a] <= self._rank[b]
        ]

    def order(self, point: Any) -> Any:
        return self._rank[point]

    def steps(self, point: Any) -> Sequence[tuple[Point, Decimal]]:
        return sorted(self._costs[point].items(), key=lambda step: self._rank[step[0]])

    def position(self, point: Any) -> tuple[Decimal, Decimal] | None:
        if self.positions is None:
            return None
        x, y = self.positions[point]
        return exact(x), exact(y)
