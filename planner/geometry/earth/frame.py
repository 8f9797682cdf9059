"""A scene on the Earth, and the plane in which the solvers see it.

The plane is the gnomonic projection of the sphere of reduced latitudes, centred on the scene.
Shortest ways are straight in it, so visibility carries over, and only lengths need `geodesic`.
A drawn edge is straight in the file's coordinates instead, so it becomes a chain of short ones.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pyproj

from planner.errors import InputError, quote
from planner.geometry.earth import longitudes
from planner.geometry.earth.geodesic import FLATTENING, RADIUS, geodesic_distance
from planner.geometry.free_space import FreeSpace, merge, tolerance_of
from planner.geometry.outlines import Outlines
from planner.geometry.predicates import XY, Bools, Floats, Ints, cross, foot, norm
from planner.geometry.shapes import MAX_VERTICES, Shape, vertices_of
from planner.geometry.surface import Surface

MAX_RADIUS = np.radians(60)  # of the scene
_HORIZON = np.radians(85)  # beyond this a point has no place in the plane
_LONGEST_WITH_CLEARANCE = 100_000  # the offset of a longer edge is visibly curved
_GEOD = pyproj.Geod(ellps="WGS84")


class Earth(Surface):
    """`shapes` are the scene's, with longitudes that run on across the antimeridian."""

    def __init__(
        self, crs: str, shapes: Sequence[Shape], points: Floats, precision: float, clearance: float
    ) -> None:
        self._transformer, self._degrees = read_crs(crs)
        self.geographic = self._transformer is None
        vertices = vertices_of(shapes)
        drawn = np.concatenate([vertices, points])
        self._check_range(drawn)
        self._remote = not self.geographic and len(vertices) > 0 and norm(vertices).min() > 5000
        self.check_ends(points)

        self.shapes, centre, self.radius = self._smallest_reading(shapes, points)
        self._lay_plane_at(centre)
        self._set_precision(precision, clearance)

        self._mirror = 1.0  # -1 if the file's axes turn the other way from east and north
        self.west = -180.0  # where the run of longitudes in `shapes` begins
        self._middle = 0.0  # of the file's own run of longitudes
        self.wraps = 180.0  # the x at which coordinates jump to -x; 0 if they never do
        if self.geographic:
            self._settle_longitudes(drawn, points)
        else:
            self._settle_projection()

    def _smallest_reading(
        self, shapes: Sequence[Shape], points: Floats
    ) -> tuple[Sequence[Shape], Floats, float]:
        """The first reading of the shapes that fits the plane, and the cap that holds it."""
        for reading in longitudes.readings(shapes) if self.geographic else [shapes]:
            places = self.to_lonlat(np.concatenate([_samples(reading), points]))
            centre, radius = _enclosing_cap(_directions(places))
            if radius <= MAX_RADIUS:
                return reading, centre, radius
        raise InputError(
            "the scene spans too much of the globe (the limit is "
            f"{2 * MAX_RADIUS * RADIUS / 1e3:,.0f} km across); cut out a smaller region "
            "with `within=(w, s, e, n)`"
        )

    def _lay_plane_at(self, centre: Floats) -> None:
        longitude = np.arctan2(centre[1], centre[0])
        east = np.array([-np.sin(longitude), np.cos(longitude), 0])
        self._axes = np.array([east, np.cross(centre, east), centre])
        self.latitude = float(np.arctan2(centre[2], np.hypot(*centre[:2])))

    def _set_precision(self, precision: float, clearance: float) -> None:
        """How closely curved edges are followed, and how long a straight piece may be."""
        if self.radius + 1.1 * clearance / RADIUS > _HORIZON:
            raise InputError(f"a clearance of {clearance:g} m covers too much of the globe")
        size = 2 * self.radius * RADIUS
        wanted = min(precision * size, 1e-4 * clearance) if clearance else precision * size
        self.error = max(wanted, 1e-8 * size, 1e-5)
        self._longest = _LONGEST_WITH_CLEARANCE if clearance else np.inf

    def _settle_longitudes(self, drawn: Floats, points: Floats) -> None:
        self.shapes, self.west = longitudes.side_by_side(self.shapes, points)
        if (np.abs(drawn[:, 0]) > 180).any():
            self._middle = float(drawn[:, 0].min() + drawn[:, 0].max()) / 2

    def _settle_projection(self) -> None:
        origin, east, north = self.to_file(np.array([(0.0, 0), (1, 0), (0, 1)]))
        self._mirror = float(np.sign(cross(east - origin, north - origin)) or 1)
        # A cylindrical map has the antimeridian upright at both of its edges.
        right, left, higher = self._of_lonlat(np.array([(180.0, 0), (-180, 0), (180, 45)]))[:, 0]
        self.wraps = float(right) if right == higher == -left < np.inf else 0.0

    def _check_range(self, xy: Floats) -> None:
        lonlat = self.to_lonlat(xy)
        for bad in xy[~(np.abs(lonlat) <= [720, 90]).all(1)][:1].tolist():
            remedy = "longitude comes first" if self.geographic else 'check the "crs" member'
            raise InputError(
                f"{bad} is not a place on the Earth; {remedy}, or use "
                '`coordinates="planar"` for plain x/y'
            )

    def check_ends(self, xy: Floats) -> None:
        if self._remote and len(xy) and (np.abs(xy) <= [360, 90]).all():
            raise InputError(
                f"points such as {xy[0].tolist()} look like longitude and latitude, but the "
                "scene is projected; give them in the scene's own coordinates"
            )

    def to_lonlat(self, xy: Floats) -> Floats:
        if self._transformer is None:
            return xy * self._degrees
        lonlat = np.column_stack(self._transformer.transform(*xy.T)) * self._degrees
        # Files round the edge of the world, which would leave a gap in what was cut there.
        lonlat[np.abs(np.abs(lonlat[:, 0]) - 180) < 1e-7, 0] = 180
        return np.where(np.isfinite(lonlat), lonlat, np.nan)

    def _of_lonlat(self, lonlat: Floats) -> Floats:
        if self._transformer is None:
            return lonlat / self._degrees
        longitude, latitude = lonlat.T / self._degrees
        return np.column_stack(
            self._transformer.transform(longitude, latitude, direction="INVERSE")
        )

    def lonlat_to_plane(self, lonlat: Floats) -> Floats:
        """NaN for what is too far round the globe."""
        local = _directions(lonlat) @ self._axes.T
        seen = (local[:, 2] > np.cos(_HORIZON)) & (np.abs(lonlat[:, 1]) <= 90)
        return (
            RADIUS * local[:, :2] * [self._mirror, 1] / np.where(seen, local[:, 2], np.nan)[:, None]
        )

    def _plane_to_lonlat(self, xy: Floats) -> Floats:
        x, y, z = (
            np.column_stack([xy * [self._mirror, 1], np.full(len(xy), RADIUS)]) @ self._axes
        ).T
        return np.degrees(
            np.column_stack([np.arctan2(y, x), np.arctan2(z, (1 - FLATTENING) * np.hypot(x, y))])
        )

    def unwrap(self, xy: Floats) -> Floats:
        """Points in the same run of longitudes as `shapes`."""
        return xy - np.floor((xy[:, :1] - self.west) / 360) * [360, 0] if self.geographic else xy

    def to_plane(self, xy: Floats) -> Floats:
        return self.lonlat_to_plane(self.to_lonlat(xy))

    def to_file(self, xy: Floats) -> Floats:
        found = self._of_lonlat(self._plane_to_lonlat(xy))
        if not self.geographic:  # some projections' inverses are off by a millimetre
            miss = found - self._of_lonlat(self.to_lonlat(found))
            found += np.where(np.abs(miss) < 1, miss, 0)
        elif self._middle:
            found[:, 0] -= 360 * np.round((found[:, 0] - self._middle) / 360)
        # Rounding to a micrometre gives corners back as they were typed.
        return np.round(found, 11 if self.geographic else 6)

    def project(self, space: FreeSpace) -> FreeSpace:
        rings = space.outlines()
        xy, source = self._subdivide(rings.xy, rings.line, lambda a, b: (a + b) / 2, self._longest)
        # Where a boundary was cut only to fit the file's coordinates, there is no wall.
        lonlat = self.to_lonlat(rings.xy)
        on_cut = np.abs((lonlat[:, 0] - self.west + 1) % 360 - 1) < 1e-9
        cut = on_cut & np.roll(on_cut, -1) & space.bounded
        tails = rings.xy[:, 0] + 1j * rings.xy[:, 1]
        edges = list(zip(tails[cut], np.roll(tails, -1)[cut]))
        backwards = {(head, tail) for tail, head in edges}  # a wall runs both ways
        cut[cut] = [edge not in backwards for edge in edges]
        plane = self.to_plane(xy)
        curved = Outlines(plane, rings.line[source], rings.rise[source], ~cut[source])
        return merge(curved, bounded=space.bounded, tolerance=max(tolerance_of(plane), 1e-7))

    def polyline(self, start: XY, bends: Floats, finish: XY) -> tuple[Floats, float]:
        def middle(a: Floats, b: Floats) -> Floats:
            return self.to_file((self.to_plane(a) + self.to_plane(b)) / 2)

        line = self._subdivide(
            self.to_file(bends), np.zeros(len(bends), int), middle, np.inf, self.wraps
        )[0]
        line[0], line[-1] = start, finish
        if self.geographic and (self._middle or max(abs(start[0]), abs(finish[0])) > 180):
            if (running := longitudes.run_on(line))[-1, 0] == finish[0]:
                return running, 0.0
            line[1:-1, 0] -= 360 * np.round(line[1:-1, 0] / 360)
        return line, self.wraps

    def _subdivide(
        self,
        xy: Floats,
        line: Ints,
        middle: Callable[[Floats, Floats], Floats],
        longest: float,
        wraps: float = 0,
    ) -> tuple[Floats, Ints]:
        """Halve edges until straight in the file is straight in the plane. Also gives, for each
        point, the one that it follows in `xy`."""
        source, doubtful = np.arange(len(xy)), np.flatnonzero(line[:-1] == line[1:])
        for _ in range(30):
            a, b = xy[doubtful], xy[doubtful + 1]
            onward = b - np.round((b - a)[:, :1] / (2 * wraps)) * [2 * wraps, 0] if wraps else b
            if not (split := self._strays(a, onward, longest)).any():
                break
            at = doubtful[split] + 1
            xy, source = (
                np.insert(xy, at, middle(a[split], b[split]), 0),
                np.insert(source, at, source[at - 1]),
            )
            doubtful = (at[:, None] + np.arange(len(at))[:, None] + [-1, 0]).ravel()
            if len(xy) > 2 * MAX_VERTICES:
                raise InputError(
                    "following the curve of the Earth needs too many vertices; cut out a "
                    "region with `within=`"
                )
        return xy, source

    def _strays(self, a: Floats, b: Floats, longest: float) -> Bools:
        p, q = self.to_plane(a), self.to_plane(b)
        strays = norm(q - p) > longest
        for share in 0.25, 0.5, 0.75:  # an edge across the equator bends both ways
            spot = self.to_plane((1 - share) * a + share * b)
            strays |= norm(spot - p - foot(spot, p, q)[:, None] * (q - p)) > self.error
        return strays

    def distance(self, a: Floats, b: Floats) -> Floats:
        sine, cosine = np.sin(self.latitude or 0), np.cos(self.latitude or 0)
        return geodesic_distance(sine, cosine, a[..., 0], a[..., 1], b[..., 0], b[..., 1])

    def heading(self, a: Floats, b: Floats) -> Floats:
        azimuth = _GEOD.inv(*self._plane_to_lonlat(a).T, *self._plane_to_lonlat(b).T)[0]
        return np.pi / 2 - self._mirror * np.radians(azimuth)

    def travel(self, a: Floats, heading: Floats, distance: Floats) -> Floats:
        azimuth = self._mirror * np.degrees(np.pi / 2 - heading)
        longitude, latitude = self._plane_to_lonlat(a).T
        return self.lonlat_to_plane(
            np.column_stack(_GEOD.fwd(longitude, latitude, azimuth, distance)[:2])
        )

    def stretch(self, point: Floats) -> Floats:
        here, steps = np.array([point, point]), point + np.eye(2)
        heading = self.heading(here, steps)
        return self.distance(here, steps)[:, None] * np.column_stack(
            [np.cos(heading), np.sin(heading)]
        )


