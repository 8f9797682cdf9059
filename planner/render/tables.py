"""The distance table as text, and its CSV and Markdown forms."""

import re
from collections.abc import Callable, Sequence

from planner.formats.tables.spreadsheets import csv_bytes
from planner.problems import Lesson
from planner.render import wording
from planner.search import Entry


def struck_out(lesson: Lesson, entry: Entry) -> list[list[tuple[str, bool]]]:
    """Each cell's values, and whether each is struck out. A crossed-out row keeps its turn."""
    return [
        [
            (value, i < len(values) or (entry.row.crossed_out and column != "taken"))
            for i, value in enumerate(values, 1)
        ]
        for column, values in lesson.cells(entry).items()
    ]


def marked_up(lesson: Lesson, entry: Entry, escape: Callable[[str], str], strike: str) -> list[str]:
    """A row's cells in a markup language. `strike` is a format for struck-out text."""
    return [
        " ".join(strike % escape(text) if struck else escape(text) for text, struck in cell)
        for cell in struck_out(lesson, entry)
    ]


def answer_form(lesson: Lesson, layout: str) -> bytes:
    """What a sheet asks for, to be typed in. It holds only the start."""
    numbers, start = lesson.number_columns, lesson.exercise.start
    known = (0 if column in ("g", "depth") else "" for column in numbers)
    rows: list[Sequence[object]] = [
        ("point", "from", *numbers, "crossed_out", "taken"),
        (start, "", *known, "", ""),
    ]
    if layout == "lists" and lesson.lists_show_the_work:
        heading = f"open (each with its {wording.score_name(lesson)} in brackets)"
        rows = [("step", "taken", heading, "closed"), (0, "", start, "")]
    spare = [()] * (10 * (len(lesson.rows) // 10 + 2))
    rows += [*spare, ("Path:",), ("Length:" if lesson.exercise.measured else "Cost:",)]
    return csv_bytes([*row, *[""] * (len(rows[0]) - len(row))] for row in rows)


def csv_table(lesson: Lesson) -> bytes:
    """The rows with their final values."""
    numbers = lesson.number_columns
    rows: list[Sequence[object]] = [("point", "from", *numbers, "crossed_out", "taken")]
    for entry in lesson.table:
        row, cells = entry.row, lesson.cells(entry)
        values, taken = (
            (cells[column][-1] for column in numbers),
            cells["taken"][0].replace(",", ""),
        )
        rows.append((row.point, row.parent, *values, "yes" * row.crossed_out, taken))
    return csv_bytes(rows)


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~$&#!])", r"\\\1", text)


def markdown_table(lesson: Lesson) -> bytes:
    rows = [
        list(lesson.columns.values()),
        [":--", ":--", *["--:"] * (len(lesson.columns) - 2)],
        *(marked_up(lesson, entry, _markdown, "~~%s~~") for entry in lesson.table),
    ]
    lines = ["| " + " | ".join(row) + " |" for row in rows]
    for sentence in f"Answer: {wording.answer(lesson)}", *wording.notes(lesson):
        lines += ["", _markdown(sentence)]
    return ("\n".join(lines) + "\n").encode()


WRITERS = {"csv": csv_table, "md": markdown_table}
