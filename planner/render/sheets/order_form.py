"""The order layout: only what was taken at each step, for when the working is in the figure."""

from collections.abc import Iterator

from planner.problems import Lesson
from planner.render.document import Block, Column, Heading, Table, TableRow
from planner.render.page.flow import Paper, Word
from planner.render.page.fonts import text_width
from planner.render.sheets.table_form import with_spare
from planner.render.wording import score_name

_SIZE = 8.0


def order_form(lesson: Lesson, filled: bool, paper: Paper) -> Iterator[Block]:
    taken = [[Word(str(row.point), True), Word(lesson.show_score(row))] for row in lesson.taken]
    widest = max((sum(text_width(w.text, _SIZE, True) for w in cell) for cell in taken), default=0)
    across = max(1, min(10, int(paper.line // (widest + 5))))
    count = len(taken) if filled else with_spare(len(taken), across)
    yield Heading(f"The order of taking, each with its {score_name(lesson)}")
    for first in range(0, count, across):
        turns = range(first, first + across)
        columns = [Column(str(turn + 1), share=0.999 / across) for turn in turns]
        cells = [taken[turn] if filled and turn < count else [] for turn in turns]
        yield Table(columns, [TableRow(cells)], _SIZE, 5 if filled else 6.5)
