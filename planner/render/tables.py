"""The distance table as text, and its CSV, Markdown and LaTeX forms."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from planner.formats.tables.spreadsheets import csv_bytes
from planner.problems import Lesson
from planner.render import wording

HEADINGS = ("Point", "From", "Path g", "Heuristic h", "Total f", "Taken")


class Entry(NamedTuple):
    """One row as it is written down."""

    number: int
    point: str
    parent: str
    g: tuple[str, ...]  # every value that it has had; all but the last are struck out
    h: str
    f: tuple[str, ...]
    taken: tuple[str, ...]  # its places in the order of leaving Open
    batch: int
    crossed_out: bool = False
    dead_end: bool = False

    @property
    def cells(self) -> tuple[tuple[str, ...], ...]:
        taken = "dead end" if self.dead_end else ", ".join(self.taken)
        return (self.point,), (self.parent,), self.g, (self.h,), self.f, (taken,)


def entries(lesson: Lesson, until: int | None = None) -> list[Entry]:
    """The table at the end, or after step `until`."""
    table: list[Entry] = []
    show, turn = lesson.show, 0
    for batch, events in enumerate(lesson.batches[: None if until is None else until + 1]):
        for kind, row, _ in events:
            if kind == "added":
                parent = "–" if row.parent is None else str(row.parent)
                table.append(
                    Entry(
                        row.number,
                        str(row.point),
                        parent,
                        (show(row.g),),
                        show(row.h),
                        (show(row.f),),
                        (),
                        batch,
                    )
                )
            entry = table[row.number]
            if kind == "lowered":
                entry = entry._replace(g=(*entry.g, show(row.g)), f=(*entry.f, show(row.f)))
            elif kind in ("taken", "reached"):
                turn += 1
                entry = entry._replace(taken=(*entry.taken, str(turn)))
            elif kind == "crossed out":
                entry = entry._replace(crossed_out=True)
            elif kind == "dead end":
                entry = entry._replace(dead_end=True)
            table[row.number] = entry
    return table


def marked_up(entry: Entry, escape: Callable[[str], str], strike: str) -> list[str]:
    """A row's cells in a markup language. `strike` is a format for struck-out text."""
    cells = []
    for column, values in enumerate(entry.cells):
        live = 0 if entry.crossed_out and column < len(HEADINGS) - 1 else 1
        old = len(values) - live
        cells.append(
            " ".join(strike % escape(v) if i < old else escape(v) for i, v in enumerate(values))
        )
    return cells


def csv_table(lesson: Lesson, blank: bool = False) -> bytes:
    """The rows with their final values. The blank form holds only the start."""
    rows: list[Sequence[object]] = [("point", "from", "g", "h", "f", "crossed_out", "taken")]
    if blank:
        return csv_bytes([*rows, (lesson.exercise.start, "", 0, "", "", "", "")])
    for row, entry in zip(lesson.rows, entries(lesson)):
        numbers = entry.g[-1], entry.h, entry.f[-1]
        parent = "" if row.parent is None else entry.parent
        taken = "dead end" if entry.dead_end else " ".join(entry.taken)
        rows.append((entry.point, parent, *numbers, "yes" if entry.crossed_out else "", taken))
    return csv_bytes(rows)


def _markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|~$&#!])", r"\\\1", text)


def markdown_table(lesson: Lesson) -> bytes:
    rows = [HEADINGS, (":--", ":--", "--:", "--:", "--:", "--:")]
    lines = [
        "| " + " | ".join(row) + " |"
        for row in (*rows, *(marked_up(e, _markdown, "~~%s~~") for e in entries(lesson)))
    ]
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
        r"\hline " + " & ".join(HEADINGS) + r" \\ \hline \endhead",
    ]
    table = entries(lesson)
    for entry, following in zip(table, [*table[1:], None]):
        ends_batch = following is None or following.batch != entry.batch
        lines.append(
            " & ".join(marked_up(entry, _latex, r"\struck{%s}")) + r" \\" + r" \hline" * ends_batch
        )
    lines.append(r"\end{longtable}")
    for sentence in f"Answer: {wording.answer(lesson)}", *wording.notes(lesson):
        lines += ["", _latex(sentence)]
    return "\n".join([*lines, r"\end{document}", ""]).encode()


WRITERS = {"csv": csv_table, "md": markdown_table, "tex": latex_table}
