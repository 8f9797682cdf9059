"""A student's distance table."""

import re
from decimal import Decimal
from typing import NamedTuple

from planner.errors import InputError
from planner.formats.tables.numerals import Numerals
from planner.formats.tables.spreadsheets import read_table

MAX_ROWS = 1500
MAX_BYTES = 5_000_000
_COLUMNS = {
    "point": ("point", "node", "vertex", "cell"),
    "from": ("from", "parent", "camefrom"),
    "g": ("g", "pathg", "pathlength", "path"),
    "h": ("h", "heuristich", "heuristic"),
    "f": ("f", "totalf", "total"),
    "crossed_out": ("crossedout", "crossed"),
    "taken": ("taken",),
}
_NO = ("", "no", "n", "false", "0", "-", "–", "falsch", "faux", "nein", "non")


class Written(NamedTuple):
    """One row as a student wrote it. A number is None where none could be read."""

    row: int  # counting from 1 under the header
    point: str
    parent: str
    g: Decimal | None
    h: Decimal | None
    f: Decimal | None
    crossed_out: bool = False
    taken: bool = False


def read_answer(data: bytes) -> list[Written]:
    """From CSV or xlsx. Where a cell holds an old value and a new one, the last counts."""
    table = read_table(
        data,
        _COLUMNS,
        lambda found: set(found) >= {"point", "from", *"ghf"},
        "the columns point, from, g, h, f",
    )
    if len(table.lines) > MAX_ROWS:
        raise InputError(f"the table has more rows than the limit of {MAX_ROWS:,}")

    def last(cell: str) -> str:
        return "".join(re.findall(r"[-−]?[0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?", cell[-200:])[-1:])

    numerals = Numerals(
        (last(table.cell(c, k)) for _, c in table.lines for k in "ghf"), table.delimiter
    )
    rows = []
    for row, (line, cells) in enumerate(table.lines, 1):
        # An unevaluated sum is not a value.
        texts = [
            "" if (cell := table.cell(cells, k)).startswith("=") else last(cell) for k in "ghf"
        ]
        g, h, f = (
            Decimal(numerals.read(t, f"line {line}, {k}")) if t else None
            for k, t in zip("ghf", texts)
        )
        crossed, taken = (table.cell(cells, k).lower() not in _NO for k in ("crossed_out", "taken"))
        if (point := table.cell(cells, "point")) or any(texts):
            rows.append(Written(row, point, table.cell(cells, "from"), g, h, f, crossed, taken))
    return rows
