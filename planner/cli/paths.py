"""The commands for one scene and its path: solve and convert."""

from typing import Annotated, Any

from typer import Exit, Option

import planner
from planner.cli import options as o
from planner.cli.terminal import coordinates_line, print_json, tell, wrote
from planner.errors import about
from planner.formats.files import format_of
from planner.formats.outputs import check_outputs, write_files
from planner.formats.results import path_document
from planner.render.exports import PATH_FORMATS, length_text, path_bytes
from planner.scene.domain import show
from planner.scene.units import metres_in
from planner.text import chain, counted

_MOST_POINTS = 40


def solve(
    file: o.ProblemFile,
    output: Annotated[
        str | None, o.output("A plot (.png, .svg, .pdf), or the scene with its path (.geojson).")
    ] = None,
    centred: Annotated[
        bool | None,
        Option(
            "--centred/--no-centred",
            help="Draw the route down the middle of the corridors, as for a pictured maze.",
        ),
    ] = None,
    graph: Annotated[bool, Option("--graph", help="Plot the visibility graph too.")] = False,
    as_json: o.AsJson = False,
    clearance: o.Clearance = None,
    snap: o.Snap = False,
    unit: o.Unit = None,
    *,
    reading: o.Reading,
) -> None:
    """Find the true shortest path.

    Example: planner solve example:maze -o path.png
    """
    kind = output and format_of(output, PATH_FORMATS)
    check_outputs([output] if output else [], reading.inputs(file))
    if (graph or centred) and kind in (None, "geojson"):
        flag = "--graph" if graph else "--centred"
        raise planner.InputError(f"{flag} is for a plot; add -o with a .png, .svg or .pdf")
    problem: Any = (
        reading.problem(file) if clearance is None and not unit else reading.scene(file, clearance)
    )
    _tell_ends_found(problem)
    with about(file):
        if unit:
            metres_in(problem, unit)
        try:
            path = planner.solve(problem, snap=snap)
        except planner.NoPath:
            path = None
        if kind:
            drawn = path_bytes(problem, path, kind, graph=graph, centred=centred, unit=unit)
            write_files({output: drawn}, o.also_read(problem))
            wrote(output)
    for end, distance in zip(("start", "finish"), path.moved if path else ()):
        if distance:
            tell(
                f"Moved the {end} by {length_text(problem, distance, unit)} to the nearest "
                "free point."
            )
    if as_json:
        print_json(path_document(problem, path))
    else:
        _print_path(problem, path, unit)
    raise Exit(0 if path else 1)


def _tell_ends_found(problem: Any) -> None:
    if (
        (picture := getattr(problem, "picture", None))
        and problem.start
        and problem.finish
        and picture.about_ends
    ):
        tell(picture.about_ends)


def _print_path(problem: object, path: planner.Path | None, unit: str | None) -> None:
    scene = problem if isinstance(problem, planner.Scene) else None
    if path is None:
        print("No path joins the start to the finish.")
    else:
        curved = scene and (scene.crs or scene.clearance)
        points: list[Any] = [(round(p[0], 6), round(p[1], 6)) if curved else p for p in path.points]
        points = [show(point) if scene else point for point in points]
        if len(points) > _MOST_POINTS:
            points[5:-5] = [f"({len(points) - 10:,} more; --json lists all)"]
        print(f"Length: {length_text(problem, path.length, unit)}\nPath: {chain(points)}")
    if scene:
        print(coordinates_line(scene.coordinates))


def convert(
    file: o.SceneFile,
    output: Annotated[str, o.output("The scene (.geojson).")],
    *,
    reading: o.Reading,
) -> None:
    """Turn a drawing, picture or Moving AI map into a GeoJSON scene.

    Example: planner convert maze.png -o maze.geojson
    """
    format_of(output, ["geojson", "json"])
    check_outputs([output], reading.inputs(file))
    scene = reading.scene(file)
    _tell_ends_found(scene)
    write_files({output: planner.dumps(scene)}, o.also_read(scene))
    wrote(output)
    tell(
        f"{counted(len(scene.shapes), 'shape')}, {scene.vertex_count:,} vertices. "
        f"{coordinates_line(scene.coordinates)}"
    )
