"""Constrained triangulations: of a box round a flat free space, or of the Earth's whole cube."""

from typing import Any, NamedTuple

import numpy as np
import pythoncdt

from planner.geometry.earth import cube
from planner.geometry.earth.sphere import RADIUS, in_axes
from planner.geometry.free_space import Linked
from planner.geometry.predicates import Floats, Ints, cross, norm

_LARGEST_FAN = 200  # triangles at one vertex


class Triangulation(NamedTuple):
    vertices: Floats
    tail: Ints  # by edge of the free space
    apex: Ints  # by side: the vertex that it faces
    origin: Floats
    reach: float  # how far from there the triangles go


def triangulate(space: Linked) -> Triangulation:
    used, tail = np.unique(space.tail, return_inverse=True)
    points, edges = space.vertices[used], np.column_stack([tail, tail[space.following]])
    if isinstance(space, cube.CubeSpace):
        vertices, apex = _of_the_cube(points, edges, space.tolerance)
        return Triangulation(vertices, tail, apex, np.zeros(3), 2 * RADIUS)
    origin = points[0] if len(points) else np.zeros(2)
    size = max(float(np.ptp(points, axis=0).max()) if len(points) else 1e9, 1e6 * space.tolerance)
    reach = size * (2 if space.bounded else 1e9)
    vertices = np.concatenate([points, origin + 2 * reach * cube.SQUARE])
    vertices, apex = _graded(vertices, edges, len(points) + np.arange(4), space.tolerance)
    return Triangulation(vertices, tail, apex, origin, reach)


def _of_the_cube(points: Floats, edges: Ints, tolerance: float) -> tuple[Floats, Ints]:
    """Neighbouring faces have the same vertices on their border, so their triangles meet."""
    corners = np.concatenate([cube.off_face(RADIUS * cube.SQUARE, face) for face in (0, 1)])
    missing = ~(corners[:, None] == points[cube.on_a_border(points)]).all(2).any(1)
    vertices, parts = np.concatenate([points, corners[missing]]), []
    for face, axes in enumerate(cube.FACES):
        local = in_axes(vertices, axes)
        in_face = local[:, 2] == RADIUS
        number, xy = np.cumsum(in_face) - 1, np.ascontiguousarray(local[in_face, :2])
        rim = np.flatnonzero(np.abs(xy).max(1) == RADIUS)
        rim = rim[np.argsort(np.arctan2(xy[rim, 1], xy[rim, 0]))]
        more, apex = _graded(xy, number[edges[in_face[edges].all(1)]], rim, tolerance)
        added = len(vertices) + np.arange(len(more) - len(xy))
        parts.append(np.concatenate([np.flatnonzero(in_face), added])[apex])
        vertices = np.concatenate([vertices, cube.off_face(more[len(xy) :], face)])
    return vertices, np.concatenate(parts)


def _graded(xy: Floats, edges: Ints, rim: Ints, tolerance: float) -> tuple[Floats, Ints]:
    """The vertices and the triangles, with further vertices to break up any large fan.

    A sight line would cross all of a fan's thin triangles. Points that thin out with the distance
    from its rim leave it few. They are placed at random, so that none is in line with two others.
    """
    apex = _within_a_rim(xy, edges, rim)
    side = np.flatnonzero(np.bincount(apex)[apex] > _LARGEST_FAN)
    if not len(side):
        return xy, apex
    hub, a, b = (xy[apex[side - side % 3 + (side + i) % 3]] for i in range(3))
    across, rarity = np.random.default_rng(0).uniform([0.3, 0], [0.7, 1], (len(side), 2)).T
    base = a + across[:, None] * (b - a)
    share = norm(b - a) / rarity / norm(hub - base)
    # None may come so near a side that rounding could put it there.
    room = np.abs(cross(b - a, hub - base)) * np.minimum(
        share / norm(b - a), 0.1 / norm(hub - base)
    )
    kept = (rarity < 0.3) & (share < 0.6) & (room > 10 * tolerance)
    xy = np.concatenate([xy, (base + share[:, None] * (hub - base))[kept]])
    return xy, _within_a_rim(xy, edges, rim)


def _within_a_rim(xy: Floats, edges: Ints, rim: Ints) -> Ints:
    edges = np.concatenate([edges, np.column_stack([rim, np.roll(rim, 1)])])
    keys = np.unique(edges.min(1) << 32 | edges.max(1))
    triangles: Any = pythoncdt.Triangulation(
        pythoncdt.VertexInsertionOrder.AUTO, pythoncdt.IntersectingConstraintEdges.NOT_ALLOWED, 0.0
    )
    triangles.insert_vertices(xy)
    triangles.insert_edges(np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.uintc))
    triangles.erase_super_triangle()
    return triangles.triangles_array()["vertices"].ravel().astype(np.int64)
