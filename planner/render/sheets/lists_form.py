"""The lists layout: Open and Closed after each iteration."""

from itertools import accumulate

from planner.problems import Lesson
from planner.render.page.flow import Flow, Word, typeset
from planner.render.page.graphics import Graphic, Text, box, moved, rule
from planner.render.page.palette import FAINT, INK, SHADE
from planner.search import Step

_HEADINGS = ("Step", "Taken", "Open afterwards, each with its total f", "Closed")
_SHARES = (0.055, 0.125, 0.46, 0.36)
_HEAD, _SIZE = 5.5, 8.0


def open_words(lesson: Lesson, step: Step) -> list[Word]:
    """Open, smallest total first, with what this step changed in bold."""
    changed = {event.row.number for event in step.events if event.kind in ("added", "lowered")}
    return [Word(f"{row.point} ({lesson.show(row.f)})", row.number in changed) for row in step.open]


def closed_words(step: Step) -> list[Word]:
    return [Word(str(row.point), row == step.taken) for row in step.closed]


def add_lists_form(flow: Flow, lesson: Lesson, filled: bool) -> None:
    edges = list(accumulate((share * flow.width for share in _SHARES), initial=0.0))
    rows = [_row(lesson, step, edges) for step in lesson.steps()]
    if not filled:
        # Equal rows, and whole pages of them, give nothing away.
        height = max(11, *(height for _, height in rows))
        first = _cells([[Word("0")], [], [Word(str(lesson.exercise.start))], []], edges)[0]
        rows = [(first, height), *(([], height) for _ in range(len(rows) + 2))]
    fresh = True
    while rows or (not filled and height <= flow.room):
        graphics, height = rows.pop(0) if rows else ([], height)
        if fresh or height > flow.room:
            flow.need(_HEAD + height)
            headings = [
                Text(x + 1.5, _HEAD / 2, text, 7, True) for x, text in zip(edges, _HEADINGS)
            ]
            flow.add([box((0, 0, flow.width, _HEAD), SHADE, INK, 0.25), *headings], _HEAD)
            fresh = False
        columns = [rule(x, 0, x, height, 0.15, FAINT) for x in edges[1:-1]]
        flow.add([*columns, box((0, 0, flow.width, height), None, INK, 0.2), *graphics], height)


def _row(lesson: Lesson, step: Step, edges: list[float]) -> tuple[list[Graphic], float]:
    taken = [Word(str(step.taken.point), True)] if step.taken else []
    if step.events[0].kind == "dead end":
        taken.append(Word("dead end"))
    elif step.taken and step.taken.parent is not None:
        taken.append(Word(f"from {step.taken.parent}"))
    return _cells(
        [[Word(str(step.number))], taken, open_words(lesson, step), closed_words(step)], edges
    )


def _cells(cells: list[list[Word]], edges: list[float]) -> tuple[list[Graphic], float]:
    graphics, tallest = list[Graphic](), 0.0
    for run, x0, x1 in zip(cells, edges, edges[1:]):
        contents, height = typeset(run, x1 - x0 - 3, _SIZE, 1.8)
        graphics += moved(contents, x0 + 1.5, 0.8)
        tallest = max(tallest, height + 1.6)
    return graphics, tallest
