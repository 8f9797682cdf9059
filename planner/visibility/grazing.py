"""Sight lines that pass so near a corner that a ruler cannot tell whether they are clear."""

from typing import Any

import numpy as np
import shapely

from planner.geometry.predicates import Bools, Floats, cross, dot, norm


def close_sight_lines(
    origin: Floats, targets: Floats, edges: Floats, cores: Any, margin: float
) -> Bools:
    """For each target, whether the line to it grazes a vertex and is not plainly blocked anyway."""
    return np.asarray(grazed_vertices(origin, targets, edges, cores, margin).any(1))


def grazed_vertices(
    origin: Floats, targets: Floats, edges: Floats, cores: Any, margin: float
) -> Bools:
    """By target and edge: whether a line that is in doubt grazes the edge's first vertex.

    `cores` is the part of the obstacles more than half the margin deep.
    """
    a, b = (edges - origin).transpose(1, 0, 2)
    way = (targets - origin)[:, None]
    length = np.maximum(norm(way), 1e-300)
    off_a, off_b, along = cross(way, a) / length, cross(way, b) / length, dot(way, a) / length
    grazes = (np.abs(off_a) < margin) & (along > margin / 2) & (along < length - margin / 2)

    near, far = cross(b - a, -a) / norm(b - a), cross(b - a, way - a) / norm(b - a)
    least_gap = np.minimum(np.minimum(abs(off_a), abs(off_b)), np.minimum(abs(near), abs(far)))
    plainly_crosses = (off_a * off_b < 0) & (near * far < 0) & (least_gap > margin)

    doubtful = np.asarray(grazes.any(1) & ~plainly_crosses.any(1))
    lines = np.stack(np.broadcast_arrays(origin, targets[doubtful]), axis=1)
    doubtful[doubtful] = ~shapely.intersects(cores, shapely.linestrings(lines))
    return grazes & doubtful[:, None]
