"""The commands for one classroom problem: trace and worksheet."""

from typing import Annotated

from typer import Exit, Option

import planner
from planner.cli import options as o
from planner.cli.terminal import coordinates_line, print_json, print_trace, tell, wrote
from planner.errors import about
from planner.formats.files import check_outputs, format_of
from planner.formats.results import trace_document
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
    revisit: o.Revisit = None,
    ties: o.Ties = None,
    heuristic: o.Heuristic = None,
    decimals: o.Decimals = None,
    start: o.Start = None,
    finish: o.Finish = None,
    within: o.Within = None,
    planar: o.Planar = False,
    lonlat: o.Lonlat = False,
) -> None:
    """Run A* step by step, as it is done by hand.

    Example: planner trace example:three-goals --revisit visited --explain
    """
    if output:
        format_of(output, TRACE_FORMATS)
        check_outputs([output], o.inputs(file, heuristic))
    problem = o.open_problem(file, planar, lonlat, start=start, finish=finish, within=within)
    with about(file):
        lesson = planner.trace(problem, **o.rules(revisit, ties, heuristic, decimals))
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
    paper: o.Paper = "a4",
    distances: o.Distances = None,
    revisit: o.Revisit = None,
    ties: o.Ties = None,
    heuristic: o.Heuristic = None,
    decimals: o.Decimals = None,
    start: o.Start = None,
    finish: o.Finish = None,
    within: o.Within = None,
    planar: o.Planar = False,
    lonlat: o.Lonlat = False,
) -> None:
    """Make a worksheet and its solution.

    Example: planner worksheet example:puzzle -o sheet.pdf --solution key.pdf
    """
    from planner.render.diagrams.choosing import check_printable

    if not (output or solution):
        raise planner.InputError("nothing to write; give -o SHEET, --solution KEY or both")
    problem = o.open_problem(file, planar, lonlat, start=start, finish=finish, within=within)
    with about(file):
        exercise = planner.problems.exercise_of(problem)
        check_printable(exercise)
        lesson = planner.trace(exercise, **o.rules(revisit, ties, heuristic, decimals))
        protect = o.inputs(file, heuristic)
        wrote(
            *planner.worksheet(
                lesson,
                output,
                solution,
                layout=layout,
                paper=paper,
                distances=distances,
                protect=protect,
            )
        )
    if isinstance(problem, planner.Scene):
        tell(coordinates_line(problem))
    for note in wording.notes(lesson):
        tell(note)
    if not lesson.path:
        tell(wording.answer(lesson))
        raise Exit(1)
