"""`worksheet`: a sheet, its key and its figure, written to files or streams."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Unpack

from planner.errors import InputError, check_keywords
from planner.formats.files import FilePath
from planner.problems import AnyProblem, Lesson, exercise_of, trace
from planner.problems.rules import SharedOptions, strategy_named
from planner.problems.scheme import SchemeLike
from planner.render.destinations import Destination, check_destinations, deliver, format_for
from planner.render.diagrams.diagram import diagram_for
from planner.render.sheets.worksheet import Worksheet, document
from planner.render.writers.writing import (
    DOCUMENT_FORMATS,
    FIGURE_FORMATS,
    write_document,
    write_figure,
)
from planner.text import optional_text


def worksheet(
    problem: AnyProblem | Sequence[AnyProblem | Sequence[Lesson]],
    sheet: Destination | None = None,
    solution: Destination | None = None,
    *,
    figure: Destination | None = None,
    format: str | None = None,
    fragment: bool = False,
    strategy: str | Sequence[str] | None = None,
    ask: str | Sequence[str] = (),
    title: str | None = None,
    instructions: str | None = None,
    layout: str | None = None,
    paper: str = "a4",
    distances: str | None = None,
    scheme: SchemeLike | None = None,
    protect: Iterable[FilePath] = (),
    **options: Unpack[SharedOptions],
) -> list[Path]:
    """Write a blank sheet and its solution. Returns the files that were written.

    Args:
        problem: Anything that `trace` takes, or what it returns; or a list of those, for a
            question each. In that list, a list of lessons of one exercise gives a question's parts.
        sheet: A file or a binary stream for the blank sheet.
        solution: The same for the sheet filled in.
        figure: The same for the figure alone, with no answer on it.
        format: pdf, png, svg, docx or tex. By default a file's extension tells, and a stream
            gets pdf.
        fragment: Whether to leave the preamble out of LaTeX, for `\\input`.
        strategy: As for `trace`; or several, for parts (a), (b) and so on.
        ask: Questions on the heuristic: admissible, consistent, distances or "range:POINT".
        title: The heading, in place of the problem's own.
        instructions: none, short, full (the default), or your own text.
        layout: table, lists, tree or order. The default suits the problem.
        paper: a4 or letter.
        distances: How students get a scene's distances: ruler, coordinates or table.
        scheme: The weights of order, arithmetic and answer, which the solution prints.
        protect: Files that must not be written over.
        options: As for `trace`.
    """
    check_keywords(options, SharedOptions.__annotations__)
    wanted = [(to, filled) for to, filled in ((sheet, False), (solution, True)) if to]
    if not (wanted or figure):
        raise InputError("nothing to write; give `sheet=`, `solution=` or `figure=`")
    protect = list(protect)
    kinds = [format_for(to, format, DOCUMENT_FORMATS, "pdf") for to, _ in wanted]
    figure_kind = figure and format_for(figure, format, FIGURE_FORMATS, "pdf")
    if fragment and not {"tex", "tikz"} & {*kinds, figure_kind}:
        raise InputError("`fragment=True` is for LaTeX; write a .tex file, or leave it out")
    check_destinations([to for to in (sheet, solution, figure) if to], protect)

    problems = problem if isinstance(problem, (list, tuple)) else [problem]
    questions = [parts_of(each, strategy, options) for each in problems]
    if not (questions and all(questions)):
        raise InputError("there is no problem to print; give at least one")
    # A way to give distances is for the scenes, where there are other problems too.
    has_scene = any(parts[0].exercise.measured for parts in questions)
    sheets = [
        Worksheet(
            *parts,
            layout=layout,
            paper=paper,
            distances=distances if parts[0].exercise.measured or not has_scene else None,
            instructions=instructions,
            ask=ask,
            scheme=scheme,
        )
        for parts in questions
    ]
    heading = optional_text(title, "the title")
    written = [
        (to, write_document(document(sheets, filled, heading), kind, fragment))
        for (to, filled), kind in zip(wanted, kinds)
    ]
    if figure and figure_kind:
        written.append((figure, [write_figure(s.figure(), figure_kind, fragment) for s in sheets]))
    return deliver(written, protect)


def parts_of(
    problem: Any, strategy: str | Sequence[str] | None, options: SharedOptions
) -> list[Lesson]:
    """A lesson for each strategy. A problem too large to print is refused before it is searched."""
    if isinstance(problem, (list, tuple)):
        return [part for lesson in problem for part in parts_of(lesson, strategy, options)]
    rules = options.copy()
    if not isinstance(problem, Lesson):
        problem = exercise_of(problem, rules.pop("start", None), rules.pop("finish", None))
        diagram_for(problem)
    if not strategy:
        return [trace(problem, **rules)]
    names = list(map(strategy_named, [strategy] if isinstance(strategy, str) else strategy))
    unweighted: SharedOptions = {**rules, "weight": None} if "astar" in names else rules
    return [
        trace(problem, strategy=name, **(rules if name == "astar" else unweighted))
        for name in names
    ]
