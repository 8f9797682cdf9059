"""A table as graphics."""

from collections.abc import Sequence
from itertools import accumulate, zip_longest

from planner.render.document import Column, Table, TableRow, Words
from planner.render.page.flow import typeset
from planner.render.page.fonts import text_width
from planner.render.page.graphics import Graphic, Text, box, fitted, moved, rule
from planner.render.page.palette import FAINT, INK, SHADE

LONG = 10  # rows
_SLACK = 1.6
_GAP = 1.8  # between the items of a cell


def padding(table: Table) -> float:
    return 0.7 if table.compact else 1.3


def natural_widths(table: Table, line: float) -> list[float]:
    """The columns' widths on a line of a given length, before any is stretched."""

    def needed(cell: Words) -> float:
        return sum(text_width(word.text, table.size, word.bold) + _GAP for word in cell) - _GAP

    def width(number: int, column: Column) -> float:
        if column.share:
            return column.share * line
        heading = text_width(column.heading, heading_size(table), True)
        cells = (needed(row.cells[number]) for row in table.rows)
        return max(heading, text_width(column.room_for, table.size), *cells) + 2 * padding(table)

    return [width(number, column) + 0.01 for number, column in enumerate(table.columns)]


def is_narrow(table: Table, line: float) -> bool:
    """Whether two of it fit across the line."""
    return not table.compact and 2 * sum(natural_widths(table, line)) + 5 <= line


def fitted_widths(table: Table, line: float) -> list[float]:
    """For a writer that sets its own type, which may run a little wider."""
    natural = [width + _SLACK for width in natural_widths(table, line)]
    width = sum(natural) if table.compact else line / 2 if is_narrow(table, line) else line
    return [column * min(width, line) / sum(natural) for column in natural]


def side_by_side(table: Table, line: float) -> Table:
    """For a writer that cannot see the page: a narrow table of middling length, in two halves."""
    rows = table.rows[: len(table.rows) - 2 * table.spare // 3]
    if not (table.may_halve and is_narrow(table, line) and LONG < len(rows) <= 34):
        return table._replace(rows=rows)
    half, blank = (len(rows) + 1) // 2, TableRow([[]] * len(table.columns))
    pairs = zip_longest(rows[:half], rows[half:], fillvalue=blank)
    return table._replace(
        columns=[*table.columns, Column(""), *table.columns],
        rows=[TableRow([*left.cells, [], *right.cells]) for left, right in pairs],
    )


def heading_size(table: Table) -> float:
    return max(7.0, 0.82 * table.size)


class TableLayout:
    """A table whose columns are stretched, or whose type is shrunk, to a width."""

    def __init__(self, table: Table, natural: Sequence[float], width: float) -> None:
        self.table, self.width = table, width
        stretch = width / sum(natural)
        self._shrink = min(1, stretch)
        self._edges = list(accumulate((column * stretch for column in natural), initial=0.0))
        self.head = max(0.9 * min(table.row_height, 6), 0.6 * table.size)
        self._set = [self._row(row) for row in table.rows]

    def height_of(self, number: int) -> float:
        return self._set[number][1]

    def _row(self, row: TableRow) -> tuple[list[Graphic], float]:
        table, pad = self.table, padding(self.table) * self._shrink
        graphics, tallest = list[Graphic](), table.row_height
        for cell, column, left, right in zip(
            row.cells, table.columns, self._edges, self._edges[1:]
        ):
            size, gap = table.size * self._shrink, _GAP * self._shrink
            contents, height = typeset(cell, right - left - 2 * pad + 0.01, size, gap)
            texts = [graphic for graphic in contents if isinstance(graphic, Text)]
            used = max((text.left + text.width for text in texts), default=0)
            x = left + pad if column.align == "left" else right - pad - used
            y = max(0.0, min(0.8, (table.row_height - height) / 2))
            graphics += moved(contents, x, y)
            tallest = max(tallest, height + 2 * y)
        return graphics, tallest

    def draw(self, numbers: range) -> tuple[list[Graphic], float]:
        """The headings and some of the rows, and their height."""
        tops = list(accumulate(map(self.height_of, numbers), initial=self.head))
        graphics: list[Graphic] = [box((0, 0, self.width, self.head), SHADE)]
        graphics += [rule(x, 0, x, tops[-1], 0.15, FAINT) for x in self._edges[1:-1]]
        for column, left, right in zip(self.table.columns, self._edges, self._edges[1:]):
            size = heading_size(self.table)
            heading = Text((left + right) / 2, self.head / 2, column.heading, size, True, "centre")
            graphics.append(fitted(heading, right - left - 1))
        for number, top in zip(numbers, tops):
            strong = number == numbers[0] or self.table.rows[number].starts_group
            graphics.append(
                rule(0, top, self.width, top, *((0.3, INK) if strong else (0.15, FAINT)))
            )
            graphics += moved(self._set[number][0], 0, top)
        return [*graphics, box((0, 0, self.width, tops[-1]), None, INK, 0.35)], tops[-1]
