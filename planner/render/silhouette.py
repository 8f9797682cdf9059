"""A free space as things to draw."""

from typing import Any, NamedTuple

import numpy as np
import shapely

from planner.geometry.free_space import FreeSpace, Linked
from planner.geometry.predicates import Floats


class Silhouette(NamedTuple):
    outlines: list[Floats]  # closed lines round the free space
    fill: list[Floats]  # rings that wind round just what is blocked
    walls: Any  # lines with free space on both sides


def silhouette(space: FreeSpace, frame: Floats | None = None) -> Silhouette:
    """Outside a boundary, the shading reaches to the hull of `frame` and of the space."""
    outlines = rings_of(space)
    reach = np.concatenate([space.vertices[space.tail], *([] if frame is None else [frame])])
    beyond = []
    if space.bounded and len(reach):
        hull = shapely.orient_polygons(shapely.linestrings(reach).convex_hull, exterior_cw=True)
        beyond.append(shapely.get_coordinates(hull))
    return Silhouette(outlines, outlines + beyond, walls_of(space))


def walls_of(space: Linked) -> Floats:
    count = len(space.vertices)
    two_sided = np.isin(space.tail * count + space.head, space.head * count + space.tail)
    return space.segments[two_sided & (space.tail < space.head)]


def rings_of(space: Linked) -> list[Floats]:
    rings = space.outlines()
    return np.split(rings.xy, np.flatnonzero(np.diff(rings.line)) + 1) if len(rings.xy) else []
