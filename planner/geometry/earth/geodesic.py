"""Distance on the WGS84 ellipsoid, between points of the gnomonic plane.

This is Lambert's formula, good to 0.001%. It is written once, for arrays and for the compiled
router alike, so that both solvers weigh a path the same.
"""

from typing import Any

import numpy as np

RADIUS = 6378137.0
FLATTENING = 1 / 298.257223563


def geodesic_distance(sine: float, cosine: float, ax: Any, ay: Any, bx: Any, by: Any) -> Any:
    """Metres from a to b. The sine and cosine are of the reduced latitude at the plane's origin."""
    a = 1 / np.sqrt(ax * ax + ay * ay + RADIUS * RADIUS)
    b = 1 / np.sqrt(bx * bx + by * by + RADIUS * RADIUS)
    dx, dy, dz = ax * a - bx * b, ay * a - by * b, RADIUS * (a - b)
    half_chord_squared = (dx * dx + dy * dy + dz * dz) / 4
    angle = 2 * np.arcsin(np.sqrt(half_chord_squared))
    north_a, north_b = a * (ay * cosine + RADIUS * sine), b * (by * cosine + RADIUS * sine)
    mean = (angle - np.sin(angle)) * (north_a + north_b) ** 2 / (1 - half_chord_squared)
    spread = (
        (angle + np.sin(angle)) * (dy * cosine + dz * sine) ** 2 / (half_chord_squared + 1e-300)
    )
    return RADIUS * (angle - FLATTENING / 8 * (mean + spread))
