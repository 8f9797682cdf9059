"""The query index: each corner's distances to a few *hubs*, so that any shortest path between
two corners passes through a hub that both list (Cohen and others, 2003).

A corner's labels are sorted by the angle at which the way to the hub sets out. Only a run at
one end of that order is taut for a given end, and only that run is read.
"""

from typing import NamedTuple

import numpy as np

from planner.routing.compiling import inline, inner
from planner.routing.mesh import NONE, Records
from planner.routing.sight import STRAIGHT
from planner.routing.workspace import Workspace
from planner.scene.predicates import Ints

LABEL = np.dtype([("length", "f8"), ("hub", "u4"), ("angle", "f4")])


class Index(NamedTuple):
    first: Ints  # node v's labels are first[v]:first[v + 1]; a node does not list itself
    labels: Records  # LABEL
    toward: Ints  # by label: the next node on the way to the hub


NO_INDEX = Index(np.empty(0, np.int64), np.empty(0, LABEL), np.empty(0, np.int32))


@inner
def look_up(index: Index, work: Workspace, near_start: Records, near_finish: Records) -> tuple[float, int]:
    """The shortest length by way of corners, and the hub that it passes."""
    first, labels, through, touched = index.first, index.labels, work.through, work.touched
    count = 0
    for sighting in near_start:
        touched[count] = sighting.node
        count += through[sighting.node] == np.inf
        through[sighting.node] = min(through[sighting.node], sighting.length)
        low, high = _taut_run(first, labels, sighting)
        for label in labels[low:high]:
            known = through[label.hub]
            touched[np.uint64(count)] = label.hub
            count += known == np.inf
            through[label.hub] = min(known, sighting.length + label.length)
    best, hub = np.inf, NONE
    for sighting in near_finish:
        if through[sighting.node] + sighting.length < best:
            best, hub = through[sighting.node] + sighting.length, sighting.node
        low, high = _taut_run(first, labels, sighting)
        for label in labels[low:high]:
            length = through[label.hub] + label.length + sighting.length
            if length < best:
                best, hub = length, label.hub
    for node in touched[:count]:
        through[np.uint32(node)] = np.inf
    return best, hub


@inline
def _taut_run(first: Ints, labels: Records, sighting: Records) -> tuple[int, int]:
    low, high = first[sighting.node], first[sighting.node + 1]
    if sighting.arriving < STRAIGHT:
        return _bisect(labels, low, high, sighting.arriving + STRAIGHT), high
    if sighting.arriving > 4 - STRAIGHT:
        return low, _bisect(labels, low, high, sighting.arriving - STRAIGHT)
    return low, high


@inline
def _bisect(labels: Records, low: int, high: int, angle: float) -> int:
    count = high - low
    while count > 1:
        half = count >> 1
        low += half * (labels[np.uint64(low + half - 1)].angle < angle)
        count -= half
    return low + (count == 1 and labels[np.uint64(low)].angle < angle)


@inner
def write_way_to_hub(index: Index, near_end: Records, hub: int, route: Ints) -> int:
    """Write the nodes from an end to the hub, both included, and return their number."""
    best, node = np.inf, NONE
    for sighting in near_end:
        length = sighting.length
        if sighting.node != hub:
            label = _label_for(index, sighting.node, hub)
            length += np.inf if label == NONE else index.labels[label].length
        if length < best:
            best, node = length, sighting.node
    route[0], count = node, 1
    while node != hub:
        route[count] = node = index.toward[_label_for(index, node, hub)]
        count += 1
    return count


@inner
def _label_for(index: Index, node: int, hub: int) -> int:
    for label in range(index.first[node], index.first[node + 1]):
        if index.labels[label].hub == hub:
            return label
    return NONE
