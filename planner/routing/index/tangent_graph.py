"""The edges that a shortest path can use: those tangent to a corner at both ends."""

from typing import NamedTuple

import numpy as np

from planner.geometry.predicates import Bools, Ints
from planner.routing.compiling import Records, kernel, point
from planner.routing.mesh import EVERYWHERE, Mesh
from planner.routing.sight import STRAIGHT, UNKNOWN, angle_at, is_tangent, seen_from_node
from planner.routing.workspace import SIGHTING, Workspace

_MOST_STEPS = 300_000_000


class TangentGraph(NamedTuple):
    first: Ints  # node v's edges are first[v]:first[v + 1]
    middle: Ints  # those before middle[v] leave within half a turn of its outgoing edge
    edges: Records  # SIGHTING


NO_GRAPH = TangentGraph(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0, SIGHTING))


@kernel
def fill_graph(mesh: Mesh, work: Workspace, graph: TangentGraph, stop: Bools) -> bool:
    """Returns whether all the edges fitted, and could be found in reasonable time."""
    count, seen = 0, work.near_node
    for origin in range(len(mesh.nodes)):
        here = mesh.nodes[origin]
        for low, high in (0.0, min(here.width - STRAIGHT, STRAIGHT)), (STRAIGHT, here.width):
            graph.middle[origin] = count
            found = seen_from_node(mesh, work, origin, low, high, EVERYWHERE, seen)
            too_slow = work.counters[0].steps > _MOST_STEPS
            if count + found > len(graph.edges) or too_slow or stop[0]:
                return False
            for edge in seen[:found]:
                there = mesh.nodes[edge.node]
                if edge.leaving == UNKNOWN:
                    edge.leaving = angle_at(here, point(there.at))
                    edge.arriving = angle_at(there, point(here.at))
                graph.edges[count] = edge
                count += is_tangent(there, edge.arriving) and is_tangent(here, edge.leaving)
        graph.first[origin + 1] = count
    return True
