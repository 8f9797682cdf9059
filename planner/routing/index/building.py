"""Building the query index: hub labels where they are affordable, and otherwise landmarks."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from planner.geometry.predicates import Bools
from planner.routing.compiling import compiled
from planner.routing.index import labelling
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
_MOST_EFFORT = 7e8  # each label costs a scan of its node's labels and edges
_TAUT = 0.05  # at least about this share of a corner's labels become ways, in each of its views


class Index(NamedTuple):
    """Any part may be absent. Landmarks stand in for hub labels."""

    hubs: HubLabels
    landmarks: Landmarks
    views: Views


NO_INDEX = Index(NO_LABELS, NO_LANDMARKS, NO_VIEWS)


def build_index(mesh: Mesh, memory: float, stop: Bools, report: Report) -> Index | None:
    """None if building would take more than `memory` bytes."""
    count, work = len(mesh.nodes), new_workspace(mesh)
    fits = 0 < 12 * LANDMARKS * count < memory
    if not (graph := build_graph(mesh, work, memory / 8, stop) if fits else None):
        return None
    views = build_views(mesh, memory / 6, stop)
    memory -= graph.edges.nbytes + views.wedges.nbytes
    if len(views.wedges) and (hubs := _label(mesh, graph, views, memory, stop, report)):
        return Index(hubs, NO_LANDMARKS, views)
    return Index(NO_LABELS, place_landmarks(mesh, graph, work, stop), views)


def _label(
    mesh: Mesh, graph: TangentGraph, views: Views, memory: float, stop: Bools, report: Report
) -> HubLabels | None:
    """None if it costs too much."""
    count, edges = len(mesh.nodes), 2 * len(graph.edges)
    in_time = np.sqrt(edges**2 + _MOST_EFFORT * count) - edges
    each = labelling.BYTES_PER_LABEL + _TAUT * BYTES_PER_WAY * len(views.wedges) / count
    blocks = int(min(memory / each, in_time + count * labelling.BLOCK)) // labelling.BLOCK
    if blocks < count or not (growing := _label_corners(graph, blocks, stop, report)):
        return None
    memory -= growing.blocks_used[0] * labelling.BLOCK * labelling.BYTES_PER_LABEL
    return merge_labels(mesh, views, growing, memory, stop)


def _label_corners(
    graph: TangentGraph, blocks: int, stop: Bools, report: Report
) -> labelling.GrowingLabels | None:
    """Work in rounds that each choose some hubs and label from them."""
    count = len(graph.first) - 1
    forest, tallies = np.empty((_SAMPLE + 1) * count, BRANCH), np.empty(count, TALLY)
    growing = labelling.new_labels(count, blocks)
    tree, chosen = labelling.new_tree(count), np.empty(count, np.int32)
    random, candidates = np.random.default_rng(0), np.arange(count)
    while len(candidates):
        done = count - len(candidates)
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
