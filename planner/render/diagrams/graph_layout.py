"""Where a graph's nodes go on the page. networkx proposes layouts, and the clearest wins."""

from collections.abc import Iterator
from random import Random

import numpy as np
import shapely

from planner.geometry.predicates import Floats, Ints, norm
from planner.problems import Graph

_TRIES, _MOVES = 12, 900


def lay_out(graph: Graph, sizes: Floats, width: float, height: float) -> tuple[Floats, float]:
    """The nodes' centres, and how cramped they are: 1000 or more if some are too close."""
    links = _links(graph)
    room = np.array([width, height]) - sizes.max(0) - 12

    def judged(xy: Floats, stretch: float) -> tuple[Floats, float]:
        scales = room / np.maximum(np.ptp(xy, axis=0), 1e-300)
        centres = (xy - xy.min(0)) * np.minimum(scales, stretch * scales.min())
        return centres, _clutter(centres, sizes, links)

    if graph.positions:
        given = np.array([graph.positions[point] for point in graph.points]) * [1, -1]
        for stretch in 1, 3:
            if (layout := judged(given, stretch))[1] < 1000:
                return layout
    proposals = _proposals(len(graph.points), links, graph.points.index(graph.start))
    best = sorted((judged(xy, 2.5) for xy in proposals), key=lambda layout: layout[1])[:3]
    return min(
        (_untangled(*layout, sizes, links, room) for layout in best), key=lambda layout: layout[1]
    )


def fitted_to(
    graph: Graph, centres: Floats, sizes: Floats, width: float, height: float
) -> tuple[Floats, float]:
    """A layout squeezed into less room, with its nodes nudged apart if need be; and its clutter."""
    links, room = _links(graph), np.array([width, height]) - sizes.max(0) - [12, 4]
    scales = np.minimum(room / np.maximum(np.ptp(centres, axis=0), 1e-9), 1)
    centres = centres * scales
    clutter = _clutter(centres, sizes, links)
    if (room <= 0).any():
        return centres, np.inf
    return (
        (centres, clutter) if clutter < 900 else _untangled(centres, clutter, sizes, links, room, 4)
    )


def _links(graph: Graph) -> Ints:
    number = {point: i for i, point in enumerate(graph.points)}
    pairs = [sorted((number[a], number[b])) for a, b, _ in graph.edges if a != b]
    return np.unique(np.array(pairs, int).reshape(-1, 2), axis=0)


def _untangled(
    centres: Floats, clutter: float, sizes: Floats, links: Ints, room: Floats, furthest: float = 90
) -> tuple[Floats, float]:
    """A proposal knows nothing of the page or the labels, so move single nodes where that helps."""
    random = Random(0)
    for _ in range(_MOVES):
        node, reach = int(random.random() * len(centres)), furthest * random.random() ** 2
        trial = centres.copy()
        trial[node] = np.clip(
            trial[node] + [reach * (2 * random.random() - 1) for _ in "xy"], 0, room
        )
        if (score := _clutter(trial, sizes, links)) < clutter - 0.3:
            centres, clutter = trial, score
    return centres - centres.min(0), clutter


def _proposals(count: int, links: Ints, start: int) -> Iterator[Floats]:
    """Columns by distance from the start, and then springs let go from several places."""
    import networkx as nx  # slow to import

    graph = nx.empty_graph(count)
    graph.add_edges_from(links.tolist())
    for part in list(nx.connected_components(graph)):  # loose parts would fly apart
        if start not in part:
            graph.add_edge(start, min(part))

    def placed(spots: dict[int, Floats]) -> Floats:
        return np.array([spots[node] for node in range(count)], float)

    columns = nx.bfs_layout(graph, start)
    yield placed(columns)
    if count < 3:
        return
    random = Random(0)
    outsets = [{node: (random.random(), random.random()) for node in graph} for _ in range(_TRIES)]
    outsets += [columns, nx.planar_layout(graph)] if nx.is_planar(graph) else [columns]
    for outset in outsets:
        xy = placed(nx.kamada_kawai_layout(graph, pos=outset))
        xy = (xy @ np.linalg.svd(xy)[2].T).round(3)  # the long way across the page
        yield xy * np.where(xy[start] > 0, -1, 1)


def _clutter(centres: Floats, sizes: Floats, links: Ints) -> float:
    apart = np.abs(centres[:, None] - centres) - (sizes[:, None] + sizes) / 2
    gaps = norm(np.maximum(apart, 0)) + np.diag([np.inf] * len(centres))
    linked = gaps[links[:, 0], links[:, 1]]
    clutter = 1000.0 * ((gaps < 1.5).sum() + (linked < 5).sum()) + np.maximum(14 - linked, 0).sum()
    clutter += np.maximum(7 - gaps, 0).sum() + np.maximum(linked - 25, 0).sum() / 15
    if len(links):
        lines = shapely.linestrings(centres[links])
        nodes = shapely.box(*(centres - sizes / 2 - 1).T, *(centres + sizes / 2 + 1).T)
        tree = shapely.STRtree(lines)
        clutter += 7 * tree.query(lines, "crosses").shape[1]
        clutter += 20 * (tree.query(nodes, "intersects").shape[1] - 2 * len(links))
    return float(clutter - min(gaps.min(), 20) / 5)
