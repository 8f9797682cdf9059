"""Merging the labels of the corners that a triangle sees, into its own ways to each hub."""

import math
from typing import NamedTuple

import numpy as np

from planner.geometry.predicates import Bools, Ints, Point
from planner.routing.compiling import (
    Records,
    compiled,
    inline,
    inner,
    integer,
    kernel,
    point,
    record,
)
from planner.routing.index.hub_labels import GROUP, LISTING, WAY, HubLabels
from planner.routing.index.labelling import BLOCK, GrowingLabels
from planner.routing.index.views import Views, is_out_of_view
from planner.routing.mesh import Mesh
from planner.routing.points import distance, least_distance
from planner.routing.sight import STRAIGHT, angle_at

BYTES_PER_WAY = WAY.itemsize + LISTING.itemsize * 0.7
_MOST_PER_TRIANGLE = 2_000_000
_FOUND = record(length="f8", least="f8", node="u4", wedge="u4", label="i4", hub="u4")
# `most` is a length within which every point of the triangle reaches the hub.
_TALLY = record(most="f8", count="i8", place="i8")


class _Scratch(NamedTuple):
    found: Records  # _FOUND
    tallies: Records  # _TALLY, by hub; between triangles `most` is infinite and `count` is 0
    members: Ints  # by group of hubs, those met in this triangle; between triangles, none


def merge_labels(
    mesh: Mesh, views: Views, growing: GrowingLabels, memory: float, stop: Bools
) -> HubLabels | None:
    """None if they would take more than `memory` bytes."""
    most = int(min(memory / BYTES_PER_WAY, len(views.wedges) * growing.sizes.max(), 2**31))
    first = np.zeros(len(mesh.region) + 1, np.int64)
    trail = growing.trail[: growing.blocks_used[0] * BLOCK].copy()
    index = HubLabels(
        first, np.empty(most + 1, GROUP), np.empty(most + 1, LISTING), np.empty(most, WAY), trail
    )
    tallies = np.zeros(len(mesh.nodes), _TALLY)
    tallies["most"] = np.inf
    found = np.empty(min(most, _MOST_PER_TRIANGLE) + 1, _FOUND)
    scratch = _Scratch(found, tallies, np.zeros(len(mesh.nodes) // 32 + 1, np.int64))
    if not compiled(_merge)(mesh, views, growing, scratch, index, stop):
        return None
    groups = index.groups[: first[-1] + 1]
    listings = index.listings[: groups["first"][-1] + 1]
    return index._replace(
        groups=groups, listings=listings, ways=index.ways[: listings["first"][-1]]
    )


@kernel
def _merge(
    mesh: Mesh,
    views: Views,
    growing: GrowingLabels,
    scratch: _Scratch,
    index: HubLabels,
    stop: Bools,
) -> bool:
    index.listings[0].first = index.groups[0].first = 0
    for triangle in range(len(mesh.region)):
        count = integer(0)
        for view in range(views.first[triangle], views.first[triangle + 1]):
            if count + growing.sizes[views.wedges[view].node] >= len(scratch.found):
                return False
            count = _gather(mesh, views, growing, scratch, triangle, view, count)
        used = index.listings[index.groups[index.first[triangle]].first].first
        if stop[0] or used + count > len(index.ways):
            return False
        _list_by_hub(scratch, count, index, triangle)
    return True


@inner
def _gather(
    mesh: Mesh,
    views: Views,
    growing: GrowingLabels,
    scratch: _Scratch,
    triangle: int,
    view: int,
    count: int,
) -> int:
    """Add the labels of a view's corner that are taut for some point in the view."""
    wedge = views.wedges[view]
    node = mesh.nodes[wedge.node]
    low = angle_at(node, point(mesh.gates[wedge.right].at))
    high = angle_at(node, point(mesh.gates[wedge.left].at))
    high = high if high > 0 else node.width  # the tip of a wall has its edge on both sides
    nearest, farthest = _reach(mesh, wedge, point(node.at), triangle)
    block, left = integer(wedge.node), growing.sizes[wedge.node]
    while left > 0:
        for i in range(block * BLOCK, block * BLOCK + min(left, BLOCK)):
            angle, length = growing.angle[i], growing.length[i]
            if angle <= high - STRAIGHT or angle >= low + STRAIGHT or length == 0:
                way, tally = scratch.found[count], scratch.tallies[growing.hub[i]]
                way.length, way.least, way.hub = length, nearest + length, growing.hub[i]
                way.node, way.wedge, way.label = wedge.node, view, i
                tally.most = min(tally.most, farthest + length)
                count += 1
        block, left = integer(growing.next_block[block]), left - BLOCK
    return count


@inline
def _reach(mesh: Mesh, wedge: Records, corner: Point, triangle: int) -> tuple[float, float]:
    """The least distance from a triangle to a corner; and the most, if all of it is in view."""
    nearest, farthest = math.inf, 0.0
    for i in range(3):
        a = point(mesh.gates[3 * triangle + i].at)
        b = point(mesh.gates[3 * triangle + (i + 1) % 3].at)
        nearest = min(nearest, least_distance(corner, a, b))
        is_seen = len(corner) == 2 and not is_out_of_view(mesh, wedge, corner, a)
        farthest = max(farthest, distance(corner, a) if is_seen else math.inf)
    return nearest, farthest


@inner
def _list_by_hub(scratch: _Scratch, count: int, index: HubLabels, triangle: int) -> None:
    """Keep the ways that could be the shortest somewhere, each hub's in order of `least`."""
    tallies = scratch.tallies
    for way in scratch.found[:count]:
        if way.least <= tallies[way.hub].most:
            scratch.members[way.hub >> 5] |= 1 << (way.hub & 31)
            tallies[way.hub].count += 1
    first = index.groups[index.first[triangle]].first
    last = _make_room(scratch, index, triangle) if count else first
    index.first[triangle + 1] = index.first[triangle + (count > 0)]
    for way in scratch.found[:count]:
        if way.least <= tallies[way.hub].most:
            _insert(index.ways, way, tallies[way.hub])
    for listing in index.listings[first:last]:
        listing.least = index.ways[listing.first].least
        tallies[listing.hub].most, tallies[listing.hub].count = math.inf, 0


@inline
def _make_room(scratch: _Scratch, index: HubLabels, triangle: int) -> int:
    """Write the triangle's groups and listings, and return where the listings end."""
    group = index.first[triangle]
    i = integer(index.groups[group].first)
    for number in range(len(scratch.members)):
        members, scratch.members[number] = scratch.members[number], 0
        if not members:
            continue
        for hub in range(32 * number, 32 * number + 32):
            if members >> (hub & 31) & 1:
                listing, tally, i = index.listings[i], scratch.tallies[hub], i + 1
                listing.hub, index.listings[i].first = hub, listing.first + tally.count
                tally.place, tally.count = listing.first, 0
        index.groups[group].number, index.groups[group].members = number, members
        index.groups[group + 1].first, group = i, group + 1
    index.first[triangle + 1] = group
    return i


@inline
def _insert(ways: Records, way: Records, tally: Records) -> None:
    least = way.least * (1 - 3e-7) - 1e-37  # it must stay a bound as a float32, and in sums
    i, tally.count = tally.place + tally.count, tally.count + 1
    while i > tally.place and ways[i - 1].least > least:
        ways[i], i = ways[i - 1], i - 1
    kept = ways[i]
    kept.length, kept.least, kept.node = way.length, least, way.node
    kept.wedge, kept.label = way.wedge, way.label
