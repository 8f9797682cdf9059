"""Any file of shapes as the GeoJSON that it stands for. WKT and sequences are read here."""

import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

import shapely

from planner.errors import InputError
from planner.formats.examples import PREFIX, example
from planner.formats.files import FilePath, check_vertices, parse_json
from planner.formats.scenes import gis

_KINDS = "(?:MULTI)?(?:POINT|LINESTRING|POLYGON)|GEOMETRYCOLLECTION"
_WKT = re.compile(rf"(?:SRID=([0-9]+);)?\s*(?=(?:{_KINDS})\s*(?:ZM?|M)?\s*(?:\(|EMPTY))", re.I)
_SEQUENCE = re.compile(r"\x1e|\{[^\n]*\}[ \t\r]*\n\s*\{")
_MOST_NESTING = 20


class Source(NamedTuple):
    """Where some contents came from, and the layer that is wanted of them."""

    file: FilePath = "-"
    layer: str | None = None

    @property
    def path(self) -> Path | None:
        return None if self.file == "-" else Path(self.file)


def source_of(name: FilePath, layer: str | None = None) -> Source:
    """What a name such as `example:puzzle` or `coast.gpkg:land` stands for."""
    if not isinstance(name, str):
        return Source(name, layer)
    if name.startswith(PREFIX):
        return Source(example(name.removeprefix(PREFIX)), layer)
    file, _, named = name.rpartition(":")
    if not os.path.exists(name) and os.path.isfile(file):
        return Source(file, layer or named)
    return Source(name, layer)


def document_of(data: bytes, source: Source = Source()) -> Any:  # noqa: B008 (it is immutable)
    if gis.gis_suffix(data):
        return gis.of_gis_file(data, source.path, source.layer)
    if source.layer is not None:
        raise InputError("this kind of file has no layers; leave out `layer=`")
    if is_wkt(data):
        return _of_wkt(_text(data))
    try:
        document = parse_json(data)
        return gis.of_esri_json(document) if gis.is_esri_json(document) else document
    except InputError:
        if not _SEQUENCE.match(text := _text(data)):
            raise
    return _of_sequence(text)


def is_wkt(data: bytes) -> bool:
    return bool(_WKT.match(_text(data[:500])))


def _text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "replace").lstrip(" \t\r\n")


def _of_sequence(text: str) -> dict[str, Any]:
    check_vertices(text.count("[") / 3)
    features = []
    records = filter(str.strip, text.split("\x1e" if text[0] == "\x1e" else "\n"))
    for number, record in enumerate(records, 1):
        try:
            features.append(parse_json(record.encode()))
        except InputError as error:
            raise InputError(f"record {number} of the sequence: {error}") from None
    return {"type": "FeatureCollection", "features": features}


def _of_wkt(text: str) -> dict[str, Any]:
    check_vertices(text.count(","))
    features, systems, depth, lines = [], set(), 0, list[str]()
    for number, line in enumerate(text.splitlines(), 1):
        lines.append(line)
        depth += line.count("(") - line.count(")")
        if depth <= 0 and (record := " ".join(lines).strip()):
            start = _WKT.match(record)
            systems |= {start[1]} if start and start[1] else set()
            features.append(_geometry(record[start.end() if start else 0 :], number))
            lines = []
    if depth > 0:
        raise InputError("the WKT stops early: a bracket is never closed")
    if len(systems) > 1:
        raise InputError("the geometries have different SRIDs; export them in one system")
    crs = next((f"EPSG:{code}" for code in systems - {"0"}), None)
    return {"type": "FeatureCollection", "features": features, "crs": crs}


def _geometry(wkt: str, line: int) -> Any:
    # The library's parser calls itself for each collection, with no limit.
    if wkt.upper().count("COLLECTION") > _MOST_NESTING:
        raise InputError(f"line {line} has too many collections; put each on a line of its own")
    try:
        return shapely.from_wkt(wkt).__geo_interface__
    except (shapely.errors.ShapelyError, ValueError, NotImplementedError) as error:
        cause = str(error).partition(": ")[2].strip()[:80] or "it is not understood"
        raise InputError(f"broken WKT at line {line}: {cause}; mend the file there") from None
