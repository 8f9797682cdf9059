"""Shapes as bare outlines that record what each side of them is covered by.

The *cover* of a place is the sum of the weights of the rings around it. A boundary weighs
-1 and an obstacle far more than all boundaries together, so free means a negative cover.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely

from planner.geometry.predicates import Bools, Floats, Ints, cross
from planner.geometry.shapes import Shape, polygons_of

OBSTACLE = 1 << 32
BOUNDARY = -1
_HEAP, _DEEP = 50, 5  # polygons, and how many of them lie on a typical one


class Outlines(NamedTuple):
    """Polylines laid end to end, with one entry for each point. A ring repeats its first point."""

    xy: Floats
    line: Ints  # which polyline, counting from 0
    rise: Ints  # cover on the left of the line minus cover on its right
    solid: Bools  # whether the edge from this point blocks a path even with both sides free

    def winding(self) -> Ints:
        """For each line, 1 if it runs anticlockwise, -1 if clockwise, 0 if it has no area."""
        local = self.xy - self.xy[np.searchsorted(self.line, self.line)]
        doubled = cross(local[:-1], local[1:])
        count = int(self.line.max(initial=-1)) + 1
        return np.sign(np.bincount(self.line[:-1], doubled, count)).astype(int)


def join(*parts: Outlines) -> Outlines:
    shifted, count = [], 0
    for part in parts:
        shifted.append(part._replace(line=part.line + count))
        count += int(part.line.max(initial=-1)) + 1
    xy, line, rise, solid = map(np.concatenate, zip(*shifted))
    return Outlines(xy, line, rise, solid)


def of_lines(lines: Sequence[Floats]) -> Outlines:
    line = np.repeat(np.arange(len(lines)), np.array([len(xy) for xy in lines], int))
    xy = np.concatenate([np.empty((0, 2)), *lines])
    return Outlines(xy, line, np.zeros(len(xy), np.int64), np.ones(len(xy), bool))


def of_polygons(polygons: Any, weight: int, *, solid_shells: bool = True) -> Outlines:
    """The rings of valid shapely polygons."""
    rings, owner = shapely.get_rings(polygons, return_index=True)
    shell = np.diff(owner, prepend=-1) != 0
    xy, line = shapely.get_coordinates(rings, return_index=True)
    rise = np.where(shell == shapely.is_ccw(rings), weight, -weight)
    return Outlines(xy, line, rise[line], (solid_shells | ~shell)[line])


def of_shapes(shapes: Sequence[Shape]) -> Outlines:
    parts = [of_lines([shape.rings[0] for shape in shapes if shape.role == "wall"])]
    for role, weight in ("obstacle", OBSTACLE), ("boundary", BOUNDARY):
        drawn = [shape for shape in shapes if shape.role == role]
        polygons = polygons_of(drawn)
        # Boundaries that adjoin make one area, with no wall along the join.
        solid = role == "obstacle" or len(drawn) == 1
        broken = np.flatnonzero(~shapely.is_valid(polygons))
        polygons[broken] = shapely.make_valid(
            polygons[broken], method="structure", keep_collapsed=False
        )
        pieces = shapely.get_parts(polygons)
        pieces = _without_the_buried(pieces) if role == "obstacle" else pieces
        parts.append(of_polygons(pieces, weight, solid_shells=solid))
        if solid:
            # Repair drops spikes and flat rings, which block a path as walls do.
            rings = [drawn[i].rings for i in broken]
            flat = [ring for ring in sum(rings, ()) if _is_flat(ring)]
            shells = [shell for shell, *_ in rings]
            parts.append(of_lines([np.vstack([ring, ring[0]]) for ring in shells + flat]))
    return join(*parts)


def _without_the_buried(polygons: Any) -> Any:
    """In a deep heap, one core stands for the polygons that lie well inside the others.

    Their edges would cross each other countless times, to no effect. The heap's outline is still
    made of the edges that were drawn.
    """
    if len(polygons) < _HEAP:
        return polygons
    sample = polygons[:: len(polygons) // 200 + 1]
    depths = np.bincount(
        shapely.STRtree(polygons).query(shapely.point_on_surface(sample), "within")[0]
    )
    if depths.mean() < _DEEP if len(depths) else True:
        return polygons
    heap = shapely.union_all(polygons)
    hair = 1e-6 * np.abs(heap.bounds).max()
    core = heap.buffer(-hair, join_style="mitre")
    shapely.prepare(core)
    cores = shapely.get_parts(core)
    return np.concatenate(
        [polygons[~shapely.contains_properly(core, polygons)], cores[~shapely.is_empty(cores)]]
    )


def _is_flat(ring: Floats) -> bool:
    return bool(shapely.multipoints(ring).convex_hull.area == 0)
