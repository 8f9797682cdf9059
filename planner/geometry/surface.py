"""How a scene's own coordinates relate to the plane in which the solvers work."""

import numpy as np

from planner.geometry.free_space import FreeSpace
from planner.geometry.predicates import XY, Floats, norm


class Surface:
    """The flat surface, where the two are the same. `earth.Earth` is the other."""

    latitude: float | None = None  # of the plane's origin, as `geodesic` needs it
    error = 0.0  # how far a straight edge in the plane may stray from the edge that was drawn

    def to_plane(self, xy: Floats) -> Floats:
        return xy

    def to_file(self, xy: Floats) -> Floats:
        return xy

    def project(self, space: FreeSpace) -> FreeSpace:
        """A free space in the scene's coordinates, moved to the plane."""
        return space

    def polyline(self, start: XY, bends: Floats, finish: XY) -> tuple[Floats, float]:
        """A path in the plane, with the points that it needs in the scene's coordinates; and
        the x at which it jumps, as for `Path.wraps`."""
        return bends, 0.0

    def check_ends(self, xy: Floats) -> None:
        """Refuse points that are plainly in other coordinates than the scene."""

    def distance(self, a: Floats, b: Floats) -> Floats:
        return norm(b - a)

    def heading(self, a: Floats, b: Floats) -> Floats:
        """The angle, anticlockwise in radians, at which the way from a to b sets out."""
        return np.arctan2((b - a)[:, 1], (b - a)[:, 0])

    def travel(self, a: Floats, heading: Floats, distance: Floats) -> Floats:
        return a + distance[:, None] * np.column_stack([np.cos(heading), np.sin(heading)])

    def stretch(self, point: Floats) -> Floats:
        """The matrix that turns a small step in the plane near `point` into a true one."""
        return np.eye(2)
