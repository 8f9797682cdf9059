"""Reading any problem file, and writing one."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from planner.errors import InputError, about, choice, quote
from planner.formats import geojson, graphs
from planner.formats.examples import PREFIX, example
from planner.formats.files import FilePath, json_text, parse_json, read_bytes, write_files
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


def load(
    file: FilePath, *, coordinates: str | None = None, start: Any = None, finish: Any = None
) -> Any:
    """Read a Scene, Graph or Grid from a file, from `example:NAME`, or from `-` (standard input).

    `coordinates` is "planar" or "lonlat", and overrides the file. So do `start` and `finish`.
    """
    with about(file):
        source = locate(file)
        return loads(read_bytes(source), coordinates=coordinates, start=start, finish=finish)


def loads(
    data: bytes, *, coordinates: str | None = None, start: Any = None, finish: Any = None
) -> Any:
    """`load` for a file's contents."""
    coordinates = coordinates and choice(coordinates, ("planar", "lonlat"), "coordinates")
    document = parse_json(data)
    if graphs.is_graph_or_grid(document):
        return graphs.read_graph_or_grid(document, start, finish)
    scene = geojson.read_scene(document, coordinates)
    return scene.replace(start=_typed(start, "start"), finish=_typed(finish, "finish"))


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
    """A problem as the contents of a file that `loads` reads back."""
    if isinstance(problem, Scene):
        return json_text(geojson.scene_document(problem)).encode()
    return json_text(graphs.graph_or_grid_document(problem)).encode()


def save(problem: Loaded, file: FilePath) -> None:
    """Write a Scene as GeoJSON, or a Graph or Grid as JSON."""
    write_files({file: dumps(problem)})
