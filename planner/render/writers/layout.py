"""A document laid out on pages, for PDF, PNG and SVG."""

import math
from collections.abc import Callable
from typing import Any

from planner.render.document import (
    Blanks,
    Boxes,
    Document,
    Figure,
    Heading,
    Paragraph,
    Steps,
    Table,
    Title,
)
from planner.render.page.flow import Flow, typeset, words
from planner.render.page.graphics import Graphic, Page, Text, box, fitted, moved, rule
from planner.render.page.palette import INK, PAPER
from planner.render.writers.table_layout import LONG, TableLayout, is_narrow, natural_widths

_GUTTER = 5.0
_KEPT_WHOLE = 55  # millimetres; a shorter table goes to the next page sooner than break
_CLOSEST_ROWS = 4.7
_FEWEST_ROWS = 3  # of a table, at the foot of a page


def lay_out(document: Document) -> list[Page]:
    flow = Flow(document.paper, document.footer)
    for block in document.blocks:
        _SETTERS[type(block)](flow, block)
    return list(flow.pages())


def _title(flow: Flow, title: Title) -> None:
    width, named = flow.width, title.name is not None
    graphics: list[Graphic] = [
        fitted(Text(0, 4, title.text, 15, True), width - 84 * named),
        rule(0, 9.5, width, 9.5, 0.5),
    ]
    if named:
        graphics += [Text(width - 80, 5, "Name", 9), rule(width - 69, 7, width, 7)]
        graphics.append(fitted(Text(width - 68, 4.4, title.name or "", 11), 68))
    if title.code:
        graphics.append(Text(width, -1.2, f"Variant {title.code}", 7.5, align="right"))
    flow.add(graphics, 10, 2)


def _heading(flow: Flow, heading: Heading) -> None:
    graphics, height = typeset(words(heading.text, True), flow.width, 12 if heading.major else 9.5)
    above = 3 if heading.major else 1.5
    flow.hold(moved(graphics, 0, above), above + height + 0.5)


def _steps(flow: Flow, steps: Steps) -> None:
    """They stay on one page with what follows, which is where the student starts to write."""
    for number, step in enumerate(steps.items, 1):
        graphics, height = typeset(step, flow.width - 4.5, steps.size)
        label = typeset(words(f"{number}.", True), 5, steps.size)[0]
        flow.hold([*label, *moved(graphics, 4.5, 0)], height)
    flow.hold([], 0.8)


def _paragraph(flow: Flow, paragraph: Paragraph) -> None:
    gap = 3 if paragraph.is_list else None
    flow.add(*typeset(paragraph.words, flow.width, paragraph.size, gap), 0.8)


def _figure(flow: Flow, figure: Figure) -> None:
    widest = min(1, flow.width / figure.width)
    flow.need(figure.height * min(widest, figure.least_scale))
    scale = widest if figure.least_scale == 1 else min(widest, flow.room / figure.height)
    graphics = moved(figure.graphics, (flow.width - scale * figure.width) / 2, 0, scale)
    flow.add(graphics, scale * figure.height, 1.5)


def _blanks(flow: Flow, blanks: Blanks) -> None:
    split = flow.width - 52
    long, short = Text(0, 4.5, blanks.long, 9, True), Text(split + 3, 4.5, blanks.short, 9, True)
    lines = [rule(long.bounds(1.5)[2], 6, split, 6), rule(short.bounds(1.5)[2], 6, flow.width, 6)]
    flow.hold([long, short, *lines], 8.5)


def _boxes(flow: Flow, boxes: Boxes) -> None:
    width = (flow.width + _GUTTER) / len(boxes.boxes) - _GUTTER
    contents = [typeset(items, width - 4, 8.5, 2.4) for _, items in boxes.boxes]
    height = max(boxes.least_height, *(needed + 3 for _, needed in contents))
    shrink = min(1, (flow.depth - 10 - flow.held_height) / height)
    graphics: list[Graphic] = []
    for i, ((name, _), (items, _)) in enumerate(zip(boxes.boxes, contents)):
        caption = Text(3, 2.5, name, 8, True)
        frame = [box((0, 2.5, width, 2.5 + height), None, INK, 0.35), box(caption.bounds(1), PAPER)]
        graphics += moved(
            [*frame, caption, *moved(items, 2, 4.3)], i * (width + _GUTTER), 0, shrink
        )
    if boxes.leads_a_table and height < _KEPT_WHOLE:
        flow.hold(graphics, 2.5 + height + 3)
    else:
        flow.add(graphics, (2.5 + height) * shrink, 3)


def _table(flow: Flow, table: Table) -> None:
    """A narrow table that is long, or does not fit the page, goes on beside itself."""
    natural = natural_widths(table, flow.width)
    across = 2 if is_narrow(table, flow.width) else 1
    width = (flow.width + _GUTTER) / across - _GUTTER
    layout = TableLayout(table, natural, min(width, sum(natural)) if table.compact else width)
    left = range(len(table.rows))
    down = max(1, math.ceil((len(left) - table.spare) / across))
    closer = (flow.room - layout.head) / down
    if _CLOSEST_ROWS <= closer < table.row_height <= 6:  # better than a page for the last few
        layout = TableLayout(table._replace(row_height=closer), natural, layout.width)
    needed = sum(map(layout.height_of, left[:down]))
    if needed <= _KEPT_WHOLE:
        flow.need(layout.head + needed)
    while len(left) > table.spare:
        flow.need(layout.head + sum(map(layout.height_of, left[:_FEWEST_ROWS])))
        graphics, tallest = list[Graphic](), 0.0
        most = _fitting(layout, left, flow.room)
        if most < len(left) or len(left) > LONG:
            most = min(most, math.ceil(len(left) / across))
        for i in range(across):
            if count := min(most, _fitting(layout, left, flow.room)):
                block, height = layout.draw(left[:count])
                graphics += moved(block, i * (width + _GUTTER), 0)
                left, tallest = left[count:], max(tallest, height)
        flow.add(graphics, tallest, 3)
        if len(left) > table.spare:
            flow.new_page()


def _fitting(layout: TableLayout, rows: range, room: float) -> int:
    """How many of the rows fit, which is at least one if there is any."""
    used = layout.head
    for count, number in enumerate(rows):
        used += layout.height_of(number)
        if used > room + 1e-6:
            return max(count, 1)
    return len(rows)


_SETTERS: dict[type, Callable[[Flow, Any], None]] = {
    Title: _title,
    Heading: _heading,
    Paragraph: _paragraph,
    Steps: _steps,
    Figure: _figure,
    Blanks: _blanks,
    Boxes: _boxes,
    Table: _table,
}
