"""The options that commands share, and opening a problem with them."""

from typing import Annotated, Any

from typer import Argument, Option

from planner.errors import InputError, about
from planner.formats.loading import load, load_heuristic, locate
from planner.problems.heuristics import HEURISTICS
from planner.scene import Scene
from planner.search import REVISIT, TIES


def _rule(text: str, metavar: str) -> Any:
    return Option(help=text, metavar=metavar, rich_help_panel="Rules of the search")


def _reading(*names: str, text: str, metavar: str | None = None) -> Any:
    return Option(*names, help=text, metavar=metavar, rich_help_panel="Reading the problem")


ProblemFile = Annotated[
    str,
    Argument(
        metavar="PROBLEM",
        help="A scene, graph or grid: a file, example:NAME, or - for standard input.",
    ),
]
SceneFile = Annotated[
    str,
    Argument(
        metavar="SCENE",
        help="GeoJSON, SVG, PNG, JPEG or .map; example:NAME; or - for standard input.",
    ),
]
Start = Annotated[
    str | None, _reading(text="The start: X,Y, or a name in a graph or grid.", metavar="X,Y")
]
Finish = Annotated[
    list[str] | None,
    _reading(text="The finish. Repeat it for the nearest of several.", metavar="X,Y"),
]
Planar = Annotated[bool, _reading("--planar", text="Coordinates are plain x and y.")]
Lonlat = Annotated[bool, _reading("--lonlat", text="Coordinates are longitude and latitude.")]
Within = Annotated[
    str | None, _reading(text="Cut out this region, and stay inside it.", metavar="W,S,E,N")
]
Fence = Annotated[bool, _reading(text="Close the way round the outside of a pictured maze.")]
Clearance = Annotated[
    float, Option(help="Keep this far from every outline; metres on the Earth.", metavar="R")
]
Snap = Annotated[bool, Option("--snap", help="Move a blocked end to the nearest free point.")]
Unit = Annotated[str | None, Option(help="Lengths on the Earth in m, km or nmi.", metavar="NAME")]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]

Revisit = Annotated[
    str | None,
    _rule(f"For a point seen before: {', '.join(REVISIT)}. The first is the default.", "RULE"),
]
Ties = Annotated[
    str | None, _rule(f"For equal totals: {', '.join(TIES)}. The first is the default.", "RULE")
]
Heuristic = Annotated[
    str | None,
    _rule(f"{', '.join(HEURISTICS)}, or a JSON file that maps names to values.", "NAME|FILE"),
]
Decimals = Annotated[int | None, _rule("Decimals to round lengths to; 2 by default.", "N")]

Layout = Annotated[
    str | None, Option(help="table, lists or tree. The default suits the problem.", metavar="NAME")
]
Paper = Annotated[str, Option(help="a4 or letter.", metavar="SIZE")]
Distances = Annotated[
    str | None,
    Option(
        help=(
            "How students get a scene's distances: ruler, coordinates or table. By default, the "
            "first that works."
        ),
        metavar="WAY",
    ),
]


def output(text: str) -> Any:
    return Option("--output", "-o", help=text, metavar="FILE")


def coordinates(planar: bool, lonlat: bool) -> str | None:
    if planar and lonlat:
        raise InputError("--planar and --lonlat contradict each other; give one")
    return "planar" if planar else "lonlat" if lonlat else None


def open_problem(file: str, planar: bool, lonlat: bool, **options: Any) -> Any:
    return load(file, coordinates=coordinates(planar, lonlat), **options)


def open_scene(
    file: str, planar: bool, lonlat: bool, clearance: float = 0, **options: Any
) -> Scene:
    problem = open_problem(file, planar, lonlat, **options)
    with about(file):
        if not isinstance(problem, Scene):
            raise InputError("this needs a polygon scene, not a graph or a grid")
        return problem.replace(clearance=clearance)


def rules(
    revisit: str | None, ties: str | None, heuristic: str | None, decimals: int | None
) -> dict[str, Any]:
    table = heuristic and load_heuristic(heuristic)
    return {"revisit": revisit, "ties": ties, "heuristic": table, "decimals": decimals}


def inputs(*files: str | None) -> list[Any]:
    """The files that a command reads, which it must not write over."""
    return [locate(file) for file in files if file]
