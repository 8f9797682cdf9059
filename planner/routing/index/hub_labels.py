"""The query index: for each triangle, its ways to a few *hubs*.

Any shortest path between two triangles passes a hub that both list (Cohen and others, 2003; for
cells, Du and others, 2024). A *way* goes by a corner that some of the triangle sees. Bounds that
hold for the whole triangle rule out all but a few hubs before any geometry is done.
"""

import math
from typing import NamedTuple

import numpy as np

from planner.geometry.predicates import Ints, Point
from planner.routing.compiling import Records, inline, inner, integer, point, record, unsigned
from planner.routing.index.views import Views, is_in_view
from planner.routing.mesh import NONE, Mesh
from planner.routing.points import distance
from planner.routing.workspace import Workspace, reverse

# `least` is what the way, or any way to the hub, measures at least from the triangle.
LISTING = record(hub="u4", least="f4", first="u4")
WAY = record(length="f8", least="f4", node="u4", wedge="u4", label="i4")
# A corner on the way to a hub, and the next one's place in `trail`.
STEP = record(node="i4", onward="i4")


class HubLabels(NamedTuple):
    first: Ints  # triangle t's hubs are listings[first[t]:first[t + 1]]
    listings: Records  # LISTING; its ways end where those of the next one begin
    ways: Records  # WAY; `length` is from the corner on
    trail: Records  # STEP, by label


_STRAIGHTER = 1 - 1e-12  # so that rounding leaves a straight line a bound
NO_LABELS = HubLabels(
    np.empty(0, np.int64), np.empty(0, LISTING), np.empty(0, WAY), np.empty(0, STEP)
)


@inner
def look_up(
    mesh: Mesh,
    views: Views,
    index: HubLabels,
    work: Workspace,
    start: Records,
    finish: Records,
    origin: Point,
    target: Point,
) -> tuple[float, int, int]:
    """The shortest length between two locations by way of corners, and the label of each half."""
    best, outward, homeward = math.inf, integer(NONE), integer(NONE)
    shared = work.shared[: _list_shared_hubs(index, work, start.triangle, finish.triangle)]
    for hub in shared:
        if hub.least >= best:
            continue
        at = point(mesh.nodes[index.listings[hub.ours].hub].at)
        room = best - max(index.listings[hub.theirs].least, _STRAIGHTER * distance(at, target))
        if _STRAIGHTER * distance(origin, at) >= room:
            continue
        there, out = to_hub(mesh, views, index, integer(hub.ours), start, origin, room)
        if out != NONE:
            back, home = to_hub(
                mesh, views, index, integer(hub.theirs), finish, target, best - there
            )
            if home != NONE:
                best, outward, homeward = there + back, out, home
    return best, outward, homeward


@inline
def _list_shared_hubs(index: HubLabels, work: Workspace, ours: int, theirs: int) -> int:
    """Fill `work.shared`, with the most promising hub first, and return their number."""
    listings, shared, places = index.listings, work.shared, work.places
    begin, end = index.first[unsigned(ours)], index.first[unsigned(ours + 1)]
    for i in range(begin, end):
        listing = listings[unsigned(i)]
        places[listing.hub].listing, places[listing.hub].least = i, listing.least
    count, least, likeliest = integer(1), math.inf, integer(0)
    for j in range(index.first[unsigned(theirs)], index.first[unsigned(theirs + 1)]):
        listing, hub = listings[unsigned(j)], shared[unsigned(count)]
        # A place left by an earlier query lies outside our own listings, so none is ever wiped.
        place = places[listing.hub]
        is_shared = (begin <= place.listing) & (place.listing < end)
        hub.ours, hub.theirs, hub.least = place.listing, j, place.least + listing.least
        # Arithmetic in place of branches, which could not be predicted.
        is_likelier = is_shared & (hub.least < least)
        least, likeliest = hub.least if is_likelier else least, count if is_likelier else likeliest
        count += is_shared
    first, best = shared[0], shared[unsigned(likeliest)]
    first.ours, first.theirs, first.least = best.ours, best.theirs, least
    best.least = best.least if likeliest == 0 else math.inf
    return count


@inline
def to_hub(
    mesh: Mesh,
    views: Views,
    index: HubLabels,
    listing: int,
    location: Records,
    end: Point,
    limit: float,
) -> tuple[float, int]:
    """The length from an end to a hub, and its label; NONE if that is not under the limit."""
    label = integer(NONE)
    first, last = (
        index.listings[unsigned(listing)].first,
        index.listings[unsigned(listing + 1)].first,
    )
    for i in range(integer(first), integer(last)):
        way = index.ways[unsigned(i)]
        if way.least >= limit:
            break
        corner = point(mesh.nodes[way.node].at)
        length = distance(end, corner) + way.length
        if length < limit and is_in_view(mesh, views.wedges[way.wedge], corner, point(location.at)):
            limit, label = length, integer(way.label)
    return limit, label


@inner
def write_route(trail: Records, outward: int, homeward: int, route: Ints) -> int:
    """Write the nodes from the start through the hub to the finish, and return their number."""
    at_hub = _follow(trail, outward, route, integer(0)) - 1
    count = _follow(trail, homeward, route, at_hub)
    reverse(route, at_hub, count)
    return count


@inner
def _follow(trail: Records, label: int, route: Ints, count: int) -> int:
    while label != NONE:
        step = trail[unsigned(label)]
        route[count], label, count = step.node, integer(step.onward), count + 1
    return count
