"""The kernel that answers queries, with or without the index."""

import numpy as np

from planner.geometry.predicates import XY, Bools, Floats
from planner.routing.compiling import inner, integer, kernel
from planner.routing.index.building import Index
from planner.routing.index.hub_labels import look_up, write_way_to_hub
from planner.routing.index.views import viewed_from
from planner.routing.mesh import NONE, Mesh, Records
from planner.routing.point_location import locate
from planner.routing.sight import angle_at, distance, in_sight, is_tangent, seen_from_location
from planner.routing.taut_search import search
from planner.routing.workspace import Workspace

START_BLOCKED, FINISH_BLOCKED = -1.0, -2.0


@kernel
def answer(
    mesh: Mesh,
    index: Index,
    work: Workspace,
    ends: Floats,
    lengths: Floats,
    routed: bool,
    stop: Bools,
) -> None:
    """For each row (start x, y, finish x, y): a length, inf, or one of the codes above.

    With `routed`, `work.route` holds the last query's path afterwards.
    """
    for i in range(len(ends)):
        if stop[0]:
            return
        lengths[i] = _answer(
            mesh, index, work, ends[i, 0], ends[i, 1], ends[i, 2], ends[i, 3], routed, stop
        )


@inner
def _answer(
    mesh: Mesh,
    index: Index,
    work: Workspace,
    sx: float,
    sy: float,
    fx: float,
    fy: float,
    routed: bool,
    stop: Bools,
) -> float:
    starts = work.starts[: locate(mesh, sx, sy, work.starts, work.touched)]
    finishes = work.finishes[: locate(mesh, fx, fy, work.finishes, work.touched)]
    if not len(starts) or not len(finishes):
        return FINISH_BLOCKED if len(starts) else START_BLOCKED
    work.route[0], joined = NONE, False
    for start in starts:
        for finish in finishes:
            if mesh.region[start.triangle] == mesh.region[finish.triangle]:
                joined = True
                if in_sight(mesh.gates, start, finish):
                    return distance(mesh.frame, sx, sy, fx, fy)
    if not joined:
        return np.inf
    near_start = work.near_start[
        : _tangents(mesh, index, work, starts, (sx, sy), (fx, fy), work.near_start)
    ]
    near_finish = work.near_finish[
        : _tangents(mesh, index, work, finishes, (fx, fy), (sx, sy), work.near_finish)
    ]
    if not len(index.hubs.first):
        return search(mesh, index.landmarks, work, near_start, near_finish, fx, fy, stop)
    length, hub = look_up(index.hubs, work, near_start, near_finish)
    if routed and hub != NONE:
        count = write_way_to_hub(index.hubs, near_finish, hub, work.route)
        for i in range(write_way_to_hub(index.hubs, near_start, hub, work.touched) - 2, -1, -1):
            work.route[count] = work.touched[i]
            count += 1
        work.route[count] = NONE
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
