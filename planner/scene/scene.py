"""What the user drew."""

import copy
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from planner.errors import InputError, quote
from planner.geometry.predicates import XY
from planner.geometry.shapes import MAX_COORDINATE, MAX_VERTICES
from planner.scene.conversion import points_of, shapes_of
from planner.scene.cropping import crop
from planner.scene.domain import Domain

LONLAT = "OGC:CRS84"


class Scene:
    """Obstacles, walls and an optional boundary, with a start and one or more finishes.

    Shapes may be shapely geometries, objects with `__geo_interface__`, or lists of points.
    Lines among the obstacles are walls. Coordinates are plain x and y unless `lonlat` or
    `crs` says that they lie on the Earth. Treat a scene as immutable: `replace` makes another.
    """

    def __init__(
        self,
        obstacles: Any = (),
        start: Any = None,
        finish: Any = None,
        boundary: Any = None,
        *,
        walls: Any = (),
        lonlat: bool = False,
        crs: str | None = None,
        clearance: float = 0.0,
        unit: str | None = None,
        title: str | None = None,
        rules: Mapping[str, Any] | None = None,
        y_down: bool = False,
    ) -> None:
        self.shapes = (
            *shapes_of(obstacles, "obstacle"),
            *shapes_of(walls, "wall"),
            *shapes_of(boundary, "boundary"),
        )
        if self.vertex_count > MAX_VERTICES:
            raise InputError(
                f"{self.vertex_count:,} vertices are more than the limit of {MAX_VERTICES:,}; "
                "simplify the shapes or cut out a region"
            )
        self.crs = crs or (LONLAT if lonlat else None)
        self.unit = unit
        self.title = title
        self.y_down = y_down  # as in a picture; this changes only how the scene is drawn
        self.rules = dict(rules or {})
        self.start: XY | None = None
        self.finishes: tuple[XY, ...] = ()
        self.clearance = 0.0
        self._set(start, finish, clearance)

    def _set(self, start: Any, finish: Any, clearance: float | None) -> None:
        starts = points_of(start, "the start")
        if len(starts) > 1:
            raise InputError(f"there are {len(starts)} starts; give one")
        self.start = starts[0] if starts else self.start
        self.finishes = tuple(dict.fromkeys(points_of(finish, "the finish"))) or self.finishes
        if clearance is not None:
            if not 0 <= clearance <= MAX_COORDINATE:
                raise InputError(f"the clearance must be 0 or more, not {quote(clearance)}")
            self.clearance = float(clearance)

    def replace(
        self, *, start: Any = None, finish: Any = None, clearance: float | None = None
    ) -> "Scene":
        """The same shapes with other ends or another clearance."""
        other = copy.copy(self)
        other._set(start, finish, clearance)
        return other

    def within(self, region: Any) -> "Scene":
        """The part inside (west, south, east, north), in the scene's own coordinates."""
        other = copy.copy(self)
        other.shapes = crop(self.shapes, region, self.crs == LONLAT)
        return other

    @property
    def vertex_count(self) -> int:
        return sum(len(ring) for shape in self.shapes for ring in shape.rings)

    def __getstate__(self) -> dict[str, Any]:
        # What is derived from a scene depends on its ends, so a copy derives its own.
        return {key: value for key, value in vars(self).items() if key != "domain"}

    @property
    def finish(self) -> XY | None:
        return self.finishes[0] if self.finishes else None

    @property
    def coordinates(self) -> str:
        """`planar`, `lonlat`, or the name of the coordinate reference system."""
        return {None: "planar", LONLAT: "lonlat"}.get(self.crs, str(self.crs))

    @property
    def given_ends(self) -> tuple[XY, ...]:
        return (self.start, *self.finishes) if self.start else self.finishes

    def ends(self) -> tuple[XY, ...]:
        """The start, then the finishes; refused if either is missing."""
        missing = [
            role for role, end in (("start", self.start), ("finish", self.finish)) if end is None
        ]
        if missing:
            roles = " and ".join(f'"{role}"' for role in missing)
            flags = " ".join(f"--{role} X,Y" for role in missing)
            raise InputError(
                f"there is no {' and no '.join(missing)}; give {flags}, or in GeoJSON add a "
                f"Point with the role {roles}"
            )
        return self.given_ends

    @cached_property
    def domain(self) -> Domain:
        return Domain(self.shapes, self.given_ends, self.crs, self.clearance)

    def __repr__(self) -> str:
        return (
            f"<Scene: {len(self.shapes)} shapes, {self.vertex_count} vertices, {self.coordinates}>"
        )
