"""Charts of the Earth: a file's own coordinates, a projection that suits a route, or cartopy's.

All but a projected file's are drawn from longitude and latitude, cut half a turn from the middle.
"""

import sys
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes

from planner.geometry.earth import cube
from planner.geometry.earth.longitudes import run_on
from planner.geometry.earth.maps import Map
from planner.geometry.earth.sphere import lonlat_of, metres
from planner.geometry.predicates import Floats, winding_number
from planner.render.plots import graticule
from planner.render.plots.chart import Chart
from planner.render.silhouette import Silhouette, rings_of, silhouette, walls_of
from planner.scene.domain import Domain

_MOST_DISTORTION = 1.3  # between the largest and smallest scales, in longitude and latitude
_STEP = 1.0  # degrees between the points of a line that is to be bent
_WORLD = np.array([(-180.0, -90), (180, -90), (180, 90), (-180, 90), (-180, -90)])


def own_chart(earth: Map) -> Chart:
    return InDegrees(earth, earth.middle) if earth.geographic else InProjectedFile(earth)


def suitable_chart(earth: Map, xy: Floats, route: Floats) -> Chart:
    """For a view of some points of the file. A map of the whole world does not cut the route."""
    if not earth.geographic:
        return InProjectedFile(earth)
    longitude, latitude = earth.to_lonlat(xy).T
    (middle, across), south, north = _span_of(longitude), latitude.min(), latitude.max()
    if across > 340:
        is_cut = np.abs(np.diff(earth.to_lonlat(route)[:, 0])).max(initial=0) > 180
        middle = round(_span_of(earth.to_lonlat(route)[:, 0])[0]) if is_cut else 0
    nearest, farthest = np.sort(np.abs([south, north]))
    scales = np.cos(np.radians([nearest * (south * north > 0), farthest]))
    pole = 90 if north > -south else -90
    if across < 30 and scales[0] < _MOST_DISTORTION * scales[1]:
        return InDegrees(earth, middle + 360 * round((xy[0, 0] - middle) / 360))
    if across > 100 and farthest > 65 and min(south * pole, north * pole) > -900:
        return Projected(earth, middle, f"+proj=aeqd +lat_0={pole}", pole)
    if across > 100 or north - south > 75:
        return Projected(earth, middle, "+proj=eqearth")
    if abs(south + north) < 20:
        return Projected(earth, middle, "+proj=eqc", regional=True)
    low, high = south + (north - south) * np.array([1, 5]) / 6
    return Projected(earth, middle, f"+proj=eqdc +lat_1={low} +lat_2={high}", regional=True)


def _span_of(longitudes: Floats) -> tuple[float, float]:
    """The middle and the width of the shortest run of longitudes that holds them all."""
    ordered = np.sort(longitudes % 360)
    gaps = np.diff(ordered, append=ordered[0] + 360)
    across = 360 - gaps.max()
    return (ordered[gaps.argmax()] - across / 2 + 180) % 360 - 180, across


class InProjectedFile(Chart):
    def __init__(self, earth: Map) -> None:
        super().__init__()
        self.earth = earth

    def lines(self, lines: list[Floats]) -> list[Floats]:
        widest = self.earth.wraps or np.inf
        return [
            part
            for line in lines
            for part in np.split(line, np.flatnonzero(np.abs(np.diff(line[:, 0])) > widest) + 1)
        ]

    def silhouette(self, domain: Domain, space: Any, frame: Floats) -> Silhouette:
        if space is domain.bare:
            return silhouette(domain.drawn, frame)
        rings = [self.earth.to_file(ring) for ring in rings_of(space)]
        beyond = silhouette(domain.drawn, frame).fill[-1:] if domain.drawn.bounded else []
        fill = [ring[:: int(self.earth.mirror)] for ring in rings]
        return Silhouette(self.lines(rings), fill + beyond, np.empty((0, 2, 2)))

    def finish(self, ax: Axes, marks: Floats, unit: str | None) -> None:
        ax.set_aspect("equal")
        graticule.plain_ticks(ax)
        graticule.add_scale_bar(ax, _metres_per_unit(self, self.earth, ax)[0], unit)


