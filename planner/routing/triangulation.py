"""Constrained triangulations: of a box round a flat free space, or of the Earth's whole cube."""

from typing import Any, NamedTuple

import numpy as np
import pythoncdt

from planner.geometry.earth import cube
from planner.geometry.earth.sphere import RADIUS, in_axes
from planner.geometry.free_space import Linked
from planner.geometry.predicates import Floats, Ints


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
        vertices, apex = _of_the_cube(points, edges)
        return Triangulation(vertices, tail, apex, np.zeros(3), 2 * RADIUS)
    origin = points[0] if len(points) else np.zeros(2)
    size = max(float(np.ptp(points, axis=0).max()) if len(points) else 1e9, 1e6 * space.tolerance)
    reach = size * (2 if space.bounded else 1e9)
    vertices = np.concatenate([points, origin + 2 * reach * cube.SQUARE])
    apex = _within_a_rim(vertices, edges, len(points) + np.arange(4))
    return Triangulation(vertices, tail, apex, origin, reach)


def _of_the_cube(points: Floats, edges: Ints) -> tuple[Floats, Ints]:
    """Neighbouring faces have the same vertices on their border, so their triangles meet."""
    corners = np.concatenate([cube.off_face(RADIUS * cube.SQUARE, face) for face in (0, 1)])
    missing = ~(corners[:, None] == points[cube.on_a_border(points)]).all(2).any(1)
    vertices, parts = np.concatenate([points, corners[missing]]), []
    for axes in cube.FACES:
        local = in_axes(vertices, axes)
        in_face = local[:, 2] == RADIUS
        number, xy = np.cumsum(in_face) - 1, np.ascontiguousarray(local[in_face, :2])
        rim = np.flatnonzero(np.abs(xy).max(1) == RADIUS)
        rim = rim[np.argsort(np.arctan2(xy[rim, 1], xy[rim, 0]))]
        apex = _within_a_rim(xy, number[edges[in_face[edges].all(1)]], rim)
        parts.append(np.flatnonzero(in_face)[apex])
    return vertices, np.concatenate(parts)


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
