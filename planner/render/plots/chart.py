"""The coordinates in which a scene is plotted."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from planner.geometry.predicates import Floats
from planner.render.silhouette import Silhouette, silhouette
from planner.scene.domain import Domain

Box = tuple[float, float, float, float]  # west, south, east, north


class Chart:
    """The scene's own coordinates. Those of the Earth are in `earth_charts`."""

    def __init__(self, y_down: bool = False) -> None:
        self._y_down = y_down

    def points(self, xy: Floats) -> Floats:
        return xy

    def to_file(self, xy: Floats) -> Floats:
        return xy

    def lines(self, lines: list[Floats]) -> list[Floats]:
        """Polylines, cut where they leave the chart."""
        return lines

    def areas(self, rings: list[Floats]) -> list[Floats]:
        """Rings that wind round the same places."""
        return rings

    def silhouette(self, domain: Domain, space: Any, frame: Floats) -> Silhouette:
        """One of the domain's free spaces. Outside a boundary, `frame` is shaded too."""
        return silhouette(space, frame)

    def show(self, ax: Axes, xy: Floats) -> None:
        """Fit the view to some of the chart's points."""
        (left, bottom), (right, top) = np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)
        ax.set(xlim=(left, right), ylim=(top, bottom) if ax.yaxis_inverted() else (bottom, top))

    def finish(self, ax: Axes, marks: Floats, unit: str | None) -> None:
        """Set up axes that were empty. No label is to cover the `marks`."""
        ax.set_aspect("equal")
        if self._y_down:
            ax.yaxis.set_inverted(True)


def with_gaps(lines: list[Floats]) -> Floats:
    """Polylines as one, which matplotlib breaks at each NaN."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap[:0], *(part for line in lines for part in (line, gap))])[:-1]


def grown(xy: Floats, share: float) -> Floats:
    """Two corners of the box round some points, with a margin, and never very thin."""
    low, high = np.nanmin(xy, axis=0), np.nanmax(xy, axis=0)
    size = float((high - low).max()) or 1
    half = np.maximum((high - low) / 2 + share * size, 0.25 * size)
    return (low + high) / 2 + np.array([-half, half])
