"""A* that finds a corner's edges only when it is expanded, and only the taut ones.

It needs no preparation, and its memory is proportional to the scene however much is visible.
With landmarks it reads stored edges instead, and has a better heuristic.
"""

import numpy as np

from planner.geometry.predicates import Bools, Point
from planner.routing.compiling import Records, inner, integer, point
from planner.routing.index.landmarks import Landmarks, aim, lower_bound, stored_edges
from planner.routing.mesh import NONE, Mesh
from planner.routing.points import distance
from planner.routing.sight import STRAIGHT, is_tangent, seen_from_node
from planner.routing.workspace import Workspace, pop, push


@inner
def search(
    mesh: Mesh,
    landmarks: Landmarks,
    work: Workspace,
    near_start: Records,
    near_finish: Records,
    finish: Point,
    stop: Bools,
) -> float:
    """The length from the start to the finish, leaving the path in `work.route`."""
    visits, to_finish, queue = work.visits, work.to_finish, work.queue
    for sighting in near_finish:
        to_finish[sighting.node] = sighting.length
    guided = len(landmarks.lengths) > 0
    if guided:
        aim(landmarks, near_finish, work.target)
    best, last = np.inf, integer(NONE)
    queued, touched = integer(0), 0
    node, g, seen = integer(NONE), 0.0, near_start
    while True:
        for sighting in seen:
            visit, there = visits[sighting.node], mesh.nodes[sighting.node]
            if g + sighting.length >= visit.g:
                continue
            if visit.g == np.inf:
                work.touched[touched] = sighting.node
                touched += 1
            visit.g, visit.parent, visit.arriving = g + sighting.length, node, sighting.arriving
            if visit.g + to_finish[sighting.node] < best:
                best, last = visit.g + to_finish[sighting.node], sighting.node
            if is_tangent(there, sighting.arriving):
                h = distance(point(there.at), finish)
                if guided:
                    h = max(h, lower_bound(landmarks, sighting.node, work.target))
                queued = push(queue, queued, sighting.node, visit.g + h)
        if not queued or queue.heap[0].key >= best or stop[0]:
            break
        queued -= 1
        node = pop(queue, queued)
        g, arriving, width = visits[node].g, visits[node].arriving, mesh.nodes[node].width
        # Going on without wrapping round the corner could be cut short.
        low = 0.0 if arriving >= STRAIGHT else arriving + STRAIGHT
        high = width if arriving <= width - STRAIGHT else arriving - STRAIGHT
        count = integer(0)
        if guided:
            count = stored_edges(landmarks.graph, node, low, high, work.near_node)
        elif low <= high:
            count = seen_from_node(mesh, work, node, low, high, work.near_node)
        seen = work.near_node[:count]

    length = 0
    while last != NONE:
        work.route[length], last, length = last, visits[last].parent, length + 1
    work.route[length] = NONE
    for node in work.touched[:touched]:
        visits[node].g, queue.place[node] = np.inf, NONE
    for sighting in near_finish:
        to_finish[sighting.node] = np.inf
    return best
