"""A scene file as a GeoJSON document that an editor can change without losing anything."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from planner.errors import InputError
from planner.formats.files import contents_of
from planner.formats.loading import loads
from planner.formats.pictures.kinds import picture_kind
from planner.formats.scenes import geojson
from planner.formats.scenes.documents import document_of
from planner.scene import Scene
from planner.scene.conversion import simple_parts


def editable(data: bytes | str, *, coordinates: str | None = None) -> dict[str, Any]:
    """A FeatureCollection with all the file's properties and members, and nothing left implied.

    The coordinates are stated, and each end is a feature of its own with a role. A path from an
    earlier run is dropped, as an edit would make it wrong.

    Args:
        data: The contents of any file that holds a scene.
        coordinates: "planar" or "lonlat", whatever the file says.
    """
    data = contents_of(data)
    scene = loads(data, coordinates=coordinates)
    if not isinstance(scene, Scene):
        raise InputError("the editor draws polygon scenes, not graphs or grids")
    if picture_kind(data):
        return geojson.scene_document(scene)
    # A GIS may write NaN for an empty attribute, which a browser cannot parse.
    document = json.loads(json.dumps(document_of(data)), parse_constant=lambda _: None)
    given = [feature for feature in geojson.feature_list(document) if feature is not None]
    features = [
        part
        for feature, read in zip(given, geojson.features(document))
        for part in _explicit(scene, feature, *read)
    ]
    stated = geojson.collection(scene, features)
    if "features" not in document:
        return stated
    own = {
        key: value
        for key, value in (document.get("planner") or {}).items()
        if key.strip().lower() not in stated["planner"]
    }
    return {**document, **stated, "planner": own | stated["planner"]}


def _explicit(
    scene: Scene, feature: Mapping[str, Any], name: str, read: Mapping[str, Any], geometry: Any
) -> Iterator[dict[str, Any]]:
    if (role := geojson.role_of(read, name)) == "path":
        return
    kept = {
        key: value
        for key, value in feature.items()
        if "geometry" in feature and key not in ("planner", "crs", "bbox")
    }
    properties = feature.get("properties") or {}
    parts = [{"type": kind, "coordinates": part} for kind, part in simple_parts(geometry, name)]
    points = [part for part in parts if part["type"] == "Point"]
    if not points and (
        geometry is None or geometry["type"] not in ("Feature", "FeatureCollection", "LinearRing")
    ):
        yield kept | geojson.feature(geometry) | {"properties": properties}
    elif shapes := [part for part in parts if part["type"] != "Point"]:
        yield (
            kept
            | geojson.feature({"type": "GeometryCollection", "geometries": shapes})
            | {"properties": properties}
        )
    for point in points:
        xy = tuple(point["coordinates"][:2])
        end = geojson.end_named(read.get("name")) or (
            "start" if xy == scene.start else "finish" if xy in scene.finishes else None
        )
        yield (
            kept
            | geojson.feature(point)
            | {"properties": {**properties, **({"role": end} if end and not role else {})}}
        )
