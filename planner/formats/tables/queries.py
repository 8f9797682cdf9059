"""The tables that `route` and `matrix` read and write."""

import logging
import math
from collections.abc import Sequence
from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np

from planner.errors import InputError, about
from planner.formats.files import FilePath, first_character, parse_json, read_bytes
from planner.formats.scenes import geojson
from planner.formats.scenes.coordinates import crs_of
from planner.formats.tables.numerals import Numerals
from planner.formats.tables.spreadsheets import (
    Table,
    csv_bytes,
    heading_key,
    is_total,
    read_table,
    sound,
)
from planner.geometry.predicates import Floats
from planner.geometry.shapes import MAX_COORDINATE
from planner.scene import Scene
from planner.scene.conversion import points_of, simple_parts

_PLAIN = {"x": ("x", "easting"), "y": ("y", "northing")}
_DEGREES = {"x": ("lon", "lng", "long", "longitude"), "y": ("lat", "latitude")}
_ENDS = {
    "start": ("start", "from", "origin", "1"),
    "finish": ("finish", "goal", "end", "to", "destination", "2"),
}
_MISSING = ("", "-", "na", "n/a", "#n/a", "nan", "null")
_NAMES = ("name", "label", "id", "point", "place")


class Queries(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    ends: Floats  # (n, 4); NaN where a cell is empty


def _axes(lonlat: bool) -> dict[str, tuple[str, ...]]:
    """The headings for x and y. A table may have both kinds, so the scene's kind comes first."""
    first, second = (_DEGREES, _PLAIN) if lonlat else (_PLAIN, _DEGREES)
    return {axis: first[axis] + second[axis] for axis in "xy"}


def read_queries(file: FilePath, lonlat: bool = False, encoding: str | None = None) -> Queries:
    wanted = {
        f"{end}_{axis}": [key for b, a in product(words, _ENDS[end]) for key in (a + b, b + a)]
        for end, (axis, words) in product(_ENDS, _axes(lonlat).items())
    }
    with about(file):
        table = read_table(
            read_bytes(file),
            wanted,
            lambda found: len(found) == 4,
            "the columns " + ", ".join(wanted),
            encoding=encoding,
        )
        table = _without_totals(table)
        ends = _coordinates(table, list(wanted))
    named = {place: column for column, place in table.columns.items()}
    header = [named.get(i, heading) for i, heading in enumerate(table.header)]
    kept = [
        i
        for i, heading in enumerate(header)
        if heading or any(cells[i] for _, cells in table.lines)
    ]
    return Queries(
        [header[i] for i in kept], [[cells[i] for i in kept] for _, cells in table.lines], ends
    )


def _without_totals(table: Table) -> Table:
    """Only rows at the foot are left out, as a place may well be called Summe."""
    lines = list(table.lines)
    while len(lines) > 1 and is_total(lines[-1][1]):
        logging.getLogger("planner").warning(f"Line {lines.pop()[0]} is a total, and was left out.")
    return table._replace(lines=lines)


def _coordinates(table: Table, columns: Sequence[str]) -> Floats:
    """The numbers in some columns, whose cells are rewritten in the plain form."""
    places = [table.columns[column] for column in columns]
    numerals = Numerals((cells[i] for _, cells in table.lines for i in places), table.delimiter)
    xy = np.full((len(table.lines), len(columns)), np.nan)
    for row, (number, cells) in zip(xy, table.lines):
        for k, i in enumerate(places):
            if cells[i] != "#N/A" and sound(cells[i]).strip().lower() not in _MISSING:
                cells[i] = numerals.read(cells[i], f"line {number}, {columns[k]}")
                row[k] = value = float(cells[i])
                if abs(value) > MAX_COORDINATE:
                    raise InputError(
                        f"line {number}, {columns[k]}: the limit is {MAX_COORDINATE:g}"
                    )
    return xy


def length_cell(length: float) -> str:
    return f"{length:.12g}" if math.isfinite(length) else ""


def routes_bytes(queries: Queries, added: dict[str, Any]) -> bytes:
    """The queries with more columns. One of the user's with the same heading is renamed."""
    header = list(queries.header)
    for i, heading in enumerate(header):
        if heading_key(heading) in map(heading_key, added):
            while header[i] in queries.header:
                header[i] = f"input_{header[i]}"
    return csv_bytes(
        [[*header, *added], *([*row, *more] for row, *more in zip(queries.rows, *added.values()))]
    )


def read_points(
    file: FilePath, lonlat: bool = False, encoding: str | None = None
) -> tuple[list[str], Floats, str | None]:
    """Names, places and any stated system, from a table or GeoJSON. No name means a number."""
    with about(file):
        data, crs = read_bytes(file), None
        if first_character(data) == b"{":
            found = _point_features(document := parse_json(data))
            crs = crs_of(document, None, np.empty((0, 2)))
        else:
            found = _point_rows(data, lonlat, encoding)
        if not found:
            raise InputError("there are no points in it")
    return (
        [name or str(i) for i, (name, _) in enumerate(found, 1)],
        np.array([xy for _, xy in found]),
        crs,
    )


def check_same_system(crs: str | None, scene: Scene) -> None:
    if crs and scene.crs and crs.rpartition(":")[2] != scene.crs.rpartition(":")[2]:
        raise InputError(
            f"the points are in {crs} and the scene is in {scene.crs}; export both in one system"
        )


def _point_rows(
    data: bytes, lonlat: bool, encoding: str | None
) -> list[tuple[str, Sequence[float]]]:
    table = read_table(
        data,
        {"name": _NAMES, **_axes(lonlat)},
        lambda found: set(found) >= {"x", "y"},
        "the columns name, x, y",
        encoding=encoding,
    )
    table = _without_totals(table)
    xy = _coordinates(table, "xy")
    for i in np.flatnonzero(np.isnan(xy).any(1))[:1]:
        raise InputError(f"line {table.lines[i][0]} lacks x or y; fill it in, or delete the line")
    for other in sorted(set(range(len(table.header))) - set(table.columns.values())):
        if table.header[other]:
            table.columns.setdefault("name", other)
    # A date can be a point's name.
    names = (table.cell(list(map(str, cells)), "name") for _, cells in table.lines)
    return list(zip(names, xy.tolist()))


def _point_features(document: Any) -> list[tuple[str, Sequence[float]]]:
    found: list[tuple[str, Sequence[float]]] = []
    for where, properties, geometry in geojson.features(document):
        name = next((str(properties[key]) for key in (*_NAMES, "role") if key in properties), "")
        spots = [part for kind, part in simple_parts(geometry, where) if kind == "Point"]
        found += [(name, xy) for xy in points_of(spots, where)]
    return found


def matrix_bytes(names: Sequence[str], lengths: Floats, statuses: Sequence[str]) -> bytes:
    """A square table. A status column follows only if some point needs one."""
    extra = any(status != "ok" for status in statuses)
    rows = (
        [name, *map(length_cell, row.tolist()), *[status] * extra]
        for name, row, status in zip(names, lengths, statuses)
    )
    return csv_bytes(chain([["name", *names, *["status"] * extra]], rows))
