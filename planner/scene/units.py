"""The units that a ruler, or a map, gives a meaning to."""

import math

from planner.errors import InputError, choice
from planner.scene.scene import Scene

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": 25.4}
METRES = {"m": 1, "km": 1000, "nmi": 1852}


def metres_in(scene: Scene, unit: str | None) -> int:
    """What to divide a scene's lengths by, to have them in a unit that was asked for."""
    if unit and not scene.crs:
        raise InputError(
            "`unit=` is for scenes on the Earth, and this one is planar; leave it out, or if the "
            'file is in longitude and latitude, say so with `coordinates="lonlat"`'
        )
    return METRES[choice(unit or "m", METRES, "unit")]


def unit_for(metres: float, unit: str | None) -> str:
    """The unit that was asked for, or else one that suits the length."""
    return unit if unit in METRES else "km" if metres >= 10_000 else "m"


def short_length(length: float, on_earth: bool, unit: str | None, named: bool = True) -> str:
    """To four digits, for a figure. A length on the Earth is known no better."""
    if on_earth:
        unit = unit_for(length, unit)
        length /= METRES[unit]
    decimals = 3 - math.floor(math.log10(length)) if length else 0
    number = f"{round(length, decimals):,.{max(decimals, 0)}f}"
    return f"{number} {unit}" if unit and named else number
