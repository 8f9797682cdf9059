"""Shapefile, GeoPackage, KML, FlatGeobuf and Esri JSON, as the GeoJSON that they stand for.

GDAL reads them, in a process of its own and from a copy in an empty folder. Every other driver is
switched off there, as some of those open the files and addresses that a file names.
"""

import io
import json
import os
import re
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from itertools import zip_longest
from pathlib import Path, PurePosixPath
from typing import Any

import shapely

from planner.errors import InputError, quote
from planner.formats.files import MAX_BYTES, check_vertices, read_bytes

_DRIVERS = {"ESRI Shapefile", "GPKG", "KML", "LIBKML", "FlatGeobuf", "ESRIJSON"}
_SIGNATURES = {
    b"\0\0\x27\x0a": ".shp",
    b"SQLite format": ".gpkg",
    b"fgb": ".fgb",
    b"PK\x03": ".zip",
}
_MAIN = (".shp", ".gpkg", ".kml", ".fgb")
_BESIDE = (".shx", ".dbf", ".prj", ".cpg")  # the other parts of a shapefile
_MOST_SECONDS = 120


def gis_suffix(data: bytes) -> str | None:
    for signature, suffix in _SIGNATURES.items():
        if data.startswith(signature):
            return suffix
    return ".kml" if re.search(rb"<(\w+:)?kml[\s>]", data[:2000].replace(b"\0", b"")) else None


def is_esri_json(document: Any) -> bool:
    if not isinstance(document, Mapping) or document.get("type") in (
        "Feature",
        "FeatureCollection",
    ):
        return False
    return bool({"geometryType", "spatialReference", "rings"} & set(document))


def of_esri_json(document: Mapping[str, Any]) -> dict[str, Any]:
    if "features" not in document:  # GDAL takes no bare geometry
        kind = "Polygon" if "rings" in document else "Polyline" if "paths" in document else "Point"
        document = {
            "geometryType": f"esriGeometry{kind}",
            "spatialReference": document.get("spatialReference") or {},
            "features": [{"attributes": {}, "geometry": document}],
        }
    if document.get("exceededTransferLimit"):
        raise InputError("the server cut this answer short, so shapes are missing; fetch them all")
    read = _read({"shapes.json": json.dumps(document).encode()}, None)
    _check_esri_json(document, read)
    return read


def _check_esri_json(given: Mapping[str, Any], read: Mapping[str, Any]) -> None:
    """GDAL passes over a shape or a system that it cannot read."""
    system = given.get("spatialReference")
    if system and not read["crs"]:
        raise InputError(
            f"the spatialReference {quote(system)} is not known; mend it, or remove it"
        )
    features = [feature for feature in given["features"] if isinstance(feature, Mapping)]
    for number, (feature, found) in enumerate(zip_longest(features, read["features"]), 1):
        drawn = feature and feature.get("geometry")
        has_shape = isinstance(drawn, Mapping) and any(map(drawn.get, ("rings", "paths", "points")))
        if has_shape and not (found and found["geometry"] and found["geometry"]["coordinates"]):
            raise InputError(f"feature {number} is damaged; its coordinates must be numbers")


def of_gis_file(data: bytes, file: Path | None, layer: str | None) -> dict[str, Any]:
    suffix = gis_suffix(data)
    if suffix == ".zip":
        return _read(_unzipped(data), layer)
    stem = file.stem if file else "shapes"
    files = {f"{stem}{suffix}": data}
    if suffix == ".shp":
        if file is None:
            raise InputError("a shapefile is several files; name the .shp, or give them in a zip")
        parts = (part for part in file.parent.iterdir() if part.stem == stem)
        files |= {
            stem + part.suffix.lower(): read_bytes(part)
            for part in parts
            if part.suffix.lower() in (".shp", *_BESIDE) and part.stat().st_size
        }
    return _read(files, layer)


def _unzipped(data: bytes) -> dict[str, bytes]:
    files = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = {m: PurePosixPath(m.filename.replace("\\", "/")) for m in archive.infolist()}
            wanted = {
                member: "_".join(name.parts[:-1] + (name.stem + name.suffix.lower(),)).lstrip("/._")
                for member, name in names.items()
                if name.suffix.lower() in _MAIN + _BESIDE and not name.name.startswith("._")
            }
            if sum(member.file_size for member in wanted) > MAX_BYTES:
                raise InputError(
                    f"unpacked, it is larger than the limit of {MAX_BYTES // 10**6} MB"
                )
            files = {name[-200:]: archive.read(member) for member, name in wanted.items()}
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError):
        raise InputError("the zip is damaged, or has a password; unpack it first") from None
    if not any(name.endswith(_MAIN) for name in files):
        raise InputError(
            "this kind of file is not read, unless it is a zip of a shapefile, a GeoPackage or "
            "KML; unpack it, or save it as GeoJSON, SVG or PNG"
        )
    return files


def _read(files: dict[str, bytes], layer: str | None) -> dict[str, Any]:
    answer = _ask_gdal(files, layer)
    if "error" in answer:
        raise InputError(f"it cannot be read: {answer['error'][:200]}; export it again")
    if "layers" in answer:
        asked = "it has several layers" if layer is None else f"it has no layer {quote(layer)}"
        names = ", ".join(map(quote, answer["layers"][:30])) or "it has none with shapes"
        raise InputError(f"{asked}; choose with `layer=`, or as FILE:LAYER, among: {names}")
    try:
        geometries = shapely.from_wkb([wkb for wkb, _ in answer["features"]], on_invalid="fix")
    except (shapely.errors.ShapelyError, NotImplementedError):
        raise InputError("it holds a kind of geometry that is not read; export polygons") from None
    check_vertices(shapely.get_num_coordinates(geometries).sum())
    features = []
    for number, (geometry, (wkb, told)) in enumerate(zip(geometries, answer["features"]), 1):
        if wkb and geometry is None:
            raise InputError(f"feature {number} is damaged; mend it in a GIS")
        shape = None if geometry is None else geometry.__geo_interface__
        features.append({"type": "Feature", "properties": told, "geometry": shape})
    return {"type": "FeatureCollection", "features": features, "crs": _system(answer["crs"])}


def _ask_gdal(files: dict[str, bytes], layer: str | None) -> Any:
    try:
        import pyogrio
    except ImportError:
        raise InputError(
            'this format needs the gis extra; in planner\'s folder, run: pip install ".[gis]"'
        ) from None
    settings = {
        "GDAL_SKIP": ",".join(set(pyogrio.list_drivers()) - _DRIVERS),
        "GDAL_DRIVER_PATH": "disable",
        "SHAPE_RESTORE_SHX": "YES",
        "PROJ_NETWORK": "OFF",
    }
    mains = [name for name in sorted(files) if name.endswith((*_MAIN, ".json"))]
    program = [sys.executable, "-P", str(Path(__file__).with_name("gdal_reader.py"))]
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            Path(folder, name).write_bytes(data)
        job = json.dumps({"folder": folder, "files": mains, "layer": layer}).encode()
        try:
            done = subprocess.run(
                program,
                input=job,
                capture_output=True,
                env=os.environ | settings,
                timeout=_MOST_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError:
            return {"error": "it is damaged"}
    return json.loads(done.stdout)


def _system(crs: str | None) -> str | None:
    """A code if there is one. A GIS calls plain x and y local, or undefined."""
    if not crs or re.match(r'LOCAL_CS|ENGCRS|\w+\["Undefined', crs):
        return None
    import pyproj  # slow to import

    try:
        return ":".join(pyproj.CRS(crs).to_authority() or [crs])
    except pyproj.exceptions.CRSError:
        return crs