def read_crs(name: str) -> tuple[pyproj.Transformer | None, float]:
    """The way to longitude and latitude, if one is needed, and the degrees in their unit.

    The system's own datum is kept: that changes lengths by under 0.02%, and needs no grid files.
    """
    try:
        crs = pyproj.CRS(name)
        if crs.geodetic_crs is None or not (crs.is_geographic or crs.is_projected):
            raise pyproj.exceptions.CRSError("not a map of the Earth")
        if crs.ellipsoid is None or abs(crs.ellipsoid.semi_major_metre / RADIUS - 1) > 0.01:
            raise pyproj.exceptions.CRSError("a map of another planet")
        degrees = round(float(np.degrees(crs.geodetic_crs.axis_info[0].unit_conversion_factor)), 12)
        if crs.is_geographic:
            return None, degrees
        return pyproj.Transformer.from_crs(crs, crs.geodetic_crs, always_xy=True), degrees
    except pyproj.exceptions.ProjError:
        raise InputError(
            f"the coordinate system {quote(name)} is not a known map of the Earth; name one "
            'such as EPSG:32632, or use `coordinates="planar"` or `coordinates="lonlat"`'
        ) from None


def _directions(lonlat: Floats) -> Floats:
    """Unit vectors on the sphere of reduced latitudes."""
    longitude, latitude = np.radians(lonlat).T
    across, up = np.cos(latitude), (1 - FLATTENING) * np.sin(latitude)
    vectors = np.column_stack([across * np.cos(longitude), across * np.sin(longitude), up])
    return vectors / np.hypot(across, up)[:, None]


