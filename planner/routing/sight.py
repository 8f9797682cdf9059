"""What a point or a corner sees, by expanding wedges through the triangles.

The cost is that of what is visible (Bungiu and others, 2014). Wedges are open, so a vertex
hides those exactly behind it; a path reaches them by way of that vertex.

Whether a line is free is decided exactly. Whether it is *useful* (tangent to a corner, or
taut round it) only prunes, so that is decided in floats and errs towards yes, by SLACK.
"""

import numpy as np

from planner.geometry.earth.geodesic import geodesic_distance
from planner.routing.compiling import inline, inner, integer
from planner.routing.mesh import NONE, Frame, Mesh, Records, next_side, previous_side, round_apex
from planner.routing.orientation import orientation
from planner.routing.workspace import Workspace

SLACK = 0.01
STRAIGHT = 2 - SLACK  # a bend is taut when its two angles differ by at least this

_geodesic_distance = inner(geodesic_distance)


@inline
def distance(frame: Frame, ax: float, ay: float, bx: float, by: float) -> float:
    if frame.flat:
        return np.sqrt((bx - ax) ** 2 + (by - ay) ** 2)
    return _geodesic_distance(frame.sine, frame.cosine, ax, ay, bx, by)


@inline
def angle_at(node: Records, x: float, y: float) -> float:
    """A stand-in for the angle to a point: it grows with it, and a half turn adds exactly 2."""
    along = (node.next_x - node.x) * (x - node.x) + (node.next_y - node.y) * (y - node.y)
    aside = orientation(node.x, node.y, node.next_x, node.next_y, x, y)
    return 2 - np.copysign(1 + along / (abs(along) + abs(aside)), aside + 0.0)


@inline
def is_tangent(node: Records, angle: float) -> bool:
    return (angle >= STRAIGHT) | (angle <= node.width - STRAIGHT)


@inner
def _ray(frame: Frame, node: Records, angle: float) -> tuple[float, float]:
    """A point in the direction of an angle: the inverse of `angle_at`."""
    along = 1 - angle if angle <= 2 else angle - 3
    aside = (1 - abs(along)) * (1 if angle <= 2 else -1)
    dx, dy = node.next_x - node.x, node.next_y - node.y
    scale = frame.size / (abs(dx) + abs(dy))
    return node.x + scale * (along * dx - aside * dy), node.y + scale * (along * dy + aside * dx)


@inline
def _open(wedge: Records, side: int, rx: float, ry: float, lx: float, ly: float) -> None:
    wedge.side, wedge.right_x, wedge.right_y, wedge.left_x, wedge.left_y = side, rx, ry, lx, ly


@inner
def _expand(
    gates: Records, work: Workspace, waiting: int, x: float, y: float, seen: Records, count: int
) -> int:
    """Follow the waiting wedges from (x, y), adding the nodes inside them to `seen`."""
    wedges, steps = work.wedges, 0
    while waiting:
        waiting -= 1
        wedge = wedges[waiting]
        side, rx, ry, lx, ly = wedge.side, wedge.right_x, wedge.right_y, wedge.left_x, wedge.left_y
        while side != NONE:
            gate = gates[np.uint64(side)]
            steps += 1
            if orientation(x, y, rx, ry, gate.x, gate.y) <= 0:
                side = gate.left
            elif orientation(x, y, lx, ly, gate.x, gate.y) >= 0:
                side = gate.right
            else:
                # Writing first and counting after avoids two unpredictable branches.
                seen[np.uint64(count)].node = gate.node
                count += gate.node != NONE
                _open(wedges[np.uint64(waiting)], gate.left, gate.x, gate.y, lx, ly)
                waiting += gate.left != NONE
                side, lx, ly = gate.right, gate.x, gate.y
    work.counters[0].steps += steps
    return count


@inner
def seen_from_location(
    mesh: Mesh, work: Workspace, location: Records, seen: Records, count: int
) -> int:
    """Add the nodes that a location sees to `seen`, and return how many it then holds."""
    gates, waiting = mesh.gates, integer(0)
    for side in range(3 * location.triangle, 3 * location.triangle + 3):
        gate, other = gates[side], gates[next_side(side)]
        seen[count].node = gate.node
        count += gate.node != NONE
        _open(work.wedges[waiting], gate.left, gate.x, gate.y, other.x, other.y)
        waiting += 1
    return _expand(gates, work, waiting, location.x, location.y, seen, count)


@inner
def seen_from_node(
    mesh: Mesh, work: Workspace, origin: int, low: float, high: float, seen: Records
) -> int:
    """The nodes that a node sees at angles from `low` to `high`, and perhaps a few more."""
    gates, here = mesh.gates, mesh.nodes[origin]
    low, high = low - SLACK, high + SLACK
    count, waiting, side, begins = integer(0), integer(0), integer(here.side), 0.0
    while side != NONE and begins <= high:
        first, last, onward = (
            gates[next_side(side)],
            gates[previous_side(side)],
            round_apex(gates, side),
        )
        ends = here.width if onward == NONE else angle_at(here, last.x, last.y)
        if ends >= low:
            rx, ry = _ray(mesh.frame, here, low) if begins < low - SLACK else (first.x, first.y)
            lx, ly = _ray(mesh.frame, here, high) if ends > high + SLACK else (last.x, last.y)
            _open(work.wedges[waiting], first.left, rx, ry, lx, ly)
            waiting += 1
            if onward != NONE and last.node != NONE:
                seen[count].node = last.node
                count += 1
        side, begins = onward, ends
    count = _expand(gates, work, waiting, here.x, here.y, seen, count)
    for i in range(count):
        there = mesh.nodes[seen[i].node]
        seen[i].leaving, seen[i].arriving = (
            angle_at(here, there.x, there.y),
            angle_at(there, here.x, here.y),
        )
    # Along a wall, only the outline can tell which side a line is on.
    if low <= 0 and here.following != NONE:
        seen[count].node, seen[count].leaving = here.following, 0
        seen[count].arriving = mesh.nodes[here.following].width
        count += 1
    if high >= here.width and here.preceding != NONE:
        seen[count].node, seen[count].leaving, seen[count].arriving = here.preceding, here.width, 0
        count += 1
    for i in range(count):
        there = mesh.nodes[seen[i].node]
        seen[i].length = distance(mesh.frame, here.x, here.y, there.x, there.y)
    return count


@inner
def in_sight(gates: Records, a: Records, b: Records) -> bool:
    """Whether the line between two locations is free and meets no vertex."""
    if a.triangle == b.triangle:
        return True
    side = NONE
    for corner in range(3 * a.triangle, 3 * a.triangle + 3):
        right, left = gates[corner], gates[next_side(corner)]
        if (
            orientation(a.x, a.y, b.x, b.y, right.x, right.y)
            < 0
            < orientation(a.x, a.y, b.x, b.y, left.x, left.y)
        ):
            side = right.left
    while side != NONE and side // 3 != b.triangle:
        gate = gates[side]
        turn = orientation(a.x, a.y, b.x, b.y, gate.x, gate.y)
        if turn == 0:
            return False
        side = gate.right if turn > 0 else gate.left
    return side != NONE
