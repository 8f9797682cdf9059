"""A question on the heuristic, with room for the answer or with its working."""

from collections.abc import Iterator, Sequence

from planner.render.document import Block, Box, Boxes, Column, Heading, Paragraph, Table, TableRow
from planner.render.page.flow import Word, words
from planner.render.page.fonts import text_width
from planner.render.questions import Question

_LINE = 135  # millimetres


def question_form(letter: str, question: Question, filled: bool) -> Iterator[Block]:
    yield Heading(letter + question.text)
    if filled:
        yield Paragraph(words(question.answer))
    if filled or question.to_fill_in:
        yield from _across(question.table, filled)
    else:
        yield Boxes([Box("Answer", [])], 22)


def _across(table: Sequence[Sequence[str]], filled: bool) -> Iterator[Table]:
    """The table on its side, as its rows are many and short."""
    if not table:
        return
    headings, *rows = table
    widest = max((cell for row in rows for cell in row), key=lambda cell: text_width(cell, 8))
    room = max(widest, "0000", key=len)
    across = max(1, int(_LINE // (text_width(room, 8, True) + 2)))
    for first in range(0, len(rows), across):
        names, *values = zip(*rows[first : first + across])
        columns = [Column(headings[0]), *(Column(name, "right", room) for name in names)]
        lines = [
            TableRow([[Word(heading, True)], *([Word(cell)] * filled for cell in cells)])
            for heading, cells in zip(headings[1:], values)
        ]
        yield Table(columns, lines, 8, 5 if filled else 8, compact=True)