def _samples(shapes: Sequence[Shape]) -> Floats:
    """The vertices, and points along those edges that are long beside the whole scene."""
    a = vertices_of(shapes)
    onward = [
        r[1:] for s in shapes for ring in s.rings for r in (ring, ring[[0, -(s.role == "wall")]])
    ]
    b = np.concatenate([a[:0], *onward])
    long = norm(b - a) > (norm(np.ptp(a, axis=0)) / 100 if len(a) else 0)
    shares = np.linspace(0, 1, 17)[:, None, None]
    return np.concatenate([a, (a[long] + shares * (b - a)[long]).reshape(-1, 2)])


def _enclosing_cap(directions: Floats) -> tuple[Floats, float]:
    """The centre and angular radius of nearly the smallest cap that holds the directions."""
    if not len(directions):
        return np.array([1.0, 0, 0]), 0.0
    few = directions[:: len(directions) // 5000 + 1]
    centre = few[0]
    for step in range(2, 200):
        if step % 50 == 2:
            few = np.vstack([few, directions[(directions @ centre).argmin()]])
        centre = centre + (few[((few - centre) ** 2).sum(1).argmax()] - centre) / step
    centre = centre / (np.linalg.norm(centre) or 1)
    return centre, 2 * float(
        np.arcsin(np.minimum(1, np.linalg.norm(directions - centre, axis=1).max() / 2))
    )
