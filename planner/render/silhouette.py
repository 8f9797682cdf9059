"""A free space as things to draw."""

from typing import NamedTuple

import numpy as np
import shapely

from planner.geometry.free_space import FreeSpace
from planner.geometry.predicates import Floats


class Silhouette(NamedTuple):
    outlines: list[Floats]  # closed lines round the free space
    fill: list[Floats]  # rings that wind round just what is blocked
    walls: Floats  # (n, 2, 2) edges with free space on both sides


def silhouette(
    space: FreeSpace, frame: Floats | None = None, within: FreeSpace | None = None
) -> Silhouette:
    """Outside a boundary, the shading reaches to the hull of `frame` and of the space.

    With `within`, a larger space, only what that leaves free is shaded.
    """
    outlines = _rings(space)
    fill = list(outlines)
    if within is not None:
        fill += [ring[::-1] for ring in _rings(within)]
    elif space.bounded:
        reach = np.concatenate([space.vertices[space.tail], *([] if frame is None else [frame])])
        hull = (
            shapely.orient_polygons(shapely.linestrings(reach).convex_hull, exterior_cw=True)
            if len(reach)
            else None
        )
        fill += [] if hull is None else [shapely.get_coordinates(hull)]
    count = len(space.vertices)
    two_sided = np.isin(space.tail * count + space.head, space.head * count + space.tail)
    return Silhouette(outlines, fill, space.segments[two_sided & (space.tail < space.head)])


def _rings(space: FreeSpace) -> list[Floats]:
    rings = space.outlines()
    return np.split(rings.xy, np.flatnonzero(np.diff(rings.line)) + 1) if len(rings.xy) else []
