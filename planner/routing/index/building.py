"""Building the query index: the quickest kind that is affordable."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planner.geometry.predicates import Bools
from planner.routing.compiling import compiled
from planner.routing.index import labelling
from planner.routing.index.corner_labels import (
    BYTES_PER_SHORTCUT,
    NO_CORNER_LABELS,
    CornerLabels,
    by_corner,
)
from planner.routing.index.hub_labels import NO_LABELS, HubLabels
from planner.routing.index.hub_order import BRANCH, TALLY, choose_hubs
from planner.routing.index.landmarks import NO_LANDMARKS, Landmarks, place_landmarks
from planner.routing.index.merging import BYTES_PER_WAY, merge_labels
from planner.routing.index.tangent_graph import TangentGraph, build_graph
from planner.routing.index.views import NO_VIEWS, Views, build_views
from planner.routing.mesh import Mesh
from planner.routing.workspace import LANDMARKS, new_workspace

Report = Callable[[float], None]
_SAMPLE = 4  # places in the sampled trees of a round, for each node
_GROWTH = 0.3  # the fewest hubs in a round, for each one chosen before
_WORN = 0.3
_MOST_EFFORT = 7e9  # each label costs a scan of its node's labels and edges
_TAUT = 0.05  # at least about this share of a corner's labels become ways, in each of its views


class Index(NamedTuple):
    """Any part may be absent. Without `hubs` it has landmarks, and perhaps `corners`."""

    hubs: HubLabels = NO_LABELS
    corners: CornerLabels = NO_CORNER_LABELS
    landmarks: Landmarks = NO_LANDMARKS
    views: Views = NO_VIEWS

    @property
    def has_labels(self) -> bool:
        return bool(len(self.hubs.first) or len(self.corners.labels))


NO_INDEX = Index()


def build_index(mesh: Mesh, memory: float, stop: Bools, report: Report) -> Index | None:
    """None if building would take more than `memory` bytes."""
    count, work = len(mesh.nodes), new_workspace(mesh)
    fits = 0 < 12 * LANDMARKS * count < memory
    if not (graph := build_graph(mesh, work, memory / 8, stop) if fits else None):
        return None
    views = build_views(mesh, memory / 6, stop)
    memory -= graph.edges.nbytes + views.wedges.nbytes
    growing = _label(graph, memory, stop, report)
    if growing and (hubs := _merge(mesh, views, growing, memory, stop)):
        return Index(hubs, views=views)
    corners = by_corner(growing, stop) if growing else NO_CORNER_LABELS
    return Index(NO_LABELS, corners, place_landmarks(mesh, graph, work, stop), views)


def _merge(
    mesh: Mesh, views: Views, growing: labelling.GrowingLabels, memory: float, stop: Bools
) -> HubLabels | None:
    """None if they would not fit."""
    memory -= growing.blocks_used[0] * labelling.BLOCK * labelling.BYTES_PER_LABEL
    fewest_ways = _TAUT * growing.sizes.mean() * len(views.wedges)
    if not 0 < fewest_ways * BYTES_PER_WAY < memory:
        return None
    return merge_labels(mesh, views, growing, memory, stop)


def _most_labels(graph: TangentGraph, hubs: int) -> float:
    """How many there may be after so many hubs, if all are to be found in reasonable time."""
    count, edges = len(graph.first) - 1, 2 * len(graph.edges)
    in_the_end = np.sqrt(edges**2 + _MOST_EFFORT * count) - edges
    # On a coast, which is near the limit, they grow more slowly than this.
    return float(in_the_end * np.clip((8 * hubs / count) ** 0.4, 0.2, 1))


def _label(
    graph: TangentGraph, memory: float, stop: Bools, report: Report
) -> labelling.GrowingLabels | None:
    """Work in rounds that each choose some hubs and label from them. None if it costs too much."""
    count = len(graph.first) - 1
    room = memory / (labelling.BYTES_PER_LABEL + BYTES_PER_SHORTCUT)
    blocks = int(min(room, _most_labels(graph, count) + count * labelling.BLOCK)) // labelling.BLOCK
    if blocks < count:
        return None
    forest, tallies = np.empty((_SAMPLE + 1) * count, BRANCH), np.empty(count, TALLY)
    growing = labelling.new_labels(count, blocks)
    tree, chosen = labelling.new_tree(count), np.empty(count, np.int32)
    random, candidates = np.random.default_rng(0), np.arange(count)
    while len(candidates):
        done = count - len(candidates)
        if growing.sizes.sum() > _most_labels(graph, done):
            return None
        report(np.log1p(done) / np.log1p(count))  # early hubs cost the most
        random.shuffle(candidates)
        least = 1 + int(_GROWTH * done)
        found = compiled(choose_hubs)(
            graph, growing, tree, candidates, forest, tallies, chosen, least, _WORN, stop
        )
        hubs = chosen[:found]
        if not compiled(labelling.add_hubs)(graph, growing, tree, hubs, stop):
            return None
        candidates = np.setdiff1d(candidates, hubs, assume_unique=True)
    return growing