class InDegrees(Chart):
    """Longitudes run from half a turn west of the `middle` to half a turn east of it."""

    def __init__(self, earth: Map, middle: float) -> None:
        super().__init__()
        self.earth, self.middle = earth, middle
        self.sheet = _WORLD + [middle, 0]

    def project(self, lonlat: Floats) -> Floats:
        return self.earth.of_lonlat(lonlat)

    def points(self, xy: Floats) -> Floats:
        lonlat = self.earth.to_lonlat(xy)
        return self.project(lonlat - np.round((lonlat[:, :1] - self.middle) / 360) * [360, 0])

    def lines(self, lines: list[Floats]) -> list[Floats]:
        return self.of_degrees([run_on(self.earth.to_lonlat(line)) for line in lines])

    def areas(self, rings: list[Floats]) -> list[Floats]:
        return self._filled([run_on(self.earth.to_lonlat(ring)) for ring in rings])

    def of_degrees(self, lines: list[Floats]) -> list[Floats]:
        low, high, found = self.sheet[0], self.sheet[2], []
        for line in self._copies(lines):
            if ((low <= line) & (line <= high)).all():
                found.append(line)
            else:
                parts = shapely.get_parts(
                    shapely.clip_by_rect(shapely.LineString(line), *low, *high)
                )
                found += map(shapely.get_coordinates, parts)
        return self._projected(found)

    def _filled(self, rings: list[Floats]) -> list[Floats]:
        """Pressing what lies beyond the sheet onto its edge leaves the winding inside as it was."""
        return self._projected([r.clip(self.sheet[0], self.sheet[2]) for r in self._copies(rings)])

    def _copies(self, lines: list[Floats]) -> list[Floats]:
        """Each line at every whole turn that brings a part of it onto the sheet."""
        found = []
        for line in lines:
            line = _fine(line)
            west, east = (line[:, 0].min() - self.middle), (line[:, 0].max() - self.middle)
            first = int(np.floor((west + 180) / 360))
            last = max(first, int(np.ceil((east + 180) / 360)) - 1)
            found += [line - [360 * turn, 0] for turn in range(first, last + 1)]
        return found

    def _projected(self, lines: list[Floats]) -> list[Floats]:
        if not lines:
            return []
        return np.split(self.project(np.concatenate(lines)), np.cumsum(list(map(len, lines)))[:-1])

    def silhouette(self, domain: Domain, space: Any, frame: Floats) -> Silhouette:
        outlines = [run_on(lonlat_of(ring)) for ring in rings_of(space)]
        fill = list(map(_closed, outlines))
        # Rings tell free from blocked only up to a constant, which any one place settles.
        place = cube.off_face(np.zeros(2), 0)
        excess = _winding(fill, lonlat_of(place[None])[0]) + (not space.contains(place))
        fill += [self.sheet[:: -np.sign(excess)]] * abs(excess) if excess else []
        walls = [run_on(lonlat_of(wall)) for wall in walls_of(space)]
        return Silhouette(self.of_degrees(outlines), self._filled(fill), self.of_degrees(walls))

    def finish(self, ax: Axes, marks: Floats, unit: str | None) -> None:
        across, up = _metres_per_unit(self, self.earth, ax)
        graticule.degree_ticks(ax)
        if np.ptp(ax.get_ylim()) > 60 or np.ptp(ax.get_xlim()) > 120:
            ax.set_aspect("equal")
        else:
            ax.set_aspect(up / across)
            graticule.add_scale_bar(ax, across, unit)


