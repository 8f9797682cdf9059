"""All that differs between the plane and the sphere. The other kernels serve both.

A point is a tuple: (x, y), or a vector from the Earth's centre to the cube round it. numba knows
its length when it compiles, so neither kind pays for the other.
"""

import math
from typing import Any

from planner.geometry.earth.sphere import geodesic_length
from planner.geometry.predicates import Point
from planner.routing.compiling import inline, inner
from planner.routing.orientation import orientation

inner(geodesic_length)


@inline
def store(field: Any, p: Point) -> None:
    field[0], field[1] = p[0], p[1]
    if len(p) == 3:
        field[2] = p[2]


@inline
def offset(a: Point, b: Point) -> Point:
    """The step from a to b."""
    if len(a) == 2:
        return b[0] - a[0], b[1] - a[1]
    return b[0] - a[0], b[1] - a[1], b[2] - a[2]


@inline
def stepped(a: Point, times: float, step: Point) -> Point:
    if len(a) == 2:
        return a[0] + times * step[0], a[1] + times * step[1]
    return a[0] + times * step[0], a[1] + times * step[1], a[2] + times * step[2]


@inline
def dot(u: Point, v: Point) -> float:
    if len(u) == 2:
        return u[0] * v[0] + u[1] * v[1]
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]


@inline
def leftward(at: Point, step: Point) -> Point:
    """The vector whose dot product with a further step from `at` is their orientation."""
    if len(at) == 2:
        return -step[1], step[0]
    return (
        at[1] * step[2] - at[2] * step[1],
        at[2] * step[0] - at[0] * step[2],
        at[0] * step[1] - at[1] * step[0],
    )


@inline
def distance(a: Point, b: Point) -> float:
    if len(a) == 2:
        return math.sqrt((b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2)
    return geodesic_length(a[0], a[1], a[2], b[0], b[1], b[2])


@inline
def least_distance(p: Point, a: Point, b: Point) -> float:
    """No more than the distance from p to any point between a and b."""
    if len(p) == 3:
        return max(0.0, 0.9999 * (distance(p, a) + distance(p, b) - distance(a, b)) / 2)
    if dot(offset(p, b), offset(p, b)) < dot(offset(p, a), offset(p, a)):
        a, b = b, a  # measuring from a corner of the far box would lose the precision
    edge, away = offset(a, b), offset(p, a)
    gap = stepped(away, min(max(-dot(away, edge) / dot(edge, edge), 0.0), 1.0), edge)
    return max(0.0, math.sqrt(dot(gap, gap)) - 1e-14 * math.sqrt(dot(away, away)))


@inline
def is_nearly_straight(a: Point, b: Point, c: Point) -> bool:
    """Whether three points of the plane are in line, but for the rounding of their decimals."""
    if len(a) == 3:
        return False
    ux, uy, vx, vy = b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]
    spread = abs(ux) + abs(uy) + abs(vx) + abs(vy)
    is_between = 0 <= ux * vx + uy * vy <= vx * vx + vy * vy
    return is_between and abs(ux * vy - uy * vx) <= 2.0**-50 * spread * (
        abs(a[0]) + abs(a[1]) + spread
    )


@inline
def is_past_half_a_turn(eye: Point, right: Point, left: Point) -> bool:
    """Whether sight that comes to an edge has ended. On the sphere it does, at the antipode."""
    if len(eye) == 2:
        return False
    return orientation(eye, right, left) <= 0


@inline
def on_chart(p: Point) -> tuple[int, float, float]:
    """The face of the cube that holds a point, and its place there. The plane is one face."""
    if len(p) == 2:
        return 0, p[0], p[1]
    x, y, z = p
    if abs(x) >= abs(y) and abs(x) >= abs(z):
        return (0, y, z) if x > 0 else (1, -y, z)
    if abs(y) >= abs(z):
        return (2, z, x) if y > 0 else (3, -z, x)
    return (4, x, y) if z > 0 else (5, -x, y)
