"""The units that a ruler, or a map, gives a meaning to."""

from planner.errors import InputError, choice
from planner.scene.scene import Scene

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": 25.4}
METRES = {"m": 1, "km": 1000, "nmi": 1852}


def metres_in(scene: Scene, unit: str | None) -> int:
    """What to divide a scene's lengths by, to have them in a unit that was asked for."""
    if unit and not scene.crs:
        raise InputError("`unit=` is for scenes on the Earth; a planar scene keeps its own unit")
    return METRES[choice(unit or "m", METRES, "unit")]
