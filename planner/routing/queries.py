"""The kernel that answers queries, with or without the index."""

import numpy as np

from planner.geometry.predicates import Bools, Point
from planner.routing.compiling import (
    Records,
    inner,
    integer,
    kernel,
    point,
    record,
    unsigned,
)
from planner.routing.index.building import Index
from planner.routing.index.hub_labels import look_up, write_route
from planner.routing.index.views import viewed_from
from planner.routing.mesh import NONE, Mesh
from planner.routing.point_location import locate
from planner.routing.points import distance
from planner.routing.sight import angle_at, in_sight, is_tangent, seen_from_location
from planner.routing.taut_search import search
from planner.routing.workspace import Workspace

FREE, START_BLOCKED, FINISH_BLOCKED = range(3)
# The length is infinite where an end is blocked, or nothing joins the two.
ANSWER = record(length="f8", ends="u1")


@kernel
def answer(
    mesh: Mesh,
    index: Index,
    work: Workspace,
    origins: Records,
    targets: Records,
    answers: Records,
    routed: bool,
    stop: Bools,
) -> None:
    """Fill an ANSWER for each pair of places.

    With `routed`, `work.route` holds the last query's path afterwards.
    """
    for i in range(len(origins)):
        if stop[0]:
            return
        origin, target = point(origins[i].at), point(targets[i].at)
        starts = work.starts[: locate(mesh, origin, work.starts, work.contacts)]
        finishes = work.finishes[: locate(mesh, target, work.finishes, work.contacts)]
        found = answers[i]
        found.ends = FREE if len(finishes) else FINISH_BLOCKED
        if not len(starts):
            found.ends = START_BLOCKED
        found.length = _shortest(mesh, index, work, starts, finishes, origin, target, routed, stop)


@inner
def _shortest(
    mesh: Mesh,
    index: Index,
    work: Workspace,
    starts: Records,
    finishes: Records,
    origin: Point,
    target: Point,
    routed: bool,
    stop: Bools,
) -> float:
    work.route[0], joined = NONE, False
    for start in starts:
        for finish in finishes:
            if mesh.region[start.triangle] == mesh.region[finish.triangle]:
                joined = True
                if in_sight(mesh.gates, start, finish):
                    return distance(origin, target)
    if not joined:
        return np.inf
    count = _tangents(mesh, index, work, starts, origin, target, work.near_start)
    near_start = work.near_start[:count]
    count = _tangents(mesh, index, work, finishes, target, origin, work.near_finish)
    near_finish = work.near_finish[:count]
    if not len(index.hubs.first):
        return search(mesh, index.landmarks, work, near_start, near_finish, target, stop)
    length, hub = look_up(index.hubs, work, near_start, near_finish)
    if routed and hub != NONE:
        write_route(index.hubs, near_start, near_finish, hub, work.route)
    return length


@inner
def _tangents(
    mesh: Mesh,
    index: Index,
    work: Workspace,
    locations: Records,
    end: Point,
    other: Point,
    seen: Records,
) -> int:
    """Fill `seen` with the nodes to which a line from an end is tangent, and count them."""
    kept = integer(0)
    for location in locations:
        if kept + len(mesh.nodes) + 4 > len(seen):
            break
        if len(index.views.first):
            count = viewed_from(mesh, index.views, location, seen, kept)
        else:
            count = seen_from_location(mesh, work, location, seen, kept)
        for found in seen[kept:count]:
            node, sighting = mesh.nodes[unsigned(found.node)], seen[unsigned(kept)]
            sighting.node, sighting.arriving = found.node, angle_at(node, point(location.at))
            kept += is_tangent(node, sighting.arriving)
    for sighting in seen[:kept]:
        corner = point(mesh.nodes[unsigned(sighting.node)].at)
        sighting.length = distance(end, corner)
        sighting.bound = sighting.length + distance(corner, other)
    return kept
