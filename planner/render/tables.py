"""The distance table as text, and its CSV, Markdown and LaTeX forms."""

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


def csv_table(lesson: Lesson, blank: bool = False) -> bytes:
    """The rows with their final values. The blank form holds only the start."""
    rows: list[Sequence[object]] = [("point", "from", "g", "h", "f", "crossed_out", "taken")]
    if blank:
        return csv_bytes([*rows, (lesson.exercise.start, "", 0, "", "", "", "")])
    for entry in lesson.table:
        row, cells = entry.row, lesson.cells(entry)
        numbers = (cells[column][-1] for column in "ghf")
        taken = cells["taken"][0].replace(",", "")
        rows.append((row.point, row.parent, *numbers, "yes" * row.crossed_out, taken))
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


_LATEX = {
    **{character: "\\" + character for character in "#$%&{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # not an option of the \\ before it
    "_": r"\texttt{\char95}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "-": "{-}",
    "′": "$'$",
    "→": r"$\to$",
    "–": "--",
}


def _latex(text: str) -> str:
    return text.translate(str.maketrans(_LATEX))


def latex_table(lesson: Lesson) -> bytes:
    """A whole document that needs only base LaTeX; the longtable can be lifted out."""
    lines = [
        r"\documentclass{article}",
        r"\usepackage{longtable}",
        r"\newcommand{\struck}[1]{{\sbox0{#1}\makebox[0pt][l]{\rule[0.55ex]{\wd0}{0.4pt}}\usebox0}}",
        r"\begin{document}",
        r"\begin{longtable}{llrrrr}",
        r"\hline " + " & ".join(lesson.columns.values()) + r" \\ \hline \endhead",
    ]
    table = lesson.table
    for entry, following in zip(table, [*table[1:], None]):
        ends_batch = following is None or following.step != entry.step
        lines.append(
            " & ".join(marked_up(lesson, entry, _latex, r"\struck{%s}"))
            + r" \\"
            + r" \hline" * ends_batch
        )
    lines.append(r"\end{longtable}")
    for sentence in f"Answer: {wording.answer(lesson)}", *wording.notes(lesson):
        lines += ["", _latex(sentence)]
    return "\n".join([*lines, r"\end{document}", ""]).encode()


WRITERS = {"csv": csv_table, "md": markdown_table, "tex": latex_table}
