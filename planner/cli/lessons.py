"""The commands for one classroom problem: trace and worksheet."""

from typing import Annotated, cast

from typer import Exit, Option

import planner
from planner.cli import options as o
from planner.cli.terminal import coordinates_line, print_json, print_trace, tell, wrote
from planner.errors import about
from planner.formats.files import format_of
from planner.formats.outputs import check_outputs
from planner.formats.results import trace_document
from planner.problems import TraceOptions
from planner.render import wording
from planner.render.exports import TRACE_FORMATS


def trace(
    file: o.ProblemFile,
    output: Annotated[
        str | None,
        o.output(
            "A page to step through (.html), slides (.pdf), an animation (.gif) or the table "
            "(.csv, .md, .tex)."
        ),
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Tell each step in words.")] = False,
    as_json: o.AsJson = False,
    *,
    rules: o.Rules,
    reading: o.Reading,
) -> None:
    """Run A* step by step, as it is done by hand.

    Example: planner trace example:three-goals --revisit visited --explain
    """
    if output:
        format_of(output, TRACE_FORMATS)
        check_outputs([output], o.inputs(file, rules.heuristic))
    problem = reading.problem(file)
    with about(file):
        lesson = planner.trace(problem, **rules.options())
        if output:
            planner.export(lesson, output)
            wrote(output)
    if as_json:
        told = (
            {"explanation": [text for _, text in wording.explanations(lesson)]} if explain else {}
        )
        print_json(trace_document(lesson) | told)
        for note in wording.notes(lesson):
            tell(note)
    else:
        print_trace(lesson, explain)
    raise Exit(0 if lesson.path else 1)


def worksheet(
    file: o.ProblemFile,
    output: Annotated[str | None, o.output("The blank sheet: .pdf, .png or .svg.")] = None,
    solution: Annotated[str | None, Option(help="The sheet filled in.", metavar="FILE")] = None,
    layout: o.Layout = None,
    paper: o.Paper = None,
    distances: o.Distances = None,
    *,
    rules: o.Rules,
    reading: o.Reading,
) -> None:
    """Make a worksheet and its solution.

    Example: planner worksheet example:puzzle -o sheet.pdf --solution key.pdf
    """
    from planner.render.worksheets import printable_lesson

    if not (output or solution):
        raise planner.InputError("nothing to write; give -o SHEET, --solution KEY or both")
    problem = reading.problem(file)
    with about(file):
        lesson = printable_lesson(problem, cast(TraceOptions, rules.options()))
        protect = o.inputs(file, rules.heuristic)
        wrote(
            *planner.worksheet(
                lesson,
                output,
                solution,
                layout=layout,
                paper=paper or "a4",
                distances=distances,
                protect=protect,
            )
        )
    if coordinates := lesson.exercise.facts().get("coordinates"):
        tell(coordinates_line(coordinates))
    for note in wording.notes(lesson):
        tell(note)
    if not lesson.path:
        tell(wording.answer(lesson))
        raise Exit(1)
