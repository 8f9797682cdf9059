"""The distance-table layout: boxes for Open and Closed, then the table."""

import math
from collections.abc import Collection, Sequence
from itertools import accumulate

from planner.problems import Lesson
from planner.render.page.flow import Flow, Word, typeset
from planner.render.page.fonts import text_width
from planner.render.page.graphics import Graphic, Text, box, fitted, moved, rule, struck
from planner.render.page.palette import FAINT, INK, MUTED, PAPER, SHADE
from planner.render.tables import HEADINGS, Entry, entries
from planner.search import Point

ROW = 6.0
_SIZE, _GUTTER, _PAD = 8.5, 5.0, 1.5
_HEAD = 5.5


def add_table_form(flow: Flow, lesson: Lesson, filled: bool) -> None:
    _add_boxes(flow, lesson, filled)
    table = entries(lesson)
    natural = column_widths(table)
    blocks = max(1, int((flow.width + _GUTTER) // (sum(natural) + _GUTTER)))
    width = (flow.width - _GUTTER * (blocks - 1)) / blocks
    on_path = {row.number for row in lesson.path_rows}
    # Pages are always filled with rows, so that their number gives nothing away.
    wanted, done = len(table) + (0 if filled else max(3, len(table) // 10)), 0
    while done < wanted:
        flow.need(_HEAD + 4 * ROW)
        count, graphics = int((flow.room - _HEAD) // ROW), list[Graphic]()
        if filled and len(table) - done <= count:  # the end of a key needs no spare rows
            blocks, count = 1, len(table) - done
        for block in range(blocks):
            shown = table[done : done + count] if filled else []
            graphics += moved(
                table_block(shown, count, natural, width, on_path), block * (width + _GUTTER), 0
            )
            done += count
        flow.add(graphics, _HEAD + count * ROW)


def column_widths(table: Sequence[Entry]) -> list[float]:
    def needed(values: tuple[str, ...]) -> float:
        return sum(text_width(value, _SIZE, True) + 1.2 for value in values) - 1.2

    return [
        max(text_width(heading, 7, True), *(needed(entry.cells[i]) for entry in table), 9)
        + 2 * _PAD
        - 0.6
        for i, heading in enumerate(HEADINGS)
    ]


def table_block(
    shown: Sequence[Entry],
    count: int,
    natural: Sequence[float],
    width: float,
    bold: Collection[int],
    pitch: float = ROW,
) -> list[Graphic]:
    """Headings and `count` ruled rows, of which the first hold `shown`."""
    stretch = width / sum(natural)
    edges = list(accumulate((column * stretch for column in natural), initial=0.0))
    bottom = _HEAD + count * pitch
    graphics: list[Graphic] = [box((0, 0, width, _HEAD), SHADE)]
    graphics += [rule(x, 0, x, bottom, 0.15, FAINT) for x in edges[1:-1]]
    for heading, x0, x1 in zip(HEADINGS, edges, edges[1:]):
        graphics.append(
            fitted(Text((x0 + x1) / 2, _HEAD / 2, heading, 7, True, "centre"), x1 - x0 - 1)
        )
    for i in range(count):
        new_batch = not i or (
            i <= len(shown) and (i == len(shown) or shown[i].batch != shown[i - 1].batch)
        )
        y = _HEAD + i * pitch
        graphics.append(rule(0, y, width, y, *((0.35, INK) if new_batch else (0.15, FAINT))))
    for i, entry in enumerate(shown):
        y = _HEAD + (i + 0.5) * pitch
        style = Text(
            0,
            y,
            "",
            _SIZE * min(1, stretch),
            entry.number in bold,
            colour=MUTED if entry.crossed_out else INK,
        )
        for column, values in enumerate(entry.cells):
            if column < 2:
                graphics.append(style._replace(x=edges[column] + _PAD, text=values[0]))
                continue
            x = edges[column + 1] - _PAD
            for age, value in enumerate(reversed(values)):
                text = style._replace(x=x, text=value, align="right")
                graphics += struck(text._replace(bold=False, colour=MUTED)) if age else [text]
                x -= text.width + 1.2
        if entry.crossed_out:
            graphics.append(rule(0.8, y, edges[-2] - 0.6, y, 0.25))
    return [*graphics, box((0, 0, width, bottom), None, INK, 0.35)]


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


def _add_boxes(flow: Flow, lesson: Lesson, filled: bool) -> None:
    width = (flow.width - _GUTTER) / 2
    lists = [typeset(run, width - 4, _SIZE, 2.4) for run in open_and_closed(lesson)]
    height = 2.5 + 6 * math.ceil(max(12, *(height for _, height in lists)) / 6)
    if not filled:
        lists = [typeset([Word(str(lesson.exercise.start))], width - 4, _SIZE, 2.4), ([], 0)]
    shrink = min(1, (flow.depth - 5) / height)
    graphics: list[Graphic] = []
    for i, (name, (contents, _)) in enumerate(zip(("Open", "Closed"), lists)):
        caption = Text(3, 1.5, name, 8, True)
        framed: list[Graphic] = [
            box((0, 1.5, width, 1.5 + height), None, INK, 0.35),
            box(caption.bounds(1), PAPER),
            caption,
        ]
        graphics += moved([*framed, *moved(contents, 2, 3.3)], i * (width + _GUTTER), 0, shrink)
    flow.add(graphics, 1.5 + height * shrink, 3)
