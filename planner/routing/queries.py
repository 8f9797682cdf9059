"""The kernel that answers queries, with or without the index."""

import numpy as np

from planner.geometry.predicates import XY, Bools, Floats
from planner.routing.compiling import inner, integer, kernel, record
from planner.routing.index.building import Index
from planner.routing.index.hub_labels import look_up, write_route
from planner.routing.index.views import viewed_from
from planner.routing.mesh import NONE, Mesh, Records
from planner.routing.point_location import locate
from planner.routing.sight import angle_at, distance, in_sight, is_tangent, seen_from_location
from planner.routing.taut_search import search
from planner.routing.workspace import Workspace

FREE, START_BLOCKED, FINISH_BLOCKED = range(3)
# The length is infinite where an end is blocked, or nothing joins the two.
ANSWER = record(length="f8", ends="u1")


@kernel
def answer(
    mesh: Mesh,
    index: Index,
    work: Workspace,
    ends: Floats,
    answers: Records,
    routed: bool,
    stop: Bools,
) -> None:
    """Fill an ANSWER for each row (start x, y, finish x, y).

    With `routed`, `work.route` holds the last query's path afterwards.
    """
    for i in range(len(ends)):
        if stop[0]:
            return
        sx, sy, fx, fy = ends[i, 0], ends[i, 1], ends[i, 2], ends[i, 3]
        starts = work.starts[: locate(mesh, sx, sy, work.starts, work.contacts)]
        finishes = work.finishes[: locate(mesh, fx, fy, work.finishes, work.contacts)]
        found = answers[i]
        found.ends = FREE if len(finishes) else FINISH_BLOCKED
        if not len(starts):
            found.ends = START_BLOCKED
        found.length = _shortest(
            mesh, index, work, starts, finishes, (sx, sy), (fx, fy), routed, stop
        )


@inner
def _shortest(
    mesh: Mesh,
    index: Index,
    work: Workspace,
    starts: Records,
    finishes: Records,
    origin: XY,
    target: XY,
    routed: bool,
    stop: Bools,
) -> float:
    (sx, sy), (fx, fy) = origin, target
    work.route[0], joined = NONE, False
    for start in starts:
        for finish in finishes:
            if mesh.region[start.triangle] == mesh.region[finish.triangle]:
                joined = True
                if in_sight(mesh.gates, start, finish):
                    return distance(mesh.frame, sx, sy, fx, fy)
    if not joined:
        return np.inf
    count = _tangents(mesh, index, work, starts, origin, target, work.near_start)
    near_start = work.near_start[:count]
    count = _tangents(mesh, index, work, finishes, target, origin, work.near_finish)
    near_finish = work.near_finish[:count]
    if not len(index.hubs.first):
        return search(mesh, index.landmarks, work, near_start, near_finish, fx, fy, stop)
    length, hub = look_up(index.hubs, work, near_start, near_finish)
    if routed and hub != NONE:
        write_route(index.hubs, near_start, near_finish, hub, work.route)
    return length


@inner
def _tangents(
    mesh: Mesh, index: Index, work: Workspace, locations: Records, end: XY, other: XY, seen: Records
) -> int:
    """Fill `seen` with the nodes to which a line from an end is tangent, and count them."""
    kept = integer(0)
    for location in locations:
        if kept + len(mesh.nodes) + 4 > len(seen):
            break
        if len(index.views.first):
            count = viewed_from(mesh, index.views, location, seen, kept)
        else:
            count = seen_from_location(mesh, work, location, seen, kept)
        for found in seen[kept:count]:
            node, sighting = mesh.nodes[np.uint64(found.node)], seen[np.uint64(kept)]
            sighting.node, sighting.arriving = found.node, angle_at(node, location.x, location.y)
            kept += is_tangent(node, sighting.arriving)
    for sighting in seen[:kept]:
        node = mesh.nodes[np.uint64(sighting.node)]
        sighting.length = distance(mesh.frame, end[0], end[1], node.x, node.y)
        sighting.bound = sighting.length + distance(mesh.frame, node.x, node.y, other[0], other[1])
    return kept
