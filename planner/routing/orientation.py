"""The exact orientation of three points, after Shewchuk's adaptive predicates (1997).

On the sphere it is the determinant of their vectors. Floats decide when they safely can. Otherwise
the determinant is expanded into floats whose sum is exact, and the largest of those gives the sign.
"""

import numpy as np

from planner.geometry.earth.sphere import RADIUS
from planner.geometry.predicates import Floats, Point
from planner.routing.compiling import allocating, inline, inner, integer

_ERROR = 3.4e-16
_ERROR_ON_THE_CUBE = 1e-15 * RADIUS
_SPLITTER = 2.0**27 + 1


@inline
def orientation(a: Point, b: Point, c: Point) -> float:
    """Positive if a, b, c turn left, negative if they turn right, and zero only if in line."""
    ux, uy, vx, vy = b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]
    left, right = ux * vy, uy * vx
    if len(a) == 2:
        if abs(left - right) > _ERROR * (abs(left) + abs(right)):
            return left - right
        return _careful(a[0], a[1], b[0], b[1], c[0], c[1])
    uz, vz = b[2] - a[2], c[2] - a[2]
    determinant = a[0] * (uy * vz - uz * vy) + a[1] * (uz * vx - ux * vz) + a[2] * (left - right)
    size = (abs(ux) + abs(uy) + abs(uz)) * (abs(vx) + abs(vy) + abs(vz))
    if abs(determinant) > _ERROR_ON_THE_CUBE * size:
        return determinant
    return 0.0 if size == 0 or b == c else _expanded_in_space(a, b, c)


@inner
def _two_sum(a: float, b: float) -> tuple[float, float]:
    """A rounded sum, and what the rounding lost."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@inner
def _two_product(a: float, b: float) -> tuple[float, float]:
    a_high, b_high = _SPLITTER * a - (_SPLITTER * a - a), _SPLITTER * b - (_SPLITTER * b - b)
    a_low, b_low = a - a_high, b - b_high
    product = a * b
    return product, a_low * b_low - (product - a_high * b_high - a_low * b_high - a_high * b_low)


@inner
def _careful(ax: float, ay: float, bx: float, by: float, cx: float, cy: float) -> float:
    if bx == cx and by == cy:
        return 0.0
    (ux, lost_ux), (uy, lost_uy) = _two_sum(bx, -ax), _two_sum(by, -ay)
    (vx, lost_vx), (vy, lost_vy) = _two_sum(cx, -ax), _two_sum(cy, -ay)
    if lost_ux != 0 or lost_uy != 0 or lost_vx != 0 or lost_vy != 0:
        return _expanded(ax, ay, bx, by, cx, cy)
    # Rounding keeps order, so unequal rounded products settle it. Grids always end here.
    (left, lost_left), (right, lost_right) = _two_product(ux, vy), _two_product(uy, vx)
    return left - right if left != right else lost_left - lost_right


@allocating
def _expanded(ax: float, ay: float, bx: float, by: float, cx: float, cy: float) -> float:
    parts, count = np.empty(13), integer(0)
    for p, q in (ax, by), (-ay, bx), (bx, cy), (-by, cx), (cx, ay), (-cy, ax):
        for term in _two_product(p, q):
            count = _add(parts, count, term)
    return float(parts[count - 1]) if count else 0.0


@allocating
def _expanded_in_space(a: Point, b: Point, c: Point) -> float:
    parts, count = np.empty(25), integer(0)
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        for minor in _two_product(b[j], c[k]) + _two_product(-b[k], c[j]):
            for term in _two_product(a[i], minor):
                count = _add(parts, count, term)
    return float(parts[count - 1]) if count else 0.0


@inner
def _add(parts: Floats, count: int, term: float) -> int:
    """Add a term to an exact sum, whose parts grow in size and are not zero. Returns the count."""
    kept = 0
    for i in range(count):
        term, parts[kept] = _two_sum(term, parts[i])
        kept += parts[kept] != 0
    parts[kept] = term
    return kept + (term != 0)
