"""`worksheet`: a sheet and its key, written to files or streams."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from planner.errors import InputError
from planner.formats.files import FilePath
from planner.problems import AnyProblem, Lesson, TraceOptions, exercise_of, trace
from planner.render.destinations import Destination, check_destinations, deliver, format_for
from planner.render.diagrams.diagram import diagram_for
from planner.render.document import Document
from planner.render.page import printing
from planner.render.sheets.worksheet import Worksheet
from planner.render.writers.layout import lay_out


def worksheet(
    problem: AnyProblem,
    sheet: Destination | None = None,
    solution: Destination | None = None,
    *,
    format: str | None = None,
    layout: str | None = None,
    paper: str = "a4",
    distances: str | None = None,
    protect: Iterable[FilePath] = (),
    **options: Unpack[TraceOptions],
) -> list[Path]:
    """Write a blank sheet and its solution. Returns the files that were written.

    Args:
        problem: Anything that `trace` takes, or what it returns.
        sheet: A file or a binary stream for the blank sheet.
        solution: The same for the sheet filled in.
        format: pdf, png or svg. By default a file's extension tells, and a stream gets pdf.
        layout: table, lists or tree. The default suits the problem.
        paper: a4 or letter.
        distances: How students get a scene's distances: ruler, coordinates or table.
        protect: Files that must not be written over.
        options: As for `trace`.
    """
    wanted = [(to, filled) for to, filled in ((sheet, False), (solution, True)) if to]
    if not wanted:
        raise InputError("nothing to write; give `sheet=`, `solution=` or both")
    protect = list(protect)
    kinds = [format_for(to, format, printing.FORMATS, "pdf") for to, _ in wanted]
    check_destinations([to for to, _ in wanted], protect)
    made = Worksheet(
        printable_lesson(problem, options), layout=layout, paper=paper, distances=distances
    )
    written = [
        (to, _write(made.document(filled), kind)) for (to, filled), kind in zip(wanted, kinds)
    ]
    return deliver(written, protect)


def printable_lesson(problem: AnyProblem, options: TraceOptions) -> Lesson:
    """`trace`, which refuses a problem too large to print before searching it."""
    if isinstance(problem, Lesson):
        return trace(problem, **options)
    rules = options.copy()
    exercise = exercise_of(problem, rules.pop("start", None), rules.pop("finish", None))
    diagram_for(exercise)
    return trace(exercise, **rules)


def _write(document: Document, kind: str) -> list[bytes]:
    """One file's contents, or a picture for each page."""
    pages = lay_out(document)
    return [printing.pdf(pages)] if kind == "pdf" else [printing.picture(p, kind) for p in pages]
