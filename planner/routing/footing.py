"""The door for a query's ends: the only kernels that use the tolerance.

An end that touches an outline is replaced by one point just inside each free sector around it.
Everything after this can assume a point strictly inside a triangle, and use exact signs.
"""

from planner.routing.compiling import inner, integer
from planner.routing.mesh import NONE, Mesh, Records, next_side, previous_side, walk
from planner.routing.orientation import orientation
from planner.routing.workspace import MAX_FOOTINGS
from planner.scene.predicates import Ints


@inner
def find_footings(mesh: Mesh, x: float, y: float, footings: Records, touched: Ints) -> int:
    """Fill `footings` and return their number, which is 0 for a blocked end."""
    gates, frame = mesh.gates, mesh.frame
    if not max(abs(x - frame.left), abs(y - frame.bottom)) <= frame.reach:
        return 0
    column = int(min(max((x - frame.left) * frame.per_cell, 0.0), mesh.hints.shape[0] - 1.0))
    row = int(min(max((y - frame.bottom) * frame.per_cell, 0.0), mesh.hints.shape[1] - 1.0))
    touched[0] = home = walk(mesh, integer(mesh.hints[column, row]), x, y)
    count, reached, done = 0, 1, 0
    if mesh.region[home] != NONE:
        _step_inside(gates, home, x, y, footings[0])
        count = 1
    while done < reached < MAX_FOOTINGS - 3:
        for side in range(3 * touched[done], 3 * touched[done] + 3):
            px, py = _nearest_on_side(gates, side, x, y)
            beyond = mesh.twin[side] // 3
            if (px - x) ** 2 + (py - y) ** 2 > frame.tolerance**2 or _holds(
                touched, reached, beyond
            ):
                continue
            touched[reached] = beyond
            reached += 1
            if gates[next_side(side)].left == NONE and mesh.region[beyond] != NONE:
                _step_inside(gates, beyond, px, py, footings[count])
                count += 1
        done += 1
    return count


@inner
def _holds(items: Ints, count: int, item: int) -> bool:
    for i in range(count):  # noqa: SIM110 (numba has no generator expressions)
        if items[i] == item:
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
def _step_inside(gates: Records, triangle: int, x: float, y: float, footing: Records) -> None:
    """Move a point on or in a triangle strictly inside, by as little as floats allow."""
    a, b, c = gates[3 * triangle], gates[3 * triangle + 1], gates[3 * triangle + 2]
    dx, dy = (a.x + b.x + c.x) / 3 - x, (a.y + b.y + c.y) / 3 - y
    px, py, share = x, y, 2.0**-90
    while share <= 1 and not (
        orientation(a.x, a.y, b.x, b.y, px, py) > 0
        and orientation(b.x, b.y, c.x, c.y, px, py) > 0
        and orientation(c.x, c.y, a.x, a.y, px, py) > 0
    ):
        px, py, share = x + share * dx, y + share * dy, 4 * share
    footing.x, footing.y, footing.triangle = px, py, triangle
