"""The kernel that answers queries, with or without the index."""

import numpy as np

from planner.routing.compiling import inner, kernel
from planner.routing.footing import find_footings
from planner.routing.hub_labels import Index, look_up, write_way_to_hub
from planner.routing.mesh import NONE, Mesh
from planner.routing.sight import distance, in_sight, seen_from_end
from planner.routing.taut_search import search
from planner.routing.workspace import Workspace
from planner.scene.predicates import Bools, Floats

START_BLOCKED, FINISH_BLOCKED = -1.0, -2.0


@kernel
def answer(mesh: Mesh, index: Index, work: Workspace, ends: Floats, lengths: Floats, routed: bool, stop: Bools) -> None:
    """For each row (start x, y, finish x, y): a length, inf, or one of the codes above.

    With `routed`, `work.route` holds the last query's path afterwards.
    """
    for i in range(len(ends)):
        if stop[0]:
            return
        lengths[i] = _answer(mesh, index, work, ends[i, 0], ends[i, 1], ends[i, 2], ends[i, 3], routed, stop)


@inner
def _answer(
    mesh: Mesh, index: Index, work: Workspace, sx: float, sy: float, fx: float, fy: float, routed: bool, stop: Bools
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
    near_start = work.near_start[: seen_from_end(mesh, work, starts, sx, sy, work.near_start)]
    near_finish = work.near_finish[: seen_from_end(mesh, work, finishes, fx, fy, work.near_finish)]
    if not len(index.first):
        return search(mesh, work, near_start, near_finish, fx, fy, stop)
    length, hub = look_up(index, work, near_start, near_finish)
    if routed and hub != NONE:
        count = write_way_to_hub(index, near_finish, hub, work.route)
        for i in range(write_way_to_hub(index, near_start, hub, work.touched) - 2, -1, -1):
            work.route[count] = work.touched[i]
            count += 1
        work.route[count] = NONE
    return length
