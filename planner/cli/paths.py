"""The command for one shortest path."""

from typing import Annotated

from typer import Exit, Option

import planner
from planner.cli import options as o
from planner.cli.terminal import coordinates_line, print_json, wrote
from planner.errors import about
from planner.formats.files import check_outputs, format_of, write_files
from planner.formats.results import path_document
from planner.render.exports import PATH_FORMATS, length_text, path_bytes
from planner.render.wording import chain
from planner.scene.ground import show

_MOST_POINTS = 40


def solve(
    file: o.ProblemFile,
    output: Annotated[
        str | None, o.output("A plot (.png, .svg, .pdf), or the scene with its path (.geojson).")
    ] = None,
    graph: Annotated[bool, Option("--graph", help="Plot the visibility graph too.")] = False,
    as_json: o.AsJson = False,
    start: o.Start = None,
    finish: o.Finish = None,
    planar: o.Planar = False,
    lonlat: o.Lonlat = False,
) -> None:
    """Find the true shortest path.

    Example: planner solve example:maze -o path.png
    """
    kind = output and format_of(output, PATH_FORMATS)
    check_outputs([output] if output else [], o.inputs(file))
    problem = o.open_problem(file, planar, lonlat, start=start, finish=finish)
    with about(file):
        try:
            path = planner.solve(problem)
        except planner.NoPath:
            path = None
        if kind:
            write_files({output: path_bytes(problem, path, kind, graph=graph)})
            wrote(output)
    if as_json:
        print_json(path_document(problem, path))
    else:
        _print_path(problem, path)
    raise Exit(0 if path else 1)


def _print_path(problem: object, path: planner.Path | None) -> None:
    scene = problem if isinstance(problem, planner.Scene) else None
    if path is None:
        print("No path joins the start to the finish.")
    else:
        points = [show(point) if scene else point for point in path.points]
        if len(points) > _MOST_POINTS:
            points[5:-5] = [f"({len(points) - 10:,} more; --json lists all)"]
        print(f"Length: {length_text(problem, path.length)}\nPath: {chain(points)}")
    if scene:
        print(coordinates_line(scene))
