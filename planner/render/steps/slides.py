"""One slide for each step of a search."""

from collections.abc import Sequence

from planner.problems import Lesson
from planner.render import wording
from planner.render.diagrams.diagram import View, diagram_for
from planner.render.page.flow import Word, typeset, words
from planner.render.page.graphics import Graphic, Page, Text, box, fitted, moved, rule
from planner.render.page.palette import MUTED, PATH, SHADE
from planner.render.sheets.lists_form import closed_words, open_words
from planner.render.sheets.table_form import distance_table
from planner.render.sheets.worksheet import check_length
from planner.render.writers.table_layout import TableLayout, natural_widths
from planner.search import Step

_WIDTH, _HEIGHT, _EDGE = 280.0, 157.5, 8.0
_TOP, _CAPTION, _SIDE, _SIDE_WIDTH = 18.0, 127.0, 176.0, 96.0
_ROWS, _PITCH = 13, 4.9


def slides(lesson: Lesson) -> list[Page]:
    check_length(lesson)
    diagram = diagram_for(lesson.exercise).of(lesson, 170, 105)
    scale = min(162 / diagram.width, (_CAPTION - _TOP - 2) / diagram.height)
    corner = (
        _EDGE + (162 - scale * diagram.width) / 2,
        (_TOP + _CAPTION - scale * diagram.height) / 2 - 1,
    )
    pages, last = [], len(lesson.batches) - 1
    for step, told in wording.captions(lesson):
        graphics: list[Graphic] = [
            fitted(Text(_EDGE, 9, wording.title(lesson), 15, True), 215),
            Text(
                _WIDTH - _EDGE,
                9.5,
                f"Step {step.number} of {last}",
                11,
                align="right",
                colour=MUTED,
            ),
            rule(_EDGE, 14.5, _WIDTH - _EDGE, 14.5, 0.4),
            box((0, _CAPTION, _WIDTH, _HEIGHT), SHADE),
            *moved(diagram.draw(View.at(lesson, step)), *corner, scale),
        ]
        graphics += moved(
            _set(
                [Word("Open:", True, colour=PATH), *open_words(lesson, step)],
                _SIDE_WIDTH,
                20,
                8.5,
                2,
            ),
            _SIDE,
            _TOP - 1,
        )
        graphics += moved(
            _set(
                [Word("Closed:", True, colour=PATH), *closed_words(step)], _SIDE_WIDTH, 13, 8.5, 2
            ),
            _SIDE,
            _TOP + 20,
        )
        graphics += moved(_table(lesson, step), _SIDE, _TOP + 34)
        if len(table := step.table) > _ROWS:
            graphics.append(
                Text(
                    _WIDTH - _EDGE,
                    _CAPTION - 3,
                    f"{_ROWS} of {len(table)} rows",
                    7,
                    align="right",
                    colour=MUTED,
                )
            )
        graphics += moved(_set(words(told), _WIDTH - 2 * _EDGE, 25, 12), _EDGE, _CAPTION + 3)
        pages.append(Page(_WIDTH, _HEIGHT, graphics))
    return pages


def _table(lesson: Lesson, step: Step) -> list[Graphic]:
    """A long table keeps the rows that this step touched, then the newest."""
    changed = step.changed
    kept = sorted(range(len(step.table)), key=lambda number: (number in changed, number))[-_ROWS:]
    shown = [step.table[number] for number in sorted(kept)]
    table = distance_table(lesson, shown, changed)._replace(row_height=_PITCH)
    layout = TableLayout(table, natural_widths(table, _SIDE_WIDTH), _SIDE_WIDTH)
    return layout.draw(range(len(shown)))[0]


def _set(
    run: Sequence[Word], width: float, height: float, size: float, gap: float | None = None
) -> list[Graphic]:
    """Words at the largest size, up to `size`, at which they fit."""
    while (block := typeset(run, width, size, gap and gap * size / 8.5))[1] > height:
        size *= 0.92
    return block[0]
