"""The commands for many paths in one scene: route and matrix."""

import sys
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from typer import Argument, Option

import planner
from planner.cli import options as o
from planner.cli.terminal import coordinates_line, progress, tell, wrote
from planner.errors import about
from planner.formats.files import FilePath, format_of, json_text
from planner.formats.outputs import check_outputs, write_files
from planner.formats.scenes import geojson
from planner.formats.tables import queries
from planner.scene.units import metres_in

Table = Annotated[str | None, o.output("The table (.csv). Without it, standard output.")]
Memory = Annotated[float, Option(help="Megabytes that the query index may take.", metavar="MB")]
Threads = Annotated[int | None, Option(help="Cores to use; all by default.", metavar="N")]


def route(
    file: o.SceneFile,
    table: Annotated[
        str,
        Argument(metavar="QUERIES", help="CSV or xlsx with start_x, start_y, finish_x, finish_y."),
    ],
    output: Table = None,
    paths: Annotated[
        str | None, Option(help="Write the paths too (.geojson).", metavar="FILE")
    ] = None,
    clearance: o.Clearance = None,
    snap: o.Snap = False,
    unit: o.Unit = None,
    memory: Memory = 1500,
    threads: Threads = None,
    encoding: o.Encoding = None,
    *,
    reading: o.Shapes,
) -> None:
    """Find the length for each row of a table of queries.

    Example: planner route harbour.geojson trips.csv -o lengths.csv --paths paths.geojson
    """
    _check(output, paths, reading.inputs(file, table))
    scene = reading.scene(file, clearance)
    asked = queries.read_queries(table, scene.coordinates == "lonlat", encoding)
    known = np.isfinite(asked.ends.sum(1))
    lengths, moved = np.full(len(known), np.inf), np.zeros((len(known), 2))
    statuses, files = np.array(["no coordinates"] * len(known), object), {}
    with about(file), progress() as report:
        scale = metres_in(scene, unit)
        router = planner.Router(scene, memory=memory, threads=threads, progress=report)
        lengths[known], statuses[known], moved[known] = router.routes(
            asked.ends[known, :2], asked.ends[known, 2:], snap=snap
        )
        if paths:
            found = []
            for i in np.flatnonzero(statuses == "ok").tolist():
                report("Tracing paths", i / len(statuses))
                path = router.path(asked.ends[i, :2], asked.ends[i, 2:], snap=snap)
                columns = {
                    f"input_{k}" if k.lower() in ("role", "length") else k: v
                    for k, v in zip(asked.header, asked.rows[i])
                }
                found.append(
                    geojson.feature(
                        path.__geo_interface__, **columns, role="path", length=path.length / scale
                    )
                )
            files[paths] = json_text(geojson.collection(scene, found)).encode()
    added: dict[str, Any] = {
        "length": map(queries.length_cell, lengths / scale),
        "status": statuses,
    }
    for end, column in zip(("start_moved", "finish_moved"), moved.T / scale) if snap else ():
        added[end] = map(queries.length_cell, column)
    _deliver(queries.routes_bytes(asked, added), output, files, scene, list(statuses))


def matrix(
    file: o.SceneFile,
    places: Annotated[
        str, Argument(metavar="POINTS", help="CSV or xlsx with name, x, y; or GeoJSON points.")
    ],
    output: Table = None,
    clearance: o.Clearance = None,
    snap: o.Snap = False,
    unit: o.Unit = None,
    memory: Memory = 1500,
    threads: Threads = None,
    encoding: o.Encoding = None,
    *,
    reading: o.Shapes,
) -> None:
    """Find the table of shortest lengths between named points.

    Example: planner matrix harbour.geojson berths.csv -o distances.csv
    """
    _check(output, None, reading.inputs(file, places))
    scene = reading.scene(file, clearance)
    names, xy, crs = queries.read_points(places, scene.coordinates == "lonlat", encoding)
    with about(places):
        queries.check_same_system(crs, scene)
    with about(file), progress() as report:
        scale = metres_in(scene, unit)
        router = planner.Router(scene, memory=memory, threads=threads, progress=report)
        lengths = router.matrix(xy, snap=snap) / scale
        _, statuses, moved = router.routes(xy, xy, snap=snap)
    for i, (name, reached) in enumerate(zip(names, np.isfinite(lengths).sum(1))):
        statuses[i] = "cut off" if reached == 1 < len(names) else statuses[i].removeprefix("start ")
        if moved[i, 0]:
            tell(f"Moved {name} by {moved[i, 0] / scale:.6g} to the nearest free point.")
    _deliver(queries.matrix_bytes(names, lengths, statuses), output, {}, scene, statuses)


def _check(output: str | None, paths: str | None, inputs: list[FilePath]) -> None:
    for file, kind in (output, "csv"), (paths, "geojson"):
        if file:
            format_of(file, [kind])
    check_outputs(filter(None, [output, paths]), inputs)


def _deliver(
    table: bytes,
    output: str | None,
    files: dict[str, bytes],
    scene: planner.Scene,
    statuses: Sequence[str],
) -> None:
    if files := ({output: table} if output else {}) | files:
        write_files(files)
        wrote(*files)
    if not output:
        sys.stdout.buffer.write(table)
    tell(
        ", ".join(f"{count:,} {status}" for status, count in Counter(statuses).items()) or "No rows"
    )
    tell(coordinates_line(scene.coordinates))
