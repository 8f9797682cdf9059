"""What paths add to a plot: their lines, their ends and the lengths of their legs."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import is_color_like
from matplotlib.lines import Line2D
from matplotlib.text import Text

from planner.errors import InputError, quote
from planner.geometry.earth.maps import Map
from planner.geometry.earth.sphere import metres, off_arc
from planner.geometry.predicates import Floats, norm
from planner.render.page.palette import PATH, ROUTES
from planner.render.plots.chart import Chart, with_gaps
from planner.render.plots.styles import Style, styled, with_halo
from planner.scene import Path
from planner.scene.units import short_length

Paths = Path | Iterable[Path | None] | Mapping[Any, Path | None] | None
_DASHES = "-", (0, (4, 1.4)), (0, (1, 1.1)), (0, (5, 1.2, 1, 1.2))  # tell them apart in greyscale
_SHORTEST_LABELLED = 0.06  # of the view


class Route(NamedTuple):
    path: Path
    style: Style


def first_path(given: Any) -> Path | None:
    """None if what is given is not a path, or a list or a dict of them."""
    items = given.values() if isinstance(given, Mapping) else given
    listed = items if isinstance(given, (Mapping, list, tuple)) else [given]
    return next((item for item in listed if isinstance(item, Path)), None)


def routes_of(paths: Paths, given: Style, follow_cycle: bool) -> list[Route]:
    """Each path with its keywords. A list, with an item for each path, is shared out."""
    given = styled(Line2D, {}, given)
    if isinstance(paths, Mapping):
        given, paths = {"label": list(map(str, paths))} | given, list(paths.values())
    listed = list(paths) if isinstance(paths, Iterable) else [paths] * (paths is not None)
    routes = []
    for i, path in enumerate(listed):
        if not isinstance(path, (Path, type(None))):
            raise InputError(f"{quote(path)} is not a Path; give what `planner.solve` returns")
        own = {key: _item(key, value, i, len(listed)) for key, value in given.items()}
        routes += [Route(path, _usual(i, len(listed), follow_cycle) | own)] if path else []
    return routes


def _item(key: str, value: Any, i: int, count: int) -> Any:
    several = isinstance(value, (list, tuple, np.ndarray)) and key not in ("dashes", "path_effects")
    is_one_dash = key == "linestyle" and several and not isinstance(value[0], (str, tuple))
    if not several or is_one_dash or (key.endswith("color") and is_color_like(value)):
        return None if key == "label" and i else value
    if len(value) != count:
        raise InputError(f"`{key}=` has {len(value)} values, for {count} paths; give one each")
    return value[i]


def _usual(i: int, count: int, follow_cycle: bool) -> Style:
    style: Style = {"solid_joinstyle": "round", "zorder": 3}
    if count == 1:
        style |= {"label": "Shortest path"}
    if follow_cycle:
        return style
    if count > len(ROUTES):
        return style | {"color": PATH, "linewidth": 0.9, "alpha": 0.7}
    dashes = _DASHES[i % len(_DASHES)]
    return style | {
        "color": ROUTES[i],
        "linestyle": dashes,
        "linewidth": 2.2 if count == 1 else 1.7,
    }


def draw_line(ax: Axes, lines: list[Floats], style: Style) -> Line2D:
    return ax.plot(*with_gaps(lines).T, **style)[0]


def draw_moves(ax: Axes, path: Path, asked: Floats, chart: Chart, colour: Any) -> None:
    """A dotted line from each end that was snapped."""
    for moved, tip in zip(path.moved, path.to_numpy()[[0, -1]]):
        if moved and len(asked):
            move = np.array([asked[norm(asked - tip).argmin()], tip])
            style = {"color": colour, "linewidth": 1.2, "linestyle": ":", "zorder": 3}
            draw_line(ax, chart.lines([move]), style)


def draw_ends(ax: Axes, ends: Mapping[str, Floats], style: Style) -> None:
    """`ends` holds the points of "Start", "Finish" and "Waypoint", on the chart."""
    size = 8 if sum(map(len, ends.values())) <= 8 else 4.5
    usual = {
        "linestyle": "",
        "color": rcParams["text.color"],
        "markerfacecolor": rcParams["axes.facecolor"],
        "markersize": size,
        "markeredgewidth": size / 4,
        "zorder": 4,
    }
    named = set(ax.get_legend_handles_labels()[1])
    for name, marker in ("Start", "x"), ("Waypoint", "."), ("Finish", "o"), ("Eye", "*"):
        if len(xy := ends.get(name, ())):
            own = {"marker": marker, "label": None if name in named else name}
            ax.plot(*np.transpose(xy), **styled(Line2D, usual | own, style))


def draw_lengths(
    ax: Axes, path: Path, chart: Chart, earth: Map | None, unit: str | None, style: Style
) -> None:
    """Those between its waypoints, if it has any, and else between its bends."""
    view = np.ptp([ax.get_xlim(), ax.get_ylim()], axis=1)
    usual = {"size": "x-small", "ha": "center", "va": "center", "rotation_mode": "anchor"}
    style = styled(Text, with_halo(usual | {"transform_rotates_text": True}), style)
    for leg in path.legs or _straight_legs(path, earth):
        first, before, middle, after, last = chart.points(leg.sample(count=41)[[0, 19, 20, 21, 40]])
        if path.legs or norm((last - first) / view) > _SHORTEST_LABELLED:
            dx, dy = (after - before) * (1 if after[0] >= before[0] else -1)
            upright = {"rotation": np.degrees(np.arctan2(dy, dx))}
            text = short_length(leg.length, bool(earth), unit, named=bool(earth))
            ax.text(
                middle[0], middle[1], f"{text}\n", linespacing=1.7, clip_on=True, **upright | style
            )


def _straight_legs(path: Path, earth: Map | None) -> Sequence[Path]:
    if earth is None:
        return [Path((a, b), float(norm(np.subtract(a, b)))) for a, b in pairwise(path.points)]
    places = earth.directions(path.to_numpy())
    steps = metres(places[:-1], places[1:])
    bent = off_arc(places[1:-1], places[:-2], places[2:]) > 1e-4 * np.minimum(steps[:-1], steps[1:])
    corners = [0, *(np.flatnonzero(bent) + 1).tolist(), len(steps)]
    return [
        Path(path.points[i : j + 1], float(steps[i:j].sum()), wraps=path.wraps, crs=path.crs)
        for i, j in pairwise(corners)
    ]
