"""The lighter index, for scenes whose hub labels would be too many: the tangent graph, and each
corner's distance from a few far-flung *landmarks* (Goldberg and Harrelson, 2005).

A finish is not a node of the graph, so it has no single distance from a landmark. Each of the
two triangle inequalities takes the value that is safe for it.
"""

from typing import NamedTuple

import numpy as np

from planner.geometry.predicates import Bools, Floats
from planner.routing.compiling import (
    Records,
    compiled,
    inline,
    inner,
    integer,
    kernel,
    unsigned,
)
from planner.routing.index.tangent_graph import EDGE, TangentGraph
from planner.routing.mesh import Mesh
from planner.routing.sight import SLACK
from planner.routing.workspace import LANDMARKS, Workspace, pop, push


class Landmarks(NamedTuple):
    graph: TangentGraph
    lengths: Floats  # by node and landmark; 0 where nothing joins them


NO_LANDMARKS = Landmarks(
    TangentGraph(np.empty(0, np.int64), np.empty(0, EDGE)), np.empty((0, LANDMARKS))
)


def place_landmarks(mesh: Mesh, graph: TangentGraph, work: Workspace, stop: Bools) -> Landmarks:
    """Each goes as far as it can from the others, in the largest region."""
    region = mesh.region[mesh.nodes["side"] // 3]
    merit = np.diff(graph.first) * (region == np.bincount(region).argmax())
    lengths, nearest = np.zeros((len(region), LANDMARKS)), np.full(len(region), np.inf)
    for column in range(-1, LANDMARKS):  # the first search only finds the rim
        found = np.full(len(region), np.inf)
        compiled(_dijkstra)(graph, work, int(merit.argmax()), found, stop)
        lengths[:, column] = merit = np.nan_to_num(found, posinf=0)
        if column >= 0:
            merit = nearest = np.minimum(nearest, merit)
    return Landmarks(graph, lengths)


@kernel
def _dijkstra(
    graph: TangentGraph, work: Workspace, root: int, lengths: Floats, stop: Bools
) -> None:
    lengths[root] = 0
    queued = push(work.queue, integer(0), root, 0.0)
    while queued and not stop[0]:
        queued -= 1
        node = pop(work.queue, queued)
        for edge in graph.edges[graph.first[node] : graph.first[node + 1]]:
            if lengths[node] + edge.length < lengths[edge.node]:
                lengths[edge.node] = lengths[node] + edge.length
                queued = push(work.queue, queued, integer(edge.node), lengths[edge.node])


@inner
def aim(landmarks: Landmarks, near_finish: Records, target: Floats) -> None:
    """Fill the two rows of `target`, from which `lower_bound` works."""
    for k in range(LANDMARKS):
        ahead, behind = np.inf, -np.inf
        for sighting in near_finish:
            ahead = min(ahead, landmarks.lengths[sighting.node, k] + sighting.length)
            behind = max(behind, landmarks.lengths[sighting.node, k] - sighting.length)
        target[0, k], target[1, k] = ahead, behind


@inline
def lower_bound(landmarks: Landmarks, node: int, target: Floats) -> float:
    bound = 0.0
    for k in range(LANDMARKS):
        length = landmarks.lengths[unsigned(node), k]
        bound = max(bound, max(target[0, k] - length, length - target[1, k]))
    return bound


@inner
def stored_edges(graph: TangentGraph, node: int, low: float, high: float, seen: Records) -> int:
    """What `sight.seen_from_node` would find, without the looking."""
    count = 0
    for edge in graph.edges[graph.first[node] : graph.first[node + 1]]:
        if low - SLACK <= edge.leaving <= high + SLACK:
            sighting, count = seen[count], count + 1
            sighting.node, sighting.length, sighting.arriving = (
                edge.node,
                edge.length,
                edge.arriving,
            )
    return count
