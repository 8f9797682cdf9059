"""Several files' shapes as one scene, with the passages cut through them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely

from planner.errors import InputError
from planner.formats.scenes.coordinates import reprojected
from planner.geometry.earth.longitudes import run_on
from planner.geometry.predicates import Floats, norm
from planner.geometry.shapes import Shape, geometry_of
from planner.scene import Scene
from planner.scene.conversion import shapes_of
from planner.scene.systems import is_geographic

_PIECES = 200  # across a shape, so that its edges keep their course in another system


class Layer(NamedTuple):
    scene: Scene
    passages: list[Shape]

    def in_system(self, crs: str | None, file: str) -> "Layer":
        """The layer in another's coordinates, with its shapes named after their file."""
        own = self.scene.crs
        if (own is None) != (crs is None):
            raise InputError(
                "one file is a map of the Earth and the other is planar; give both one "
                '"coordinates" setting'
            )

        def moved(shapes: Sequence[Shape]) -> list[Shape]:
            named = [shape._replace(name=f"{shape.name} of {file}") for shape in shapes]
            return named if own == crs else list(_reprojected(named, str(own), str(crs)))

        return Layer(Scene(moved(self.scene.shapes), crs=crs), moved(self.passages))


def _reprojected(shapes: list[Shape], source: str, target: str) -> Iterator[Shape]:
    wraps = is_geographic(target)

    def moved(ring: Floats, shape: Shape) -> Floats:
        line = ring if shape.role == "wall" else np.vstack([ring, ring[0]])
        step = norm(np.ptp(shape.rings[0], axis=0)) / _PIECES or 1
        fine = shapely.get_coordinates(shapely.segmentize(shapely.linestrings(line), step))
        xy = reprojected(fine[: len(fine) + len(ring) - len(line)], source, target)
        return run_on(xy) if wraps else xy

    for shape in shapes:
        yield shape._replace(rings=tuple(moved(ring, shape) for ring in shape.rings), labels=())


def flattened(layers: Sequence[Layer], inside: bool) -> Scene:
    """The first layer's scene, with the shapes of all. Passages join areas to stay `inside`."""
    scene = layers[0].scene
    shapes = [shape for layer in layers for shape in layer.scene.shapes]
    if not (passages := [geometry_of(way) for layer in layers for way in layer.passages]):
        return scene.redrawn(shapes) if len(layers) > 1 else scene
    ways = shapely.union_all(passages)
    areas = [geometry_of(s._replace(rings=s.rings[:1])) for s in shapes if s.role == "boundary"]
    opened = _polygons(ways if inside else ways & shapely.union_all(areas))
    if is_geographic(scene.crs):
        turns = (shapely.transform(ways, lambda xy, by=by: xy + by) for by in ((-360, 0), (360, 0)))
        ways = shapely.union_all([ways, *turns])
    cut = [part for shape in shapes for part in _cut(shape, ways)]
    return scene.redrawn([*cut, *shapes_of(opened, "boundary")])


def _polygons(geometry: Any) -> Any:
    parts = shapely.get_parts(shapely.get_parts(geometry))
    return parts[shapely.area(parts) > 0]


def _cut(shape: Shape, ways: Any) -> Iterator[Shape]:
    if shape.role == "boundary" or not ways.intersects(whole := geometry_of(shape)):
        yield shape
        return
    for part in shapes_of(shapely.get_parts(shapely.get_parts(whole - ways)), shape.role):
        yield part._replace(name=shape.name, is_fence=shape.is_fence)
