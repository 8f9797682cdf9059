"""A grid whose cells show g, h, f and an arrow to the parent."""

import math
from collections.abc import Mapping
from typing import Any

from planner.geometry.predicates import XY
from planner.problems import Grid, Lesson
from planner.problems.grid import cell_name
from planner.problems.letters import letters
from planner.problems.numbers import plain
from planner.render.diagrams.diagram import Crowded, Diagram, View
from planner.render.page.graphics import Graphic, Polyline, Text, arrow, box, fitted
from planner.render.page.palette import (
    INK,
    MUTED,
    PAPER,
    PATH,
    TERRAIN,
)
from planner.search import Point, Row
from planner.text import listed

MAX_SIDE = 20
_SMALLEST_CELL = 11.0
_CORNERS = {"g": "top left", "h": "top right", "f": "bottom right", "depth": "bottom right"}
_GUTTER = 6.0
_BLOCKED = "#4a4e57"


class GridDiagram(Diagram):
    kind = "grid"

    @staticmethod
    def limits(grid: Grid) -> list[tuple[int, int, str]]:
        return [(len(grid.rows), MAX_SIDE, "rows"), (len(grid.rows[0]), MAX_SIDE, "columns")]

    @staticmethod
    def natural_height(grid: Grid) -> float:
        return max(105, 7 + 9.5 * len(grid.rows))

    @staticmethod
    def usual_layout(lesson: Lesson) -> str:
        return "order"

    def __init__(self, lesson: Lesson, grid: Grid, width: float, height: float) -> None:
        self.lesson, self.grid, self.width = lesson, grid, width
        rows, columns = len(grid.rows), len(grid.rows[0])
        self.cell = min(18, (width - 2 * _GUTTER) / columns, (height - _GUTTER - 1) / rows)
        self.height = _GUTTER + rows * self.cell + 1
        self._left = (width - columns * self.cell) / 2
        if self.cell < _SMALLEST_CELL and height < self.natural_height(grid):
            raise Crowded("the grid has too many cells for this room")
        places = [f"{name} at the {_CORNERS[name]}" for name in lesson.columns if name in _CORNERS]
        self.legend = (
            f"S is the start and G a goal. In each cell, write {listed(places)}, with an arrow to "
            "the parent."
        )
        self.key = f"{', '.join(places).replace(' at the', '')}; arrow to the parent."
        self.at = {point: self._centre(point) for point in grid.cells}

    def _bounds(self, row: int, column: int, inset: float = 0) -> tuple[float, float, float, float]:
        x, y = self._left + column * self.cell, _GUTTER + row * self.cell
        return x + inset, y + inset, x + self.cell - inset, y + self.cell - inset

    def _centre(self, point: Point) -> XY:
        x, y, _, _ = self._bounds(*self.grid.cells[point], self.cell / 2)
        return x, y

    def route(self, a: Point, b: Point) -> Polyline:
        return self.at[a], self.at[b]

    def around(self, point: Point) -> list[Point]:
        near = 1.5 * self.cell
        return [x for x, at in self.at.items() if 0 < math.dist(at, self.at[point]) < near]

    def headings(self) -> tuple[list[Text], list[Text]]:
        left, cell, rows = self._left, self.cell, self.grid.rows
        down = [
            Text(left - 1.5, _GUTTER + (r + 0.5) * cell, letters(r), 9, True, "right")
            for r in range(len(rows))
        ]
        across = [
            Text(left + (c + 0.5) * cell, _GUTTER - 2.6, str(c + 1), 9, True, "centre")
            for c in range(len(rows[0]))
        ]
        return down, across

    def draw(self, view: View | None) -> list[Graphic]:
        grid, graphics = self.grid, list[Graphic]()
        fills = {point: PAPER if grid.factor(point) == 1 else TERRAIN for point in grid.cells}
        best: dict[Point, Row] = {}
        if view:
            fills |= view.tints()
            # Of a cell's rows: the one in play, else the one that closed it, else the shortest.
            rows = sorted(view.step.rows, key=lambda row: row.g)[::-1]
            closed = [view.step.table[row.number].row for row in view.step.closed]
            on_path = self.lesson.path_rows if view.path else ()
            in_play = [view.current] if view.current else []
            standing = (row for row in [*rows, *closed, *on_path, *in_play] if not row.crossed_out)
            best = {row.point: row for row in standing}
        down, across = self.headings()
        graphics += [*down, *across]
        graphics += [
            box(self._bounds(r, c), fills.get(cell_name(r, c), _BLOCKED), MUTED)
            for r, cells in enumerate(grid.rows)
            for c in range(len(cells))
        ]
        path = view.path if view else ()
        graphics += [box(self._bounds(*grid.cells[point]), None, PATH, 0.7) for point in path]
        for point in grid.cells:
            graphics += self._contents(point, best.get(point), point in path)
        return graphics

    def _contents(self, point: Point, row: Row | None, on_path: bool) -> list[Graphic]:
        size = min(9, 0.66 * self.cell)
        x0, y0, x1, y1 = self._bounds(*self.grid.cells[point], 0.06 * self.cell)
        top, bottom = y0 + 0.17 * size, y1 - 0.17 * size

        def corner(x: float, y: float, text: str, bold: bool = False) -> Text:
            align: Any = "left" if x == x0 else "right"
            return fitted(Text(x, y, text, size, bold, align), 0.42 * self.cell)

        graphics: list[Graphic] = []
        x, y = self.at[point]
        factor = self.grid.factor(point)
        if point == self.grid.start or point in self.grid.goals:
            letter = "S" if point == self.grid.start else "G"
            graphics.append(box(self._bounds(*self.grid.cells[point], 0.45), None, INK, 0.9))
            if row:
                tag = Text(x0 + 0.2, y1 - 0.13 * self.cell, letter, 0.85 * self.cell, True)
                graphics += [box(tag.bounds(0.5), INK), tag._replace(colour=PAPER)]
            else:
                graphics.append(Text(x, y, letter, 1.25 * self.cell, True, "centre"))
        elif factor != 1:
            graphics.append(corner(x0, bottom, f"×{plain(factor)}"))
        columns = self.lesson.columns
        if "h" in columns and (row or isinstance(self.lesson.heuristic, Mapping)):
            graphics.append(corner(x1, top, plain(self.lesson.problem.heuristic(point))))
        if row and "g" in columns:
            graphics.append(corner(x0, top, plain(row.g)))
        if row and ("f" in columns or "depth" in columns):
            graphics.append(corner(x1, bottom, plain(row.f), True))
        if row and row.parent is not None:
            (x, y), (px, py) = self.route(point, row.parent)
            dx, dy = 0.14 * (px - x), 0.14 * (py - y)
            style = (0.55, PATH) if on_path else (0.25, INK)
            graphics += arrow(
                ((x - dx, y - dy), (x + dx, y + dy)),
                *style,
                self.cell * (0.17 if on_path else 0.12),
            )
        return graphics
