"""A scene made ready for the solvers: its free space, and the door through which ends enter."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from planner.errors import BlockedEnd
from planner.geometry import outlines
from planner.geometry.free_space import NO_POINTS, merge, tolerance_of
from planner.geometry.predicates import XY, Floats
from planner.geometry.shapes import Shape, geometry_of
from planner.geometry.surface import Surface
from planner.scene.path import Path, bends


class End(NamedTuple):
    point: XY  # where the path begins or ends, in the scene's coordinates
    entry: XY  # where the solver takes over, in the plane
    moved: float = 0.0


class Domain:
    """`space` is where a path may go; `bare` is the same before any clearance is taken off.

    On the Earth, `precision` is how closely curved edges are followed, relative to the scene.
    `advice` is a further remedy for a blocked end.
    """

    def __init__(
        self,
        shapes: Sequence[Shape],
        ends: Sequence[XY],
        crs: str | None,
        clearance: float,
        precision: float = 1e-6,
        advice: str = "",
    ) -> None:
        self._advice = advice
        self.shapes, self.clearance, self.surface = shapes, clearance, Surface()
        self.flat = crs is None
        points, pins = np.array(ends).reshape(-1, 2), NO_POINTS
        if crs is not None:
            from planner.geometry.earth.frame import Earth  # pyproj is slow to import

            earth = Earth(crs, shapes, points, precision, clearance)
            self.surface, self.shapes = earth, earth.shapes
            pins = earth.unwrap(points)
        drawn = outlines.of_shapes(self.shapes)
        bounded = any(shape.role == "boundary" for shape in shapes)
        merged = merge(drawn, bounded=bounded, tolerance=tolerance_of(drawn.xy), pins=pins)
        self.space = self.bare = self.surface.project(merged)
        self.slack = 2 * self.surface.error
        if clearance:
            from planner.geometry.clearance import EXCESS, shrink

            self.space = shrink(self.bare, self.surface, clearance, self.surface.to_plane(points))
            self.slack += EXCESS * clearance + self.slack + 16 * self.space.tolerance

    def enter_all(self, points: Sequence[XY], *, snap: bool = False) -> list[End]:
        """Admit a start and then the finishes, or raise BlockedEnd."""
        ends: list[End] = []
        for point, spot in zip(points, self.surface.to_plane(np.array(points))):
            if np.isnan(spot).any():
                raise BlockedEnd(
                    f"{show(point)} is too far round the globe from the scene; longitude "
                    "comes first"
                )
            free = self.space.contains(spot)
            end = End(point, _pair(spot)) if free else self.rescue(point, snap=snap)
            ends.append(end or self._refuse(point, spot, "finish" if ends else "start", points))
        return ends

    def rescue(self, point: XY, *, snap: bool) -> End | None:
        """Admit a blocked end by snapping, or if only polygons standing for curves block it."""
        if not (snap or self.slack):
            return None
        spot = self.surface.to_plane(np.array([point]))[0]
        if np.isnan(spot).any():
            return None
        free = self.space.nearest(spot, self.surface.stretch(spot))
        if free is None:
            return None
        gap = float(self.surface.distance(spot, free))
        if gap <= self.slack and self._room(spot) >= self.clearance - self.space.tolerance:
            return End(point, _pair(free))
        return End(self._in_file(free), _pair(free), gap) if snap else None

    def hop(self, end: End) -> float:
        """The distance from an end to where the solver takes over."""
        spot = self.surface.to_plane(np.array([end.point]))[0]
        return float(self.surface.distance(spot, np.array(end.entry)))

    def path(self, start: End, corners: Sequence[XY], finish: End) -> Path:
        """The path through corners in the plane, in the scene's coordinates."""
        first, last = start.point, finish.point
        if not self.flat:
            first, last = map(_pair, self.surface.to_plane(np.array([first, last])))
        way, hair = [start.entry, *corners, finish.entry], 16 * self.space.tolerance
        way = [p for p in way if math.dist(p, first) > hair and math.dist(p, last) > hair]
        way = bends([first, *way, last])
        moved = start.moved, finish.moved
        if self.flat:
            return Path(tuple(way), math.fsum(math.dist(a, b) for a, b in pairwise(way)), moved)
        plane = np.array(way)
        length = math.fsum(self.surface.distance(plane[:-1], plane[1:]))
        line, wraps = self.surface.polyline(start.point, plane, finish.point)
        return Path(tuple(map(_pair, line)), length, moved, wraps)

    def _room(self, spot: Floats) -> float:
        """The distance from a spot to the nearest outline."""
        edge = self.bare.nearest(spot, self.surface.stretch(spot))
        return math.inf if edge is None else float(self.surface.distance(spot, edge))

    def _in_file(self, spot: Floats) -> XY:
        return _pair(self.surface.to_file(spot[None])[0])

    def _may_be_inside_out(self, ends: Sequence[XY]) -> bool:
        """Whether the polygons could be a lake or a room, as every end is in one."""
        spots = self.surface.to_plane(np.array(ends))
        return not (self.bare.bounded or self._advice or any(map(self.bare.contains, spots)))

    def _refuse(self, point: XY, spot: Floats, role: str, ends: Sequence[XY]) -> End:
        cause = "outside the boundary"
        places = shapely.points(
            [(point[0] + turn, point[1]) for turn in ((0,) if self.flat else (-360, 0, 360))]
        )
        if self.bare.contains(spot):
            cause = (
                f"{self._room(spot):.6g} from an outline, less than the clearance of "
                f"{self.clearance:g}"
            )
        else:
            for shape in self.shapes:
                area = shape.rings[:1] if shape.role == "boundary" else shape.rings
                if shapely.dwithin(
                    geometry_of(shape._replace(rings=area)), places, tolerance_of(area[0])
                ).any():
                    if shape.role == "obstacle":
                        cause = f"inside an obstacle, {shape.name}"
                        break
                    if shape.role == "boundary":
                        cause = f"inside a hole of the boundary, {shape.name}"
        free = self.space.nearest(spot, self.surface.stretch(spot))
        remedy = "the scene has no free space"
        if free is not None:
            digits = 1 - math.floor(math.log10(self.space.tolerance)) if self.flat else 9
            nearest = show(_pair(np.round(self._in_file(free), min(digits, 100))))
            remedy = (
                f"the nearest free point is {nearest}: move it there, or solve with `snap=True`"
            )
        if self._may_be_inside_out(ends):
            remedy = f"to stay inside the polygons, load with `inside=True`; otherwise {remedy}"
        remedy += f"; or, {self._advice}" if self._advice else ""
        raise BlockedEnd(f"the {role} {show(point)} is {cause}; {remedy}")


def show(point: XY) -> str:
    """A point as people write it, with no digit lost."""
    return "(" + ", ".join(repr(x + 0.0).removesuffix(".0") for x in point) + ")"


def _pair(xy: Floats) -> XY:
    return float(xy[0]), float(xy[1])
