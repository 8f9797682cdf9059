"""The query index: each corner's distances to a few *hubs*, so that any shortest path between
two corners passes through a hub that both list (Cohen and others, 2003).

A corner's labels are sorted by the angle at which the way to the hub sets out. Only a run at
one end of that order is taut for a given end, and only that run is read.
"""

from typing import NamedTuple

import numpy as np

from planner.geometry.predicates import Ints
from planner.routing.compiling import inline, inner, integer
from planner.routing.mesh import NONE, Records
from planner.routing.sight import STRAIGHT
from planner.routing.workspace import Workspace

LABEL = np.dtype([("length", "f8"), ("hub", "u4"), ("angle", "f4")])


class HubLabels(NamedTuple):
    first: Ints  # node v's labels are first[v]:first[v + 1]; a node does not list itself
    labels: Records  # LABEL
    toward: Ints  # by label: the next node on the way to the hub


NO_LABELS = HubLabels(np.empty(0, np.int64), np.empty(0, LABEL), np.empty(0, np.int32))


_FIRST_SHARE = 0.1


@inner
def look_up(
    index: HubLabels, work: Workspace, near_start: Records, near_finish: Records
) -> tuple[float, int]:
    """The shortest length by way of corners, and the hub that it passes.

    The corners that lie most nearly on the straight line go first. The path that they give
    rules out every corner whose bound is no less.
    """
    first, labels, through, touched = index.first, index.labels, work.through, work.touched
    best, hub, count = np.inf, NONE, 0
    done, limit = -1.0, max(_first_limit(index, near_start), _first_limit(index, near_finish))
    while done < best:
        for sighting in near_start:
            if done < sighting.bound <= limit:
                touched[count] = sighting.node
                count += through[sighting.node] == np.inf
                through[sighting.node] = min(through[sighting.node], sighting.length)
                i, end, step, widest = _taut_run(first, sighting)
                while i != end and step * labels[np.uint64(i)].angle <= widest:
                    label, i = labels[np.uint64(i)], i + step
                    known, length = through[label.hub], sighting.length + label.length
                    touched[np.uint64(count)] = label.hub
                    count += known == np.inf
                    through[label.hub] = length if length < known else known
        for sighting in near_finish:
            if sighting.bound <= min(limit, best):
                if through[sighting.node] + sighting.length < best:
                    best = through[sighting.node] + sighting.length
                    hub = sighting.node
                i, end, step, widest = _taut_run(first, sighting)
                while i != end and step * labels[np.uint64(i)].angle <= widest:
                    label, i = labels[np.uint64(i)], i + step
                    total = through[label.hub] + label.length + sighting.length
                    if total < best:
                        best = total
                        hub = label.hub
        done = limit
        limit = best
    for node in touched[:count]:
        through[np.uint32(node)] = np.inf
    return best, hub


@inline
def _first_limit(index: HubLabels, near_end: Records) -> float:
    least, total = np.inf, 0.0
    for sighting in near_end:
        least, total = min(least, sighting.bound), total + sighting.bound
        # Nothing waits for this read, so all the runs are fetched from memory at once.
        sighting.leaving = index.labels[
            np.uint64(max(_taut_run(index.first, sighting)[0], 0))
        ].angle
    return least + _FIRST_SHARE * (total / len(near_end) - least) if len(near_end) else 0.0


@inline
def _taut_run(first: Ints, sighting: Records) -> tuple[int, int, int, float]:
    """Where to begin and end reading labels, the step, and a limit on step × angle."""
    low, high = first[np.uint64(sighting.node)], first[np.uint64(sighting.node + 1)]
    back = integer(sighting.arriving < STRAIGHT)
    step = 1 - 2 * back
    both_ways = (sighting.arriving >= STRAIGHT) & (sighting.arriving <= 4 - STRAIGHT)
    limit = step * sighting.arriving - STRAIGHT + 5 * both_ways
    return low + back * (high - 1 - low), high + back * (low - 1 - high), step, limit


@inner
def write_way_to_hub(index: HubLabels, near_end: Records, hub: int, route: Ints) -> int:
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
def _label_for(index: HubLabels, node: int, hub: int) -> int:
    for label in range(index.first[node], index.first[node + 1]):
        if index.labels[label].hub == hub:
            return label
    return NONE
