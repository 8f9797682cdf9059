"""A circle as web maps export it: a point with a radius."""

from typing import Any

import numpy as np

from planner.errors import InputError, quote
from planner.geometry.earth.gnomonic import travelled
from planner.geometry.earth.maps import Map
from planner.geometry.predicates import XY
from planner.geometry.shapes import MAX_COORDINATE, Shape

_SIDES = 128
_LARGEST_ON_EARTH = 5_000_000  # metres


def radius_of(value: Any, name: str) -> float:
    try:
        radius = np.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        radius = np.nan
    if not 0 <= radius <= MAX_COORDINATE:
        raise InputError(f"{name}: the radius is {quote(value)}; give a number, in metres on a map")
    return radius


def circle(centre: XY, radius: float, crs: str | None, name: str) -> Shape:
    """A polygon whose sides lie just outside the circle."""
    angles, reach = np.linspace(0, 2 * np.pi, _SIDES, False), radius / np.cos(np.pi / _SIDES)
    if crs is None:
        ring = centre + reach * np.column_stack([np.cos(angles), np.sin(angles)])
        return Shape("obstacle", (ring,), name)
    if radius > _LARGEST_ON_EARTH:
        raise InputError(f"{name}: the radius is past the limit of {_LARGEST_ON_EARTH:,} m")
    earth = Map(crs, [], np.array([centre]))
    middle = np.repeat(earth.directions(np.array([centre])), _SIDES, 0)
    ring = earth.to_file(travelled(middle, angles, np.full(_SIDES, reach)))
    if earth.geographic:  # it may lie across the antimeridian
        ring[:, 0] -= 360 * np.round((ring[:, 0] - centre[0]) / 360)
        if np.abs(ring[:, 0] - centre[0]).max() > 90:
            raise InputError(f"{name}: this circle holds a pole; draw it as a polygon")
    return Shape("obstacle", (ring,), name)
