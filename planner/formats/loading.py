"""Reading any problem file, and writing one."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

from planner.errors import InputError, about, check_keywords, choice, quote
from planner.formats import graphs
from planner.formats.examples import PREFIX, example
from planner.formats.files import (
    FilePath,
    contents_of,
    first_character,
    json_text,
    parse_json,
    read_bytes,
)
from planner.formats.outputs import write_files
from planner.formats.scenes import geojson
from planner.problems import Graph, Grid
from planner.problems.heuristics import HEURISTICS
from planner.scene import Scene

Loaded = Scene | Graph | Grid


def locate(file: FilePath) -> FilePath:
    """The file that a name such as `example:puzzle` stands for."""
    return (
        example(file.removeprefix(PREFIX))
        if isinstance(file, str) and file.startswith(PREFIX)
        else file
    )


class LoadOptions(TypedDict, total=False):
    """The options that `load` describes."""

    coordinates: str | None
    start: Any
    finish: Any
    within: Sequence[float] | str | None
    fence: bool


def load(file: FilePath, **options: Unpack[LoadOptions]) -> Loaded:
    """Read a Scene, Graph or Grid.

    Args:
        file: GeoJSON, JSON, SVG, PNG, JPEG or a Moving AI map; "example:NAME"; or "-" for
            standard input.
        coordinates: "planar" or "lonlat", whatever the file says.
        start: A start in place of the file's: (x, y) in a scene, and otherwise a name.
        finish: A finish in place of the file's, or a list of them.
        within: (west, south, east, north), to cut that box out of a scene.
        fence: Whether to close the way round the outside of a pictured maze, as is the default.
    """
    with about(file):
        return loads(read_bytes(locate(file)), **options)


def loads(data: bytes | str, **options: Unpack[LoadOptions]) -> Loaded:
    """Read a Scene, Graph or Grid from a file's contents.

    Args:
        data: The contents, as bytes or text.
        options: As for `load`.
    """
    check_keywords(options, LoadOptions.__annotations__)
    return _read(contents_of(data), **options)


def _read(
    data: bytes,
    *,
    coordinates: str | None = None,
    start: Any = None,
    finish: Any = None,
    within: Sequence[float] | str | None = None,
    fence: bool = True,
) -> Loaded:
    coordinates = coordinates and choice(coordinates, ("planar", "lonlat"), "coordinates")
    if kind := picture_kind(data):
        from planner.formats.pictures.reading import read_picture  # loads Pillow

        _check_planar(coordinates, "a picture")
        scene = read_picture(data, kind, fence)
    elif graphs.is_graph_or_grid(document := parse_json(data)):
        _check_planar(coordinates, "a graph or a grid")
        if within is not None:
            raise InputError("`within=` cuts a region out of a scene, not a graph or a grid")
        return graphs.read_graph_or_grid(document, start, finish)
    else:
        scene = geojson.read_scene(document, coordinates)
    scene = scene if within is None else scene.within(within)
    return scene.replace(start=_typed(start, "start"), finish=_typed(finish, "finish"))


def _check_planar(coordinates: str | None, what: str) -> None:
    if coordinates == "lonlat":
        raise InputError(f'{what} has no longitude and latitude; leave out `coordinates="lonlat"`')


def picture_kind(data: bytes) -> str | None:
    if data.startswith((b"\x89PNG", b"\xff\xd8\xff")):
        return "raster"
    if data.startswith((b"GIF8", b"BM", b"RIFF", b"II*", b"MM\0*", b"%PDF", b"PK\x03")):
        raise InputError("this kind of file is not read; save it as GeoJSON, SVG, PNG or JPEG")
    if (
        data.startswith((b"\0\0\x27\x0a", b"SQLite format", b"fgb", b"\x1e{"))
        or b"<kml" in data[:500]
    ):
        raise InputError("this GIS format is not read; convert it to GeoJSON with ogr2ogr or QGIS")
    if first_character(data) == b"<":
        return "svg"
    return "map" if re.match(rb"\W*(type|height|width) ", data[:99], re.I) else None


def _typed(end: Any, role: str) -> Any:
    """An end, or several, with any text read as X,Y."""
    if isinstance(end, list) and all(isinstance(item, str) for item in end):
        return [_typed(item, role) for item in end]
    if not isinstance(end, str):
        return end
    try:
        x, y = map(float, end.strip("()[] ").replace("−", "-").split(","))
    except ValueError:
        raise InputError(
            f"the {role} {quote(end)} is not a point; write X,Y, such as -3,4.5"
        ) from None
    return x, y


def load_heuristic(name_or_file: str) -> str | Mapping[str, Any]:
    """A heuristic's name, or the table in a JSON file."""
    named = name_or_file.strip().lower() in HEURISTICS
    if named or not (os.path.exists(name_or_file) or Path(name_or_file).suffix):
        return choice(name_or_file, HEURISTICS, "heuristic")
    with about(name_or_file):
        table = parse_json(read_bytes(name_or_file))
        if not isinstance(table, Mapping):
            raise InputError('a heuristic table maps names to values, such as {"A": 7, "B": 3}')
        return table


def dumps(problem: Loaded) -> bytes:
    """The contents of a file that `loads` reads back as the same problem.

    Args:
        problem: A Scene, Graph or Grid. Names that are not text come back as text.
    """
    if isinstance(problem, Scene):
        return json_text(geojson.scene_document(problem)).encode()
    return json_text(graphs.exercise_document(problem)).encode()


def save(problem: Loaded, file: FilePath) -> None:
    """Write a file that `load` reads back as the same problem.

    Args:
        problem: A Scene, written as GeoJSON, or a Graph or Grid, written as JSON.
        file: Where to write it.
    """
    write_files({file: dumps(problem)})
