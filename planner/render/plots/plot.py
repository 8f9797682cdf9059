"""A scene and its path on matplotlib Axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.path import Path as Outline

from planner.errors import InputError
from planner.geometry.predicates import Floats
from planner.geometry.shapes import vertices_of
from planner.render.page.fonts import FAMILY, families
from planner.render.page.palette import CURRENT, FAINT, INK, MARGIN_TINT, OBSTACLE, PAPER, PATH
from planner.render.page.printing import figure_bytes, house_style
from planner.render.plots.centring import CENTRED, centre_line
from planner.render.plots.chart import Chart, chart_of
from planner.render.silhouette import silhouette
from planner.scene import Path, Scene
from planner.visibility import VisibilityGraph

MAX_GRAPH_CORNERS = 1500


def plot(
    scene: Scene,
    path: Path | None = None,
    *,
    ax: Axes | None = None,
    graph: bool = False,
    centred: bool = False,
) -> Axes:
    """Draw a scene and a path. Returns the Axes.

    Args:
        scene: What to draw.
        path: What `solve` returns.
        ax: The Axes to draw on. Without them, a new pyplot figure is made.
        graph: Whether to draw the visibility graph too.
        centred: Whether to draw the same route down the middle of the corridors.
    """
    if not isinstance(scene, Scene):
        raise InputError("plot draws a Scene; for a graph or a grid, use planner.worksheet")
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.subplots()[1]
    chart = chart_of(scene)
    _draw_obstacles(ax, scene, chart)
    if graph:
        lines = [
            chart.of_line(leg if scene.domain.flat else np.linspace(leg[0], leg[1], 9))
            for leg in _sight_lines(scene)
        ]
        ax.add_collection(
            LineCollection(
                lines, colors=FAINT, linewidths=0.4, zorder=1.2, label="Visibility graph"
            )
        )
    ends = chart.of_file(np.array(scene.given_ends).reshape(-1, 2))
    if path:
        line = centre_line(scene, path) if centred else chart.of_file(np.array(path.points))
        if line is None:
            raise InputError("the corridors are too fine for `centred=True`; leave it out")
        ax.plot(
            *line.T,
            color=PATH,
            linewidth=2.2,
            solid_joinstyle="round",
            zorder=3,
            label="Shortest route, centred" if centred else "Shortest path",
        )
        for moved, tip in zip(path.moved, (line[0], line[-1])):
            if moved:
                asked = ends[np.argmin(np.hypot(*(ends - tip).T))]
                ax.plot(
                    *np.array([asked, tip]).T, color=PATH, linewidth=1.2, linestyle=":", zorder=3
                )
    marker: dict[str, Any] = {
        "linestyle": "",
        "color": INK,
        "markersize": 8,
        "zorder": 4,
        "clip_on": False,
    }
    if scene.start:
        ax.plot(*ends[0], marker="x", markeredgewidth=2, label="Start", **marker)
    if scene.finishes:
        finishes = ends[-len(scene.finishes) :]
        ax.plot(
            *finishes.T,
            marker="o",
            markerfacecolor=PAPER,
            markeredgewidth=2,
            label="Finish",
            **marker,
        )
    ax.autoscale_view()
    chart.finish(ax)
    return ax


def _compound(rings: list[Floats], chart: Chart) -> Outline:
    rings = list(map(chart.of_line, rings))
    xy = np.concatenate(rings)
    codes = np.full(len(xy), Outline.LINETO)
    codes[np.cumsum([0, *map(len, rings[:-1])])] = Outline.MOVETO
    return Outline(xy, codes)


def _without_fences(scene: Scene) -> Scene:
    drawn = [shape for shape in scene.shapes if not shape.is_fence]
    if len(drawn) == len(scene.shapes) or scene.crs:
        return scene
    return Scene(drawn, clearance=scene.clearance)


def _draw_obstacles(ax: Axes, scene: Scene, chart: Chart) -> None:
    domain = _without_fences(scene).domain
    frame = domain.surface.to_plane(vertices_of([s for s in domain.shapes if s.role == "boundary"]))
    # The finer the scene, the finer its lines, and the darker the shading that replaces them.
    weight = float(np.clip(25 / np.sqrt(len(domain.bare.tail) + 1), 0.1, 1))
    shade = OBSTACLE if weight > 0.2 else FAINT

    def add(rings: list[Floats], **style: Any) -> None:
        if rings:
            outline = _compound(rings, chart)
            ax.add_collection(PathCollection([outline], **style), autolim=False)
            ax.update_datalim(outline.vertices)

    if scene.clearance:
        margin = silhouette(domain.space, within=domain.bare)
        add(margin.fill, facecolors=MARGIN_TINT, edgecolors="none", zorder=0.9)
        add(
            margin.outlines,
            facecolors="none",
            edgecolors=CURRENT,
            linewidths=weight / 2,
            zorder=0.9,
        )
        ax.plot([], [], color=MARGIN_TINT, linewidth=7, label="Clearance")
    bare = silhouette(domain.bare, frame)
    add(bare.fill, facecolors=shade, edgecolors="none", zorder=1)
    add(bare.outlines, facecolors="none", edgecolors=INK, linewidths=weight, zorder=1.5)
    add(
        list(bare.walls),
        facecolors="none",
        edgecolors=INK,
        linewidths=max(0.3, 1.8 * weight),
        zorder=1.5,
    )


def _sight_lines(scene: Scene) -> Floats:
    domain = scene.domain
    if len(domain.space.tail) > MAX_GRAPH_CORNERS:
        raise InputError(
            f"the visibility graph of {len(domain.space.tail):,} corners would be a solid blot "
            f"(the limit is {MAX_GRAPH_CORNERS:,}); plot without it"
        )
    graph = VisibilityGraph(
        domain.space, domain.surface.to_plane(np.array(scene.given_ends).reshape(-1, 2)).tolist()
    )
    nodes = np.arange(len(graph.xy))
    pairs = [
        (node, other) for node in nodes.tolist() for other in graph.neighbours(node, nodes[node:])
    ]
    return graph.xy[np.array(pairs, int).reshape(-1, 2)]


def plot_bytes(
    scene: Scene, path: Path | None, caption: str, kind: str, graph: bool, centred: bool
) -> bytes:
    """A finished figure, with a title and a legend."""
    with house_style():
        figure = Figure(layout=ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.1))
        ax = plot(scene, path, ax=figure.add_subplot(), graph=graph, centred=centred)
        tall = float(np.clip(ax.get_data_ratio() * float(ax.get_aspect()), 0.25, 1.25))
        figure.set_size_inches(8, 7.3 * tall + 1.3)
        caption += CENTRED * bool(centred and path)
        title = f"{scene.title}\n{caption}" if scene.title else caption
        ax.set_title(
            title,
            loc="left",
            fontsize=11,
            parse_math=False,
            wrap=True,
            family=[FAMILY, *families(title.replace("\n", ""))],
        )
        ax.tick_params(labelsize=8, color=FAINT)
        for spine in ax.spines.values():
            spine.set_edgecolor(FAINT)
        if ax.get_legend_handles_labels()[0]:
            figure.legend(loc="outside lower center", ncols=5, frameon=False, fontsize=9)
        return figure_bytes(figure, kind, 300 if scene.vertex_count > 10_000 else 150)
