"""How a student gets a scene's distances: by ruler, from coordinates, or from a table."""

from collections.abc import Mapping
from decimal import Decimal

from planner.problems import Lesson, LetteredScene
from planner.problems.lettered_scene import MILLIMETRES, PRIME
from planner.problems.numbers import half_up, places, plain, rounded_down
from planner.render.page.flow import Flow, Word, typeset, words
from planner.render.page.fonts import text_width
from planner.render.page.graphics import Graphic, Text, box, rule
from planner.render.page.palette import FAINT, INK, SHADE
from planner.search import Point

WAYS = ("ruler", "coordinates", "table")
_ROW = 4.4


def _spots(lettered: LetteredScene) -> list[Point]:
    """The points, leaving out further sides of one spot."""
    return [
        point
        for point in lettered.points
        if not (str(point).endswith(PRIME) and lettered.find(str(point)[:-1]))
    ]


def has_short_coordinates(lettered: LetteredScene) -> bool:
    return lettered.domain.flat and all(
        places(x) <= 6 for p in lettered.points for x in lettered.position(p)
    )


def add_check_bar(flow: Flow, lettered: LetteredScene) -> None:
    unit = str(lettered.unit)
    ticks, step = (2, 25.4) if unit == "in" else (5, 10.0)
    length = ticks * step
    graphics: list[Graphic] = [rule(0, 3, length, 3, 0.3)]
    graphics += [
        rule(i * step, 1.2 if i in (0, ticks) else 1.9, i * step, 3, 0.2) for i in range(ticks + 1)
    ]
    note = (
        f"Measure with a ruler, to {'1/32 in' if unit == 'in' else '1 mm'}. Print at 100%: "
        f"this bar must be {length / MILLIMETRES[unit]:g} "
        f"{unit} long."
    )
    flow.add([*graphics, Text(length + 3, 2.1, note, 7.5)], 4, 1.5)


def add_coordinates(flow: Flow, lettered: LetteredScene) -> None:
    pairs = [Word(f"{p} ({', '.join(map(plain, lettered.position(p)))})") for p in _spots(lettered)]
    heading = Word(f"Coordinates{f' ({lettered.unit})' if lettered.unit else ''}.", True)
    flow.add(*typeset([heading, *pairs], flow.width, 8, 3), 1.5)


def add_given_heuristic(flow: Flow, lesson: Lesson, lettered: LetteredScene) -> None:
    if isinstance(lesson.heuristic, Mapping):
        values = [Word(f"{p}: {plain(lesson.problem.heuristic(p))}") for p in lettered.points]
        flow.add(*typeset([Word("Heuristic h.", True), *values], flow.width, 8, 3), 1.5)


def add_distance_table(flow: Flow, lesson: Lesson, lettered: LetteredScene) -> None:
    """Every pair is listed, so the table does not tell which are in sight of each other."""
    spots, decimals = _spots(lettered), lesson.rules.decimals
    gives_h = isinstance(lesson.heuristic, str) and lesson.heuristic != "zero"

    def cell(row: Point | None, column: Point) -> Decimal:
        if row is None:
            return rounded_down(lesson.problem.heuristic(column), decimals)
        return half_up(lettered.distance(row, column), decimals)

    longest = max(cell(a, b) for a in spots for b in spots)
    first = max(text_width(str(p), 7, True) for p in spots) + 3
    width = (
        max(text_width(f"{longest:f}", 6.5), *(text_width(str(p), 7, True) for p in spots[:-1]))
        + 1.4
    )
    across = max(1, int((flow.width - first) // width))
    note = "Straight lines, whether or not they are blocked, rounded half up."
    note += " The row h is the heuristic, rounded down." * gives_h
    flow.heading(
        f"Distances{f' ({lettered.unit})' if lettered.unit else ''}",
        min(flow.depth - 6, 6 + _ROW * (len(spots) + 1)),
    )
    flow.paragraph(words(note), 7.5)
    for left in range(0, len(spots) - 1, across):
        columns = spots[:-1][left : left + across]
        right = first + width * len(columns)
        centres = [first + width * (i + 0.5) for i in range(len(columns))]
        head: list[Graphic] = [
            box((0, 0, right, _ROW), SHADE),
            rule(0, _ROW, right, _ROW, 0.25, INK),
        ]
        head += [Text(x, _ROW / 2, str(p), 7, True, "centre") for x, p in zip(centres, columns)]
        for i, row in enumerate([*spots[left + 1 :], *[None] * gives_h], 1):
            if i == 1 or flow.room < _ROW:
                flow.need(2 * _ROW)
                flow.add(head, _ROW)
            graphics: list[Graphic] = [
                Text(1, _ROW / 2, "h" if row is None else str(row), 7, True),
                rule(0, _ROW, right, _ROW, 0.12, FAINT),
            ]
            graphics += [rule(x - width / 2, 0, x - width / 2, _ROW, 0.12, FAINT) for x in centres]
            graphics += [
                Text(x + width / 2 - 0.6, _ROW / 2, f"{cell(row, p):f}", 6.5, align="right")
                for x, p in zip(centres[:i], columns)
            ]
            flow.add(graphics, _ROW)
        flow.y += 3
