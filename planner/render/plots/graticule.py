"""A map's degrees and its scale bar. They go outside the frame, where nothing covers them."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import FuncFormatter, MaxNLocator, ScalarFormatter
from matplotlib.transforms import ScaledTranslation
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

from planner.geometry.predicates import Floats, norm
from planner.render.page.palette import FAINT, MUTED
from planner.render.plots.chart import with_gaps
from planner.scene.units import METRES

_ROUND_STEPS = 1, 1.5, 2, 3, 5, 6, 10
_POINTS = 721


def plain_ticks(ax: Axes) -> None:
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_formatter(plain := ScalarFormatter(useOffset=False))
        plain.set_scientific(False)
    ax.locator_params(nbins=6)


def degree_ticks(ax: Axes) -> None:
    ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: _longitude(x)))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: _latitude(y)))
    ax.locator_params(nbins=6, steps=[1, 2, 3, 5, 6, 10])


def _longitude(degrees: float) -> str:
    return _angle((degrees + 180) % 360 - 180, "WE")


def _latitude(degrees: float) -> str:
    return _angle(degrees, "SN")


def _angle(degrees: float, sides: str) -> str:
    size = round(abs(degrees), 7)
    return f"{size:.10g}°{sides[int(degrees > 0)] if size % 180 else ''}"


def add_graticule(
    ax: Axes, sheet: Floats, project: Callable[[Floats], Floats], marks: Floats
) -> None:
    """`sheet` is the box of longitudes and latitudes that `project` covers."""
    low, high = np.array([ax.get_xlim(), ax.get_ylim()]).T
    fine = np.linspace(sheet[0], sheet[2], _POINTS)
    grid = np.stack(np.meshgrid(*fine[::3].T), axis=-1).reshape(-1, 2)
    shown = grid[_is_within(project(grid), low, high)]
    shown = shown if len(shown) else grid
    inset = 0.06 * (high - low)
    lines, ticks = [], (dict[float, str](), dict[float, str]())
    for axis, name in enumerate((_longitude, _latitude)):
        first, last = shown[:, axis].min(), shown[:, axis].max()
        for value in np.array(MaxNLocator(7, steps=_ROUND_STEPS).tick_values(first, last)):
            if first <= value <= last and (not axis or abs(value) < 90):
                lines.append(line := project(np.where(np.arange(2) == axis, value, fine)))
                if not _tick(ticks, axis, name(value), line, low, high) and axis:
                    _label_inside(
                        ax, name(value), line[_is_within(line, low + inset, high - inset)], marks
                    )
    rim = project(np.concatenate([np.linspace(*edge, _POINTS) for edge in pairwise(sheet)]))
    style: dict[str, Any] = {"colors": FAINT, "linewidths": 0.4, "zorder": 1.1}
    ax.add_collection(LineCollection([with_gaps(lines)], **style), autolim=False)
    if np.ptp(rim[: 2 * _POINTS, 0]) and not np.allclose(rim[_POINTS], rim[-1]):  # not a polar map
        ax.add_collection(LineCollection([rim], colors=MUTED, linewidths=0.6), autolim=False)
    ax.set_xticks(list(ticks[0]), list(ticks[0].values()))
    ax.set_yticks(list(ticks[1]), list(ticks[1].values()))
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
    ax.grid(False)


def _is_within(xy: Floats, low: Floats, high: Floats) -> Any:
    return ((low <= xy) & (xy <= high)).all(1)


def _tick(
    ticks: tuple[dict[float, str], ...],
    axis: int,
    name: str,
    line: Floats,
    low: Floats,
    high: Floats,
) -> bool:
    """Name a line where it meets the bottom of the frame, or its left side, if there is room."""
    for edge in axis, 1 - axis:
        height, span = line[:, 1 - edge] - low[1 - edge], high[edge] - low[edge]
        for i in np.flatnonzero(height[:-1] * height[1:] < 0)[:1]:
            share = height[i] / (height[i] - height[i + 1])
            at = float(line[i, edge] + share * (line[i + 1, edge] - line[i, edge]))
            clear = all(abs(at - other) > 0.07 * span for other in ticks[edge])
            if clear and low[edge] < at < high[edge]:
                ticks[edge][at] = name
                return True
        # On a map of the world, parallels are level and meridians end on the flat pole.
        ends_there = np.ptp(line[:, 1]) < 1e-6 if axis else abs(height[0]) < 1e-6 * span
        if edge == axis and ends_there and low[edge] <= line[0, edge] <= high[edge]:
            ticks[edge][float(line[0, edge])] = name
            return True
    return False


def _label_inside(ax: Axes, name: str, line: Floats, marks: Floats) -> None:
    """A circle round a pole is named where it is farthest from the route."""
    if len(line) > 40:
        line, marks = line[10:-10], marks[:: 1 + len(marks) // 500]
        room = norm(line[:, None] - marks).min(1, initial=np.inf)
        ax.annotate(name, line[room.argmax()], size="x-small", color=MUTED, ha="center", zorder=2)


def add_scale_bar(ax: Axes, metres_per_unit: float, unit: str | None) -> None:
    """The bar is true in the middle of the view."""
    most = np.ptp(ax.get_xlim()) * metres_per_unit / 4
    unit = unit if unit == "nmi" else "km" if most >= 1000 else "m"
    power = 10 ** np.floor(np.log10(most / METRES[unit]))
    length = max(digit * power for digit in (1, 2, 5) if digit * power <= most / METRES[unit])
    bar = AnchoredSizeBar(
        ax.transData,
        length * METRES[unit] / metres_per_unit,
        f"{length:,g} {unit}",
        "upper right",
        pad=0,
        borderpad=0,
        sep=3,
        frameon=False,
        size_vertical=np.ptp(ax.get_ylim()) / 200,
        color=rcParams["text.color"],
        fontproperties={"size": "small"},
        bbox_to_anchor=(1, 0),
        bbox_transform=ax.transAxes + ScaledTranslation(0, -1 / 3, ax.figure.dpi_scale_trans),
    )
    bar.set_clip_on(False)
    ax.add_artist(bar)
