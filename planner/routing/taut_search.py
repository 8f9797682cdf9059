"""A* that finds a corner's edges only when it is expanded, and only the taut ones.

It needs no preparation, and its memory is proportional to the scene however much is visible.
With landmarks it reads stored edges instead, and has a better heuristic.
"""

import math

from planner.geometry.predicates import Bools, Point
from planner.routing.compiling import Records, inline, inner, integer, point, unsigned
from planner.routing.index.landmarks import Landmarks, aim, lower_bound
from planner.routing.mesh import NONE, Mesh, Span
from planner.routing.points import distance
from planner.routing.sight import SLACK, STRAIGHT, UNKNOWN, angle_at, is_tangent, seen_from_node
from planner.routing.workspace import Workspace, pop, push, reverse


@inner
def search(
    mesh: Mesh,
    landmarks: Landmarks,
    work: Workspace,
    near_start: Records,
    near_finish: Records,
    finish: Point,
    pockets: Span,
    stop: Bools,
) -> tuple[float, int]:
    """The length from the start to the finish, and how many nodes that left in `work.route`."""
    for sighting in near_finish:
        work.to_finish[sighting.node] = sighting.length
    if len(landmarks.lengths):
        aim(landmarks, near_finish, work)
    best, last, touched = explore(mesh, landmarks, work, near_start, finish, 1.0, pockets, stop)
    count = integer(0)
    while last != NONE:
        work.route[count], last, count = last, integer(work.visits[last].parent), count + 1
    reverse(work.route, integer(0), count)
    forget(work, touched)
    for sighting in near_finish:
        work.to_finish[sighting.node] = math.inf
    return best, count


@inner
def explore(
    mesh: Mesh,
    landmarks: Landmarks,
    work: Workspace,
    near_start: Records,
    finish: Point,
    weight: float,
    pockets: Span,
    stop: Bools,
) -> tuple[float, int, int]:
    """The best length through a node that sees the finish, that node, and the number touched.

    With a `weight` of 0 there is no heuristic, and so with no finish every node is reached.
    """
    visits, queue = work.visits, work.queue
    best, last, queued, touched = math.inf, integer(NONE), integer(0), integer(0)
    node, g, seen, low, high = integer(NONE), 0.0, near_start, -math.inf, math.inf
    while True:
        for sighting in seen:
            onward, reached = integer(sighting.node), g + sighting.length
            visit = visits[unsigned(onward)]
            if not low <= sighting.leaving <= high or reached >= visit.g:
                continue
            work.touched[touched] = onward
            touched += visit.g == math.inf
            there, arriving = mesh.nodes[unsigned(onward)], float(sighting.arriving)
            if arriving == UNKNOWN:
                arriving = angle_at(there, point(mesh.nodes[unsigned(node)].at))
            visit.g, visit.parent, visit.arriving = reached, node, arriving
            if reached + work.to_finish[unsigned(onward)] < best:
                best, last = reached + work.to_finish[unsigned(onward)], onward
            if is_tangent(there, arriving):
                h = _estimate(mesh, landmarks, work, onward, finish) if weight else 0.0
                if reached + h < best:
                    queued = push(queue, queued, onward, reached + h)
        if not queued or queue.heap[0].key >= best or stop[0]:
            return best, last, touched
        queued -= 1
        node = pop(queue, queued)
        g, work.counters[0].steps = visits[node].g, work.counters[0].steps + 8
        seen, low, high = _taut_edges(mesh, landmarks, work, node, pockets)


@inline
def _estimate(mesh: Mesh, landmarks: Landmarks, work: Workspace, node: int, finish: Point) -> float:
    straight = distance(point(mesh.nodes[unsigned(node)].at), finish)
    return max(straight, lower_bound(landmarks, node, work)) if len(landmarks.lengths) else straight


@inline
def _taut_edges(
    mesh: Mesh, landmarks: Landmarks, work: Workspace, node: int, pockets: Span
) -> tuple[Records, float, float]:
    """A node's edges, and the angles between which they are wanted."""
    arriving, width = work.visits[node].arriving, mesh.nodes[node].width
    # Going on without wrapping round the corner could be cut short.
    low = 0.0 if arriving >= STRAIGHT else arriving + STRAIGHT
    high = width if arriving <= width - STRAIGHT else arriving - STRAIGHT
    if len(landmarks.lengths):
        first, middle, edges = landmarks.graph
        begin = first[node] if low <= STRAIGHT + 2 * SLACK else middle[node]
        end = first[node + 1] if high >= STRAIGHT - 2 * SLACK else middle[node]
        return edges[begin:end], low - SLACK, high + SLACK
    seen = work.near_node
    count = seen_from_node(mesh, work, node, low, high, pockets, seen) if low <= high else 0
    return seen[:count], -math.inf, math.inf


@inner
def forget(work: Workspace, touched: int) -> None:
    for node in work.touched[:touched]:
        work.visits[node].g, work.queue.place[node] = math.inf, NONE
