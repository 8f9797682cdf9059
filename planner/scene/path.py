"""A shortest path, and the removal of points at which it does not bend."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from planner.errors import InputError, quote
from planner.geometry.earth.maps import Map
from planner.geometry.earth.sphere import metres
from planner.geometry.predicates import XY, Floats, norm, turn
from planner.notebook import Displayed

if TYPE_CHECKING:
    from planner.scene.scene import Scene

MAX_SAMPLES = 10_000_000


@dataclass(frozen=True, repr=False)
class Path(Displayed):
    points: tuple[Any, ...]  # (x, y) in the scene's coordinates; names in a graph or grid
    length: float  # in the scene's unit; metres on the Earth
    moved: tuple[float, float] = (0.0, 0.0)  # how far snapping moved the start and the finish
    wraps: float = 0.0  # the x of the antimeridian, if coordinates jump to -x there
    crs: str | None = field(default=None, compare=False)
    legs: tuple["Path", ...] = field(default=(), compare=False)  # between waypoints, if it has any

    def found_in(self, problem: Any) -> "Path":
        """This path, which from now on shows itself in its problem. A pickle leaves that out."""
        vars(self)["_problem"] = problem
        return self

    @property
    def problem(self) -> "Scene | Any":
        return vars(self).get("_problem")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_problem"}

    def __repr__(self) -> str:
        first, last, unit = self.points[0], self.points[-1], " m" if self.crs else ""
        return f"<Path: {self.length:.8g}{unit}, {len(self.points)} points, {first!r} to {last!r}>"

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        turn = 2 * self.wraps
        points = [(x - turn * round(x / turn), y) for x, y in self.points] if turn else self.points
        pieces = [[points[0]]]
        for a, b in pairwise(points):
            if self.wraps and abs(b[0] - a[0]) > self.wraps:
                edge = self.wraps if a[0] > b[0] else -self.wraps
                across = b[0] + 2 * edge - a[0]
                latitude = a[1] + (b[1] - a[1]) * ((edge - a[0]) / across if across else 0)
                pieces[-1].append((edge, latitude))
                pieces.append([(-edge, latitude)])
            pieces[-1].append(b)
        if len(pieces) == 1:
            return {"type": "LineString", "coordinates": pieces[0]}
        return {"type": "MultiLineString", "coordinates": pieces}

    def to_numpy(self) -> Floats:
        """The points, as an (n, 2) array."""
        if self.problem is not None and not hasattr(self.problem, "shapes"):
            raise InputError("a path in a graph or a grid has names, not coordinates")
        return np.array(self.points, float)

    def __array__(self, dtype: Any = None, copy: Any = None) -> Floats:
        return self.to_numpy().astype(dtype or float)

    def to_shapely(self) -> Any:
        """A LineString; or a MultiLineString, cut where the path crosses the antimeridian."""
        self.to_numpy()
        return shapely.geometry.shape(self)

    def to_geopandas(self) -> Any:
        """A GeoDataFrame in the scene's system, with a row and a `length` for each leg."""
        import geopandas

        legs = self.legs or (self,)
        lines = [leg.to_shapely() for leg in legs]
        lengths = {"length": [leg.length for leg in legs]}
        return geopandas.GeoDataFrame(lengths, geometry=lines, crs=self.crs)

    def sample(self, step: float | None = None, *, count: int | None = None) -> Floats:
        """Points at even distances along the path, with both its ends, as an (n, 2) array.

        Args:
            step: The distance between them; metres on the Earth. The last may be shorter.
            count: How many, in place of `step`.
        """
        xy = self.to_numpy()
        earth = Map(self.crs, [], xy[:0]) if self.crs else None
        if earth:
            places = earth.directions(xy)
            steps, onward = metres(places[:-1], places[1:]), earth.beside(xy[1:], xy[:-1])
        else:
            steps, onward = norm(np.diff(xy, axis=0)), xy[1:]
        reached = np.append(0, np.cumsum(steps))
        wanted = _distances(float(reached[-1]), step, count)
        leg = np.searchsorted(reached, wanted, "right").clip(1, len(steps)) - 1
        share = (wanted - reached[leg]) / np.where(steps[leg] > 0, steps[leg], 1)
        found = xy[leg] + share[:, None] * (onward - xy[:-1])[leg]
        found = earth.beside(found, 0 * found) if earth and self.wraps else found
        found[0], found[-1] = xy[0], xy[-1]
        return found


def _distances(length: float, step: float | None, count: int | None) -> Floats:
    if (step is None) == (count is None):
        raise InputError("give either a step or a count")
    if count is not None:
        if not 2 <= count <= MAX_SAMPLES:
            raise InputError(f"`count=` must be from 2 to {MAX_SAMPLES:,}, not {quote(count)}")
        return np.linspace(0, length, count)
    if not (step and step > length / MAX_SAMPLES):
        raise InputError(f"the step must be at least {length / MAX_SAMPLES:.3g}, not {quote(step)}")
    return np.append(np.arange(0, max(length - 1e-9 * step, 1e-9 * step), step), length)


def plain_path(points: tuple[Any, ...], length: float, problem: Any) -> Path:
    """`Path(points, length).found_in(problem)`, in a fifth of the time."""
    path = object.__new__(Path)
    vars(path).update(points=points, length=length, _problem=problem)
    return path


def joined(legs: Sequence[Path]) -> Path:
    """Paths that follow on from each other, as one."""
    points = [legs[0].points[0], *(point for leg in legs for point in leg.points[1:])]
    length, moved = sum(leg.length for leg in legs), (legs[0].moved[0], legs[-1].moved[1])
    wraps = max(leg.wraps for leg in legs)
    return Path(tuple(points), length, moved, wraps, legs[0].crs, tuple(legs))


def bends(points: Sequence[XY]) -> list[XY]:
    """Both ends, and the points between them where the direction changes."""
    kept = [points[0]]
    for point, after in pairwise(points[1:]):
        if turn(kept[-1], point, after):
            kept.append(point)
    return [*kept, points[-1]]
