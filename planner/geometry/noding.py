"""Snap noding: rewrite segments until they meet only at shared vertices.

Vertices within the tolerance become one, a vertex within it of an edge splits that edge,
and a crossing becomes a vertex. Each move can cause another, so the edges that changed are
examined again until none does. Afterwards no two features are a hair apart, which is what
lets the solvers use exact signs.

Vertices are numbered in coordinate order, so the result does not depend on the file's order.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import shapely

from planner.errors import InputError
from planner.geometry.predicates import Bools, Floats, Ints, cross, foot, norm, turns

MAX_CROSSINGS = 2_000_000
MAX_OVERLAPS = 200_000_000
_MAX_ROUNDS = 60


class Edges(NamedTuple):
    ends: Ints  # (n, 2) vertex numbers; a lone point is an edge from itself to itself
    rise: Ints  # cover on the left minus cover on the right
    solid: Bools  # blocks a path even when both sides are free
    fresh: Bools  # changed since it was last examined


def node(xy: Floats, edges: Edges, tolerance: float) -> tuple[Floats, Edges, Ints]:
    """The vertices, the noded edges, and the vertex that each row of `xy` became."""
    unique, became = np.unique(xy[:, 0] + 1j * xy[:, 1], return_inverse=True)
    vertices = np.column_stack([unique.real, unique.imag]) + 0.0
    edges = _combine(edges._replace(ends=became[edges.ends]))
    for _ in range(_MAX_ROUNDS):
        if not edges.fresh.any():
            return vertices, edges, became
        twins, splits, crossings = _contacts(vertices, edges, tolerance)
        if len(twins):
            keeper = components(len(vertices), twins[:, 0], twins[:, 1])
            fresh = (keeper[edges.ends] != edges.ends).any(1)
            fresh[splits[:, 0]] = fresh[crossings.ravel()] = True
            edges = _combine(edges._replace(ends=keeper[edges.ends], fresh=fresh))
            became = keeper[became]
        else:
            added = len(vertices) + np.arange(len(crossings))
            vertices = np.concatenate([vertices, _meeting_points(vertices, edges, crossings)])
            crossed = np.column_stack([crossings.ravel(), added.repeat(2)])
            edges = _combine(_split(vertices, edges, np.concatenate([splits, crossed])))
    raise InputError("many outlines almost coincide and cannot be merged; round the coordinates")


def components(count: int, first: Ints, second: Ints) -> Ints:
    """For each of `count` items, the lowest item that the given pairs join it to."""
    root = np.arange(count)
    while len(first):
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(above := root[root], root):
            root = above
        first, second = root[first], root[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return root


def overlapping_boxes(tree: Any, geometries: Any) -> Iterator[tuple[Ints, Ints]]:
    """Pairs (geometry, tree item) whose boxes overlap, in batches of bounded memory."""
    done, batch, total = 0, 16, 0
    while done < len(geometries):
        mine, theirs = tree.query(geometries[done : done + batch])
        total += len(mine)
        if total > MAX_OVERLAPS:
            raise InputError(
                f"more than {MAX_OVERLAPS:,} pairs of edges lie across each other's bounding "
                "boxes, which is the limit; simplify the shapes"
            )
        yield mine + done, theirs
        done += batch
        batch = max(1, min(4 * batch, 8192, batch * 200_000 // (len(mine) + 1)))


def _combine(edges: Edges) -> Edges:
    """One edge for each pair of vertices, running from the lower number."""
    low, high = edges.ends.min(1), edges.ends.max(1)
    keys, index = np.unique((low.astype(np.int64) << 32) | high, return_inverse=True)
    rise = np.zeros(len(keys), np.int64)
    np.add.at(rise, index, edges.rise * np.sign(edges.ends[:, 1] - edges.ends[:, 0]))
    solid, fresh = np.zeros((2, len(keys)), bool)
    solid[index[edges.solid]] = fresh[index[edges.fresh]] = True
    return Edges(np.column_stack([keys >> 32, keys & 0xFFFFFFFF]), rise, solid, fresh)


def _contacts(vertices: Floats, edges: Edges, tolerance: float) -> tuple[Ints, Ints, Ints]:
    """Pairs to mend: (vertex, vertex) to fuse, (edge, vertex) to split, (edge, edge) crossing."""
    segments = vertices[edges.ends]
    boxes = np.stack([segments.min(1) - tolerance, segments.max(1) + tolerance], axis=1)
    diagonals = shapely.linestrings(boxes)
    fresh = np.flatnonzero(edges.fresh)
    short = norm(segments[:, 1] - segments[:, 0]) <= tolerance
    twins = [edges.ends[short & (edges.ends[:, 0] != edges.ends[:, 1])]]
    splits, crossings = [np.empty((0, 2), int)], [np.empty((0, 2), int)]
    found = 0
    for mine, second in overlapping_boxes(shapely.STRtree(diagonals), diagonals[fresh]):
        first = fresh[mine]
        once = (first < second) | ~edges.fresh[second]
        first, second = first[once], second[once]
        apart = np.ones(len(first), bool)
        for edge, other in (first, second), (second, first):
            (i, j), a, b = edges.ends[edge].T, segments[edge, 0], segments[edge, 1]
            for vertex in edges.ends[other].T:
                p = vertices[vertex]
                near = norm(p - a - foot(p, a, b)[:, None] * (b - a)) <= tolerance
                apart &= ~near
                k = np.flatnonzero(near & (vertex != i) & (vertex != j))
                at_a, at_b = norm(p[k] - a[k]) <= tolerance, norm(p[k] - b[k]) <= tolerance
                twins.append(np.column_stack([vertex[k], np.where(at_a, i[k], j[k])])[at_a | at_b])
                splits.append(np.column_stack([edge[k], vertex[k]])[~at_a & ~at_b])
                found += len(k) // 2
        pairs = np.sort(np.column_stack([first, second])[apart], axis=1)
        (a, b), (c, d) = segments[pairs].transpose(1, 2, 0, 3)
        crossings.append(
            pairs[(turns(a, b, c) * turns(a, b, d) < 0) & (turns(c, d, a) * turns(c, d, b) < 0)]
        )
        found += len(crossings[-1])
        if found > MAX_CROSSINGS:
            raise InputError(
                f"the outlines cross or touch at more than {MAX_CROSSINGS:,} places, which is "
                "the limit; dissolve overlapping shapes first"
            )
    return np.concatenate(twins), np.concatenate(splits), np.concatenate(crossings)


def _meeting_points(vertices: Floats, edges: Edges, crossings: Ints) -> Floats:
    (a, b), (c, d) = vertices[edges.ends[crossings]].transpose(1, 2, 0, 3)
    before, after = np.abs(cross(d - c, a - c)), np.abs(cross(d - c, b - c))
    points = a + (before / (before + after))[:, None] * (b - a)
    # A level or upright edge stays exactly so.
    return np.where(c == d, c, points)


def _split(vertices: Floats, edges: Edges, splits: Ints) -> Edges:
    """Route each edge through the vertices listed for it, in their order along it."""
    count = len(edges.ends)
    edge, vertex = splits.T
    along = foot(vertices[vertex], *vertices[edges.ends[edge]].transpose(1, 0, 2))
    owner = np.concatenate([np.arange(count), edge, np.arange(count)])
    stops = np.concatenate([edges.ends[:, 0], vertex, edges.ends[:, 1]])
    order = np.lexsort([stops, np.concatenate([[-1.0] * count, along, [2.0] * count]), owner])
    owner, stops = owner[order], stops[order]
    changed = np.zeros(count, bool)
    changed[edge] = True
    piece = (owner[:-1] == owner[1:]) & (stops[:-1] != stops[1:])
    ends, owner = np.column_stack([stops[:-1], stops[1:]])[piece], owner[:-1][piece]
    return Edges(ends, edges.rise[owner], edges.solid[owner], changed[owner])
