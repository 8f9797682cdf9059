"""Building the query index, in rounds that each choose some hubs and label from them."""

from collections.abc import Callable

import numpy as np

from planner.routing import labelling
from planner.routing.hub_labels import LABEL, Index
from planner.routing.hub_order import BRANCH, TALLY, choose_hubs
from planner.routing.mesh import Mesh
from planner.routing.tangent_graph import EDGE, TangentGraph, fill_graph
from planner.routing.workspace import new_workspace
from planner.scene.predicates import Bools

_SAMPLE = 8  # places in the sampled trees of a round, for each node
_GROWTH = 0.5  # hubs in a round, for each one chosen before


def build_index(mesh: Mesh, memory: float, stop: Bools, report: Callable[[float], None]) -> Index | None:
    """None if building would take more than `memory` bytes, or was stopped."""
    count, work = len(mesh.nodes), new_workspace(mesh)
    most_edges = int(min(memory / 8 / EDGE.itemsize, 4 * (count + 1) ** 2))
    graph = TangentGraph(np.zeros(count + 1, np.int64), np.empty(most_edges, EDGE))
    if not fill_graph(mesh, work, graph, stop):
        return None
    forest, tallies = np.empty((_SAMPLE + 1) * count, BRANCH), np.empty(count, TALLY)
    memory -= graph.first[-1] * EDGE.itemsize + forest.nbytes + tallies.nbytes
    # The draft and the packed index exist together for a moment.
    labels = min(memory / 2 / labelling.BYTES_PER_LABEL, count * (count + labelling.BLOCK))
    if labels < count * labelling.BLOCK:
        return None
    draft = labelling.new_draft(count, int(labels) // labelling.BLOCK)

    random, candidates = np.random.default_rng(0), np.arange(count)
    while len(candidates):
        done = count - len(candidates)
        report(np.log1p(done) / np.log1p(count))  # early hubs cost the most
        random.shuffle(candidates)
        hubs = np.empty(min(len(candidates), 2 + int(_GROWTH * done)), np.int64)
        choose_hubs(graph, draft, work, candidates, forest, tallies, hubs, stop)
        if not labelling.add_hubs(graph, draft, work, hubs, stop):
            return None
        candidates = np.setdiff1d(candidates, hubs, assume_unique=True)

    total = int(draft.count.sum()) - count
    index = Index(np.zeros(count + 1, np.int64), np.empty(total, LABEL), np.empty(total, np.int32))
    labelling.pack(draft, work, index, np.empty(count, np.int64))
    return index
