"""The door for a query's ends: the only kernels that use the tolerance.

An end that touches an outline is replaced by one point just inside each free sector around it.
Everything after this can assume a point strictly inside a triangle, and use exact signs.
"""

import numpy as np

from planner.routing.compiling import inner, integer
from planner.routing.mesh import NONE, Mesh, Records, next_side, previous_side, walk
from planner.routing.orientation import orientation
from planner.routing.workspace import MAX_LOCATIONS

_HAIR = 1000  # tolerances


@inner
def locate(mesh: Mesh, x: float, y: float, locations: Records, contacts: Records) -> int:
    """Fill `locations` and return their number, which is 0 for a blocked end."""
    gates, frame = mesh.gates, mesh.frame
    if not max(abs(x - frame.left), abs(y - frame.bottom)) <= frame.reach:
        return 0
    column = int(min(max((x - frame.left) * frame.per_cell, 0.0), mesh.hints.shape[0] - 1.0))
    row = int(min(max((y - frame.bottom) * frame.per_cell, 0.0), mesh.hints.shape[1] - 1.0))
    home = walk(mesh, integer(mesh.hints[column, row]), x, y)
    # A sliver may hold no float at all; then its neighbours must stand for its sector.
    contacts[0].triangle = home
    contacts[0].served = mesh.region[home] != NONE and _step_inside(mesh, home, x, y, locations[0])
    count, reached, done = integer(contacts[0].served), integer(1), 0
    while done < reached < MAX_LOCATIONS - 3:
        here = contacts[done]
        for side in range(3 * here.triangle, 3 * here.triangle + 3):
            px, py = _nearest_on_side(gates, side, x, y)
            beyond = integer(mesh.twin[side] // 3)
            touches = (px - x) ** 2 + (py - y) ** 2 <= frame.tolerance**2
            if not touches or _is_listed(contacts[:reached], beyond):
                continue
            there = contacts[reached]
            there.triangle = beyond
            there.served = here.served and gates[next_side(side)].left != NONE
            if not there.served and mesh.region[beyond] != NONE:
                there.served = _step_inside(mesh, beyond, px, py, locations[count])
                count += there.served
            reached += 1
        done += 1
    return count


@inner
def _is_listed(contacts: Records, triangle: int) -> bool:
    for contact in contacts:  # noqa: SIM110 (numba has no generator expressions)
        if contact.triangle == triangle:
            return True
    return False


@inner
def _nearest_on_side(gates: Records, side: int, x: float, y: float) -> tuple[float, float]:
    a, b = gates[next_side(side)], gates[previous_side(side)]
    if abs(b.x - x) + abs(b.y - y) < abs(a.x - x) + abs(a.y - y):
        a, b = b, a  # measuring from a corner of the far box would lose the precision
    dx, dy = b.x - a.x, b.y - a.y
    along = min(max(((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy), 0.0), 1.0)
    return a.x + along * dx, a.y + along * dy


@inner
def _step_inside(mesh: Mesh, triangle: int, x: float, y: float, location: Records) -> bool:
    """Move a point on or in a triangle strictly inside, if a hair's breadth will do it."""
    a, b, c = mesh.gates[3 * triangle], mesh.gates[3 * triangle + 1], mesh.gates[3 * triangle + 2]
    # In a long thin triangle, the way to the centroid would run almost along a side.
    dx, dy, tolerance = 0.0, 0.0, max(mesh.frame.tolerance, 1e-16 * (abs(x) + abs(y)), 1e-60)
    for corner in a, b, c:
        away = np.sqrt((corner.x - x) ** 2 + (corner.y - y) ** 2)
        if away > 2 * tolerance:
            dx, dy = dx + (corner.x - x) / away, dy + (corner.y - y) / away
    px, py, step, length = x, y, 2.0**-26 * tolerance, abs(dx) + abs(dy)
    while not (
        orientation(a.x, a.y, b.x, b.y, px, py) > 0
        and orientation(b.x, b.y, c.x, c.y, px, py) > 0
        and orientation(c.x, c.y, a.x, a.y, px, py) > 0
    ):
        if step > _HAIR * tolerance or length == 0:
            return False
        px, py, step = x + step * dx / length, y + step * dy / length, 2 * step
    location.x, location.y, location.triangle = px, py, triangle
    return True
