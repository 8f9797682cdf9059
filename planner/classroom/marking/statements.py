"""A line that gives the answer, such as "Path: S → A → G, cost 5"."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from planner.classroom.marking.lines import Line, Terms
from planner.classroom.marking.mistakes import Mistake
from planner.classroom.marking.names import Names
from planner.formats.tables.answers import Written
from planner.formats.tables.notation import result_in, value_of
from planner.search import Point
from planner.text import chain

_PATH = r"path|answer|route|solution|result|weg|pfad|chemin|camino"
_COST = r"cost|length|distance|total|kosten|länge|coût|longueur|coste?o?"
_LABEL = re.compile(
    rf"(?:(?:the|my|final|shortest|best|optimal|is)\b\W*)*(?:{_PATH}|{_COST})\b", re.I
)
_COST_LABEL = re.compile(rf"\b(?:{_COST})\b", re.I)


class Statement(NamedTuple):
    row: int
    path: list[Point]
    cost: Decimal | None


def is_statement(text: str) -> bool:
    return bool(_LABEL.match(text))


def statement_in(row: Written, names: Names) -> Statement:
    """What is not plainly a path from the start, or a cost, is left out."""
    label = _LABEL.match(row.text)
    about_path, *about_cost = _COST_LABEL.split(row.text, maxsplit=1)
    about_path = about_path[label.end() :] if label else about_path
    path, rest = names.split(about_path)
    if not path and (letters := re.search(r"\b[A-Z]{3,}\b", about_path)):
        path, rest = names.split(" ".join(letters[0]) + about_path[letters.end() :])
    exercise = names.exercise
    path = path[::-1] if path and path[-1] == exercise.start else path
    is_path = len(path) > 1 and path[0] == exercise.start and exercise.is_goal(path[-1])
    # Without a label, only a path that stands first is surely one, and not the order of taking.
    is_path &= bool(label) or row.text.casefold().startswith(str(exercise.start).casefold())
    result = result_in(about_cost[0] if about_cost else rest if is_path else "")
    is_sum_of_columns = sum(bool(result_in(row.cells[column])) for column in "ghf") > 1
    stated = result and not (is_sum_of_columns and not is_path)
    cost = value_of(result, lambda text: text.replace(",", ".")) if result and stated else None
    return Statement(row.row, path if is_path else [], cost)


def wrong_answers(
    statements: Iterable[Statement], terms: Terms, lines: list[Line], goal: Line | None
) -> Iterator[Mistake]:
    """An answer is right if it is the key's, or follows from the student's own table."""
    lesson, moves = terms.lesson, {(line.parent, line.point) for line in lines}
    standing = {(line.parent, line.point) for line in lines if not line.crossed_out}
    statements = list(statements)
    paths = [s for s in statements if s.path][-1:]
    costs = [lesson.cost, *([goal.count] if goal and not terms.counts_steps else [])]
    for row, path, _ in paths:
        legs = set(pairwise(path))
        ends_there = goal is not None and (goal.parent, goal.point) == tuple(path[-2:])
        if path != lesson.path and not (ends_there and legs <= (standing or moves)):
            message = f"Following From back from the goal does not give {chain(path)}."
            yield Mistake("wrong answer", row, str(path[-1]), message)
        if None not in (steps := [terms.step(*leg) for leg in legs]):
            costs.append(sum(filter(None, steps)))
    allowed = terms.tolerance * max(len(lesson.path) - 1, 1)
    for row, _, cost in [s for s in statements if s.cost is not None][-1:]:
        readings = {cost or 0, (cost or 0) / terms.scale}
        if not any(abs(a - b) <= allowed for a in readings for b in costs if b is not None):
            message = f"The cost {cost} is not that of the path which your table gives."
            yield Mistake("wrong answer", row, "", message)
