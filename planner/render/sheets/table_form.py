"""The distance-table layout: boxes for Open and Closed, then the table."""

import math
from collections.abc import Collection, Iterator, Sequence

from planner.problems import Lesson
from planner.render import wording
from planner.render.document import Block, Box, Boxes, Column, Document, Paragraph, Table, TableRow
from planner.render.page.flow import PAPERS, Paper, Word, typeset, words
from planner.render.tables import struck_out
from planner.search import Entry, Point

_FORM_STEP = 4


def table_form(lesson: Lesson, filled: bool, paper: Paper) -> Iterator[Block]:
    yield _boxes(lesson, filled, paper)
    if filled:
        yield distance_table(lesson, lesson.table, {row.number for row in lesson.path_rows})
    else:
        rows = [TableRow([[]] * len(lesson.columns))] * with_spare(len(lesson.rows))
        spare = len(rows) - len(lesson.rows) - 1
        yield distance_table(lesson, [], ())._replace(rows=rows, spare=spare)


def table_document(lesson: Lesson) -> Document:
    """The finished table and the answer, with nothing else."""
    said = [f"Answer: {wording.answer(lesson)}", *wording.notes(lesson)]
    blocks: list[Block] = [
        distance_table(lesson, lesson.table, ())._replace(may_halve=False),
        *(Paragraph(words(text)) for text in said),
    ]
    return Document(PAPERS["a4"], wording.title(lesson), blocks)


def with_spare(needed: int, step: int = _FORM_STEP) -> int:
    """Rows for a blank form. Rounding up keeps their number from giving the answer away."""
    return step * math.ceil((1.1 * needed + step / 2) / step)


def distance_table(lesson: Lesson, shown: Sequence[Entry], bold: Collection[int]) -> Table:
    """Some of the table's entries, in columns that have room for any of them."""
    every = [lesson.cells(entry) for entry in lesson.table]
    columns = [
        Column(
            heading,
            "left" if name in ("point", "from") else "right",
            max((" ".join(cells[name]) for cells in every), key=len) + "0",
        )
        for name, heading in lesson.columns.items()
    ]
    rows = [
        TableRow(_cells(lesson, entry, entry.row.number in bold), before.step != entry.step)
        for before, entry in zip([*shown[:1], *shown], shown)
    ]
    return Table(columns, rows)


def _cells(lesson: Lesson, entry: Entry, bold: bool) -> list[list[Word]]:
    return [
        [Word(text, bold and not struck, struck) for text, struck in cell if text]
        for cell in struck_out(lesson, entry)
    ]


def open_and_closed(lesson: Lesson) -> tuple[list[Word], list[Word]]:
    """Both lists as a student keeps them: entries are added at the end, and struck on leaving."""
    opened: list[Word] = []
    closed: list[Word] = []
    on_open: dict[int, int] = {}
    on_closed: dict[Point, int] = {}
    for kind, row, _ in lesson.events:
        if kind in ("added", "reopened") and row.number not in on_open:
            on_open[row.number] = len(opened)
            opened.append(Word(str(row.point)))
        if kind in ("taken", "reached", "dead end", "crossed out") and row.number in on_open:
            opened[on_open.pop(row.number)] = Word(str(row.point), struck=True)
        if kind == "reopened":
            closed[on_closed[row.point]] = closed[on_closed[row.point]]._replace(struck=True)
        if kind in ("taken", "reached"):
            on_closed[row.point] = len(closed)
            closed.append(Word(f"{len(closed) + 1}. {row.point}"))
    return opened, closed


def _boxes(lesson: Lesson, filled: bool, paper: Paper) -> Boxes:
    opened, closed = open_and_closed(lesson)
    if filled:
        return Boxes([Box("Open", opened), Box("Closed", closed)], 10, True)
    height = room_to_write(max(opened, closed, key=len), paper.line / 2)
    start = [Word(str(lesson.exercise.start))]
    return Boxes([Box("Open", start), Box("Closed", [])], height, True)


def room_to_write(items: Sequence[Word], width: float) -> float:
    """The height that a list needs in handwriting, which is larger than print."""
    return 3 + 6 * math.ceil(max(12, typeset(items, width - 7, 10, 2.4)[1]) / 6)
