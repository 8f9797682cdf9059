"""Charts of the Earth: in the file's own coordinates where they show shapes truly, else a globe."""

from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

from planner.geometry.earth.frame import Earth
from planner.geometry.earth.geodesic import RADIUS
from planner.geometry.predicates import Floats, norm
from planner.render.page.palette import FAINT, INK, MUTED
from planner.render.plots.chart import Chart
from planner.scene import Scene

_MOST_DISTORTION = 1.45  # between the largest and smallest scales on a chart


def earth_chart(scene: Scene, earth: Earth) -> Chart:
    own = OwnChart(scene, earth)
    reach = RADIUS * np.tan(earth.radius)
    rim = [
        own.metres_per_unit(reach * np.array([np.cos(a), np.sin(a)]))
        for a in np.arange(8) * np.pi / 4
    ]
    pole = earth.geographic and abs(earth.latitude or 0) + earth.radius >= np.pi / 2
    true = not pole and (np.max(rim, 0) <= _MOST_DISTORTION * np.min(rim, 0)).all()
    return own if true else Globe(scene, earth)


class OwnChart(Chart):
    def __init__(self, scene: Scene, earth: Earth) -> None:
        super().__init__(scene)
        self.earth, self._middle = earth, earth.to_file(np.zeros((1, 2)))[0, 0]

    def metres_per_unit(self, spot: Floats) -> Floats:
        """Along x and along y, near a spot in the plane."""
        step = 1e-5 if self.earth.geographic else 1.0
        beside = self.earth.to_plane(self.earth.to_file(spot[None]) + step * np.eye(2))
        return self.earth.distance(spot, beside) / step

    def of_file(self, xy: Floats) -> Floats:
        turn = 2 * self.earth.wraps
        return xy - np.round((xy[:, :1] - self._middle) / turn) * [turn, 0] if turn else xy

    def of_line(self, line: Floats) -> Floats:
        return self.of_file(self.earth.to_file(line))

    def finish(self, ax: Axes) -> None:
        across, up = self.metres_per_unit(np.zeros(2))
        ax.set_aspect(up / across)
        ax.ticklabel_format(useOffset=False, style="plain")
        ax.locator_params(nbins=6)
        if self.earth.geographic:
            ax.xaxis.set_major_formatter(
                FuncFormatter(lambda x, _: _angle((x + 180) % 360 - 180, "WE"))
            )
            ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: _angle(y, "SN")))
        _add_scale_bar(ax, across)


class Globe(Chart):
    """Azimuthal equidistant, in kilometres from the scene's centre, with a graticule."""

    def __init__(self, scene: Scene, earth: Earth) -> None:
        super().__init__(scene)
        self.earth = earth

    def _of_plane(self, xy: Floats) -> Floats:
        away = np.maximum(norm(xy), 1e-9)[:, None] / RADIUS
        return xy * np.arctan(away) / away / 1000

    def of_file(self, xy: Floats) -> Floats:
        return self._of_plane(self.earth.to_plane(xy))

    def of_line(self, line: Floats) -> Floats:
        return self._of_plane(
            shapely.get_coordinates(shapely.linestrings(line).segmentize(100_000))
        )

    def finish(self, ax: Axes) -> None:
        ax.set(aspect="equal", xticks=[], yticks=[])
        (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
        middle, reach = np.degrees([self.earth.latitude or 0, 1.5 * self.earth.radius])
        parallels = np.array(
            MaxNLocator(6).tick_values(max(middle - reach, -90), min(middle + reach, 90))
        )
        fine = np.linspace(parallels.min(), parallels.max(), 200)
        lines: list[Any] = [
            (np.linspace(-180, 180, 721), y, _angle(y, "SN")) for y in parallels if abs(y) < 90
        ]
        lines += [(x, fine, _angle(x, "WE")) for x in range(-150, 181, 30)]
        for x, y, name in lines:
            xy = self._of_plane(
                self.earth.lonlat_to_plane(np.column_stack(np.broadcast_arrays(x, y)))
            )
            ax.plot(*xy.T, color=FAINT, linewidth=0.4, zorder=1.1, scalex=False, scaley=False)
            inset = np.abs(xy - [(left + right) / 2, (bottom + top) / 2]) / [
                right - left,
                top - bottom,
            ]
            for spot in xy[(inset < 0.46).all(1)][:: -1 if middle < 0 else 1][:1]:
                ax.annotate(name, spot, fontsize=7, color=MUTED, ha="center", va="center", zorder=2)
        ax.set(xlim=(left, right), ylim=(bottom, top))
        _add_scale_bar(ax, 1000)


def _angle(degrees: float, sides: str) -> str:
    size = round(abs(degrees), 7)
    return f"{size:.10g}°{sides[int(degrees > 0)] if size % 180 else ''}"


def _add_scale_bar(ax: Axes, metres_per_unit: float) -> None:
    """The bar is true at the centre of the scene."""
    most = abs(np.diff(ax.get_xlim())[0]) * metres_per_unit / 4
    power = 10 ** np.floor(np.log10(most))
    metres = max(digit * power for digit in (1, 2, 5) if digit * power <= most)
    label = f"{metres / 1000:,g} km" if metres >= 1000 else f"{metres:g} m"
    thickness = abs(np.diff(ax.get_ylim())[0]) / 200
    bar = AnchoredSizeBar(
        ax.transData,
        metres / metres_per_unit,
        label,
        "lower left",
        0.4,
        0.4,
        3,
        size_vertical=thickness,
        color=INK,
    )
    bar.patch.set(alpha=0.85, edgecolor="none")
    ax.add_artist(bar)
