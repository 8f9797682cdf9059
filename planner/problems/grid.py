"""A grid of cells, with rows lettered from A and columns numbered from 1."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from planner.errors import InputError, quote
from planner.immutable import frozen
from planner.problems.exercise import Exercise, spelling
from planner.problems.heuristics import Heuristic
from planner.problems.letters import letters
from planner.problems.numbers import amount, plain, stored
from planner.search import Point
from planner.text import optional_text

MAX_CELLS = 250_000
BLOCKED = "#"
_FREE = ". SG"


def cell_name(row: int, column: int) -> str:
    return f"{letters(row)}{column + 1}"


class Grid(Exercise):
    """A grid of cells, named as B3 is. It cannot be changed: `replace` gives it other ends.

    Args:
        rows: Strings in which # is blocked.
        start: A cell's name.
        goals: A name, or a list of them.
        straight: The cost of a move up, down, left or right.
        diagonal: The cost of a diagonal move. Without it there are none.
        cut_corners: Whether a diagonal move may pass a blocked cell.
        heuristic: As for `Graph`. A named one counts cells. By default, the fewest moves times
            the cheapest move.
        heuristic_weight: What a named heuristic is multiplied by.
        title: The heading of sheets.
        rules: Defaults for the options of `trace`.
    """

    kind = "grid"
    why_no_step = "the rules allow no such move"
    distances_in = "cells"

    def __init__(
        self,
        rows: Sequence[str],
        start: str,
        goals: Any,
        *,
        straight: float | Decimal = 1,
        diagonal: float | Decimal | None = None,
        cut_corners: bool = False,
        heuristic: Heuristic | None = None,
        heuristic_weight: float | Decimal | None = None,
        title: str | None = None,
        rules: Mapping[str, Any] | None = None,
    ) -> None:
        self.rows = _checked(rows)
        self.title, self.rules = optional_text(title, "the title"), frozen(rules or {})
        self.cut_corners = bool(cut_corners)
        self.cells: dict[Point, tuple[int, int]] = {
            cell_name(r, c): (r, c)
            for r, row in enumerate(self.rows)
            for c, cell in enumerate(row)
            if cell != BLOCKED
        }
        self._names = {cell: name for name, cell in self.cells.items()}
        self.straight = amount(straight, "the straight cost")
        self.diagonal = None if diagonal is None else amount(diagonal, "the diagonal cost")
        self.start, self.goals = self.named(start, "the start"), self.named_goals(goals)
        if heuristic is None:
            # The fewest moves times the cheapest move never overestimates.
            heuristic = "manhattan" if self.diagonal is None else "chebyshev"
            self.heuristic_weight = min(x for x in (self.straight, self.diagonal) if x is not None)
        if heuristic_weight is not None:
            self.heuristic_weight = amount(heuristic_weight, "the heuristic weight")
        self.heuristic = self.checked_heuristic(heuristic)
        self._seal()

    def moves(self) -> str:
        straight = f"A move up, down, left or right costs {plain(self.straight)}"
        if self.diagonal is None:
            return f"{straight}; there are no diagonal moves. Dark cells are blocked."
        corners = "needs both cells beside it free"
        if self.cut_corners:
            corners = "may cut the corner of a dark cell"
        return f"{straight}. A diagonal move costs {plain(self.diagonal)} and {corners}."

    def is_whole(self, heuristic: str) -> bool:
        return heuristic in ("manhattan", "chebyshev") and not self.heuristic_weight % 1

    def members(self) -> dict[str, Any]:
        members = {"grid": list(self.rows), "straight": stored(self.straight)}
        if self.diagonal is not None:
            members["diagonal"] = stored(self.diagonal)
        if self.diagonal is not None or self.cut_corners:
            members["cut_corners"] = self.cut_corners
        return members | {"heuristic_weight": stored(self.heuristic_weight)}

    def named(self, name: object, where: str) -> Point:
        point = self.find(name)
        if point is not None:
            return point
        height, width = len(self.rows), len(self.rows[0])
        every = (cell_name(r, c) for r in range(height) for c in range(width))
        if spelling(name).upper() in every:
            raise InputError(f"{where}: cell {name} is blocked; choose a free one")
        last = cell_name(height - 1, width - 1)
        raise InputError(f"{where}: unknown cell {quote(name)}; cells run from A1 to {last}")

    @property
    def points(self) -> Sequence[Point]:
        return list(self.cells)

    def order(self, point: Any) -> Any:
        return self.cells[point]

    def steps(self, point: Any) -> Sequence[tuple[Point, Decimal]]:
        row, column = self.cells[point]
        steps = []
        for r in row - 1, row, row + 1:
            for c in column - 1, column, column + 1:
                name = self._names.get((r, c))
                if name is None or name == point:
                    continue
                if r == row or c == column:
                    steps.append((name, self.straight))
                elif self.diagonal is not None and (
                    self.cut_corners or ((r, column) in self._names and (row, c) in self._names)
                ):
                    steps.append((name, self.diagonal))
        return steps

    def position(self, point: Any) -> tuple[Decimal, Decimal]:
        row, column = self.cells[point]
        return Decimal(column), Decimal(-row)


def _checked(rows: Any) -> tuple[str, ...]:
    if (
        not isinstance(rows, (list, tuple))
        or not rows
        or not all(isinstance(r, str) and r for r in rows)
    ):
        raise InputError('the grid must be a list of rows such as "..#.", with # for blocked')
    if sum(map(len, rows)) > MAX_CELLS:
        raise InputError(f"the grid has more cells than the limit of {MAX_CELLS:,}")
    for r, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(
                f"the grid is ragged: row {letters(r)} has {len(row)} cells and row A has "
                f"{len(rows[0])}; make them equal"
            )
        for c, cell in enumerate(row):
            if cell not in _FREE + BLOCKED:
                raise InputError(
                    f"cell {cell_name(r, c)} is {cell!r}; write . for free or # for blocked"
                )
    return tuple(rows)
