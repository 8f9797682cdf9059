"""The kernel that answers queries, with or without the index."""

import numpy as np

from planner.routing.compiling import inner, integer, kernel
from planner.routing.footing import find_footings
from planner.routing.hub_labels import look_up, write_way_to_hub
from planner.routing.indexing import Index
from planner.routing.mesh import NONE, Mesh, Records
from planner.routing.sight import angle_at, distance, in_sight, is_tangent, seen_from_footing
from planner.routing.taut_search import search
from planner.routing.views import viewed_from
from planner.routing.workspace import Workspace
from planner.scene.predicates import XY, Bools, Floats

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
    starts = work.starts[: find_footings(mesh, sx, sy, work.starts, work.touched)]
    finishes = work.finishes[: find_footings(mesh, fx, fy, work.finishes, work.touched)]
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
    mesh: Mesh, index: Index, work: Workspace, footings: Records, end: XY, other: XY, seen: Records
) -> int:
    """Fill `seen` with the nodes to which a line from an end is tangent, and count them."""
    kept = integer(0)
    for footing in footings:
        if kept + len(mesh.nodes) + 4 > len(seen):
            break
        if len(index.views.first):
            count = viewed_from(mesh, index.views, footing, seen, kept)
        else:
            count = seen_from_footing(mesh, work, footing, seen, kept)
        for found in seen[kept:count]:
            node, sighting = mesh.nodes[np.uint64(found.node)], seen[np.uint64(kept)]
            sighting.node, sighting.arriving = found.node, angle_at(node, footing.x, footing.y)
            kept += is_tangent(node, sighting.arriving)
    for sighting in seen[:kept]:
        node = mesh.nodes[np.uint64(sighting.node)]
        sighting.length = distance(mesh.frame, end[0], end[1], node.x, node.y)
        sighting.bound = sighting.length + distance(mesh.frame, node.x, node.y, other[0], other[1])
    return kept