class Projected(InDegrees):
    """A map with a graticule. Only a `regional` one has a scale that a bar can give."""

    def __init__(
        self, earth: Map, middle: float, definition: str, pole: float = 0, regional: bool = False
    ) -> None:
        import pyproj  # slow to import

        super().__init__(earth, middle)
        self._projection = pyproj.Proj(f"{definition} +R=6371 +over")
        self._regional = regional
        if pole:  # the other pole would be a circle round the map
            self.sheet[:, 1] = self.sheet[:, 1].clip(*sorted([pole, -0.8 * pole]))

    def project(self, lonlat: Floats) -> Floats:
        return np.column_stack(self._projection(*(lonlat - [self.middle, 0]).T))

    def to_file(self, xy: Floats) -> Floats:
        lonlat = np.column_stack(self._projection(xy[:, 0], xy[:, 1], inverse=True))
        lonlat[~(np.abs(lonlat) <= [180, 90]).all(1)] = np.nan
        return self.earth.of_lonlat(lonlat + [self.middle, 0])

    def show(self, ax: Axes, xy: Floats) -> None:
        rim = self.project(_fine(self.sheet))
        super().show(ax, xy.clip(rim.min(0), rim.max(0)))

    def finish(self, ax: Axes, marks: Floats, unit: str | None) -> None:
        ax.set_aspect("equal")
        graticule.add_graticule(ax, self.sheet, self.project, marks)
        if self._regional:
            graticule.add_scale_bar(ax, _metres_per_unit(self, self.earth, ax)[0], unit)


class OnCartopy(InDegrees):
    """The axes' own projection cuts and bends the shapes. cartopy is loaded, as they exist."""

    def __init__(self, earth: Map, ax: Any) -> None:
        super().__init__(earth, 0)
        self._target, self._degrees = ax.projection, sys.modules["cartopy.crs"].PlateCarree()

    def project(self, lonlat: Floats) -> Floats:
        return self._target.transform_points(self._degrees, *lonlat.T)[:, :2]

    def to_file(self, xy: Floats) -> Floats:
        lonlat = self._degrees.transform_points(self._target, *xy.T)[:, :2]
        return self.earth.of_lonlat(np.where(np.isfinite(lonlat), lonlat, np.nan))

    def _projected(self, lines: list[Floats]) -> list[Floats]:
        cut = (self._target.project_geometry(shapely.LineString(x), self._degrees) for x in lines)
        return list(map(shapely.get_coordinates, shapely.get_parts(list(cut))))

    def _filled(self, rings: list[Floats]) -> list[Floats]:
        found: list[Floats] = []
        for ring in (ring for ring in self._copies(rings) if len(ring) > 3):
            whole = shapely.make_valid(shapely.Polygon(ring), method="structure")
            parts = shapely.get_parts(whole & shapely.Polygon(self.sheet))
            for part in shapely.segmentize(parts[shapely.area(parts) > 0], _STEP):
                cut = shapely.get_parts(self._target.project_geometry(part, self._degrees))
                cut = shapely.orient_polygons(cut, exterior_cw=not shapely.LinearRing(ring).is_ccw)
                found += map(shapely.get_coordinates, shapely.get_rings(cut))
        return found

    def finish(self, ax: Axes, marks: Floats, unit: str | None) -> None:
        pass


def _fine(line: Floats) -> Floats:
    if np.abs(np.diff(line, axis=0)).max(initial=0) <= _STEP:
        return line
    return shapely.get_coordinates(shapely.LineString(line).segmentize(_STEP))


def _closed(ring: Floats) -> Floats:
    """One that goes round the poles is closed by way of the southern one."""
    (first, _), (last, _) = ring[0], ring[-1]
    return (
        ring if abs(last - first) < 180 else np.vstack([ring, (last, -90), (first, -90), ring[0]])
    )


def _winding(rings: list[Floats], place: Floats) -> int:
    if not rings:
        return 0
    a, b = np.concatenate([r[:-1] for r in rings]), np.concatenate([r[1:] for r in rings])
    copies = (place + [360 * turn, 0] for turn in range(-2, 3))
    return sum(winding_number(a - copy, b - copy) for copy in copies)


def _metres_per_unit(chart: Chart, earth: Map, ax: Axes) -> Floats:
    """Along x and along y, in the middle of the view."""
    middle, step = np.mean([ax.get_xlim(), ax.get_ylim()], axis=1), np.ptp(ax.get_xlim()) / 1000
    places = earth.directions(chart.to_file(middle + step * np.array([(0, 0), (1, 0), (0, 1)])))
    return np.nan_to_num(metres(places[0], places[1:]) / step, nan=1)
