"""The exact orientation of three points, after Shewchuk's adaptive predicates (1997).

Floats decide when they safely can. Otherwise the determinant is expanded into floats whose
sum is exact, and the largest of those gives the sign.
"""

import numpy as np

from planner.routing.compiling import inline, inner, njit

_ERROR = 3.4e-16
_SPLITTER = 2.0**27 + 1


@inline
def orientation(ax: float, ay: float, bx: float, by: float, cx: float, cy: float) -> float:
    """Positive if a, b, c turn left, negative if they turn right, and zero only if in line."""
    left, right = (bx - ax) * (cy - ay), (by - ay) * (cx - ax)
    determinant = left - right
    if abs(determinant) > _ERROR * (abs(left) + abs(right)):
        return determinant
    return _careful(ax, ay, bx, by, cx, cy)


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
    (ux, lost_ux), (uy, lost_uy) = _two_sum(bx, -ax), _two_sum(by, -ay)
    (vx, lost_vx), (vy, lost_vy) = _two_sum(cx, -ax), _two_sum(cy, -ay)
    if lost_ux != 0 or lost_uy != 0 or lost_vx != 0 or lost_vy != 0:
        return _expanded(ax, ay, bx, by, cx, cy)
    # Rounding keeps order, so unequal rounded products settle it. Grids always end here.
    (left, lost_left), (right, lost_right) = _two_product(ux, vy), _two_product(uy, vx)
    return left - right if left != right else lost_left - lost_right


@njit(_nrt=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)  # type: ignore[untyped-decorator]
def _expanded(ax: float, ay: float, bx: float, by: float, cx: float, cy: float) -> float:
    parts, count = np.empty(12), 0
    for p, q in (ax, by), (-ay, bx), (bx, cy), (-by, cx), (cx, ay), (-cy, ax):
        for term in _two_product(p, q):
            for i in range(count):
                term, parts[i] = _two_sum(term, parts[i])
            parts[count] = term
            count += 1
    while count > 1 and parts[count - 1] == 0:
        count -= 1
    return parts[count - 1]
