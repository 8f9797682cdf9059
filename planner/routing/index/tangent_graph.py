"""The edges that a shortest path can use: those tangent to a corner at both ends."""

from typing import NamedTuple

from planner.geometry.predicates import Bools, Ints
from planner.routing.compiling import Records, kernel, record
from planner.routing.mesh import Mesh
from planner.routing.sight import STRAIGHT, is_tangent, seen_from_node
from planner.routing.workspace import Workspace

EDGE = record(length="f8", leaving="f4", arriving="f4", node="u4")
_MOST_STEPS = 300_000_000


class TangentGraph(NamedTuple):
    first: Ints  # node v's edges are first[v]:first[v + 1]
    edges: Records  # EDGE


@kernel
def fill_graph(mesh: Mesh, work: Workspace, graph: TangentGraph, stop: Bools) -> bool:
    """Returns whether all the edges fitted, and could be found in reasonable time."""
    count, seen = 0, work.near_node
    for origin in range(len(mesh.nodes)):
        width = mesh.nodes[origin].width
        split = min(width - STRAIGHT, STRAIGHT)
        for low, high in (0.0, split), (STRAIGHT, width):
            found = seen_from_node(mesh, work, origin, low, high, seen)
            too_slow = work.counters[0].steps > _MOST_STEPS
            if count + found > len(graph.edges) or too_slow or stop[0]:
                return False
            for sighting in seen[:found]:
                edge = graph.edges[count]
                edge.length, edge.node = sighting.length, sighting.node
                edge.leaving, edge.arriving = sighting.leaving, sighting.arriving
                count += is_tangent(mesh.nodes[sighting.node], sighting.arriving) and is_tangent(
                    mesh.nodes[origin], sighting.leaving
                )
        graph.first[origin + 1] = count
    return True
