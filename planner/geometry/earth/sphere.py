"""Places as vectors from the Earth's centre, on the sphere of reduced latitudes.

A great circle on that sphere is within metres of a geodesic on WGS84, so visibility is that of a
sphere, and only lengths need the ellipsoid. A vector's own length means nothing.
"""

from typing import Any

import numpy as np

from planner.geometry.predicates import Floats, dot, norm

RADIUS = 6378137.0
FLATTENING = 1 / 298.257223563
POLAR_RADIUS = RADIUS * (1 - FLATTENING)

# The axes are askew, so that no line that people draw lies along an edge of the cube.
_ASKEW = np.linalg.qr([[0.83, -0.21, 0.37], [0.17, 0.91, 0.29], [-0.43, -0.23, 0.79]])[0]
_ASKEW *= np.sign(np.diag(_ASKEW))
NORTH = _ASKEW[2]
_NORTH_X, _NORTH_Y, _NORTH_Z = NORTH.tolist()


def directions(lonlat: Floats) -> Floats:
    """Unit vectors; NaN for a latitude past a pole."""
    longitude, latitude = np.radians(lonlat).T
    across, up = np.cos(latitude), (1 - FLATTENING) * np.sin(latitude)
    vectors = np.column_stack([across * np.cos(longitude), across * np.sin(longitude), up])
    vectors[np.abs(lonlat[:, 1]) > 90] = np.nan
    return in_axes(unit(vectors), _ASKEW.T)


def lonlat_of(vectors: Floats) -> Floats:
    x, y, z = in_axes(vectors, _ASKEW).T
    latitude = np.arctan2(z, (1 - FLATTENING) * np.hypot(x, y))
    return np.degrees(np.column_stack([np.arctan2(y, x), latitude]))


def in_axes(vectors: Floats, axes: Floats) -> Floats:
    """`vectors @ axes.T`, which would start threads and round a batch unlike a single row."""
    return np.einsum("...j,ij->...i", vectors, axes)


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(norm(vectors), 1e-300)[..., None]


def geodesic_length(ax: Any, ay: Any, az: Any, bx: Any, by: Any, bz: Any) -> Any:
    """Metres along the great circle from a to b, by Lambert's formula, which is good to 0.001%.

    It is written once, for arrays and for the compiled router, so that both weigh a path the same.
    """
    a, b = 1 / np.sqrt(ax * ax + ay * ay + az * az), 1 / np.sqrt(bx * bx + by * by + bz * bz)
    dx, dy, dz = ax * a - bx * b, ay * a - by * b, az * a - bz * b
    sx, sy, sz = ax * a + bx * b, ay * a + by * b, az * a + bz * b
    apart, together = dx * dx + dy * dy + dz * dz, sx * sx + sy * sy + sz * sz
    angle = 2 * np.arcsin(np.minimum(np.sqrt(apart) / 2, 1.0))
    sine = np.sqrt(apart * together) / 2
    mean = (sx * _NORTH_X + sy * _NORTH_Y + sz * _NORTH_Z) ** 2 / (together + 1e-300)
    spread = (dx * _NORTH_X + dy * _NORTH_Y + dz * _NORTH_Z) ** 2 / (apart + 1e-300)
    return RADIUS * (angle - FLATTENING / 2 * ((angle - sine) * mean + (angle + sine) * spread))


def metres(a: Floats, b: Floats) -> Floats:
    return geodesic_length(a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2])


def foot_on_arc(p: Floats, a: Floats, b: Floats) -> Floats:
    """The t, from 0 to 1, for which a + t(b - a) is the direction nearest to p."""
    p, d = unit(p), b - a
    beside = p * norm(a)[..., None] - a  # stands for p, with less rounding
    rising = dot(beside, d) * dot(a, a) - dot(beside, a) * dot(a, d)
    turning = dot(p, a) * dot(d, d) - dot(p, d) * dot(a, d)
    share = rising / np.where(turning > 0, turning * norm(a), 1)
    return np.where(turning > 0, np.clip(share, 0, 1), dot(p, unit(b) - unit(a)) > 0)


def off_arc(p: Floats, a: Floats, b: Floats) -> Floats:
    """About how many metres a unit vector lies from an arc."""
    return RADIUS * norm(p - unit(a + foot_on_arc(p, a, b)[..., None] * (b - a)))


def enclosing_cap(places: Floats) -> tuple[Floats, float]:
    """The centre and angular radius of nearly the smallest cap that holds some unit vectors."""
    if not len(places):
        return directions(np.zeros((1, 2)))[0], 0.0
    few = places[:: len(places) // 5000 + 1]
    centre = few[0]
    for step in range(2, 200):
        if step % 50 == 2:
            few = np.vstack([few, places[dot(places, centre).argmin()]])
        centre = centre + (few[((few - centre) ** 2).sum(1).argmax()] - centre) / step
    centre = unit(centre) if centre.any() else few[0]
    return centre, 2 * float(np.arcsin(min(1, norm(places - centre).max() / 2)))
