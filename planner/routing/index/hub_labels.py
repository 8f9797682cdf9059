"""The query index: each corner's distances to a few *hubs*, so that any shortest path between
two corners passes through a hub that both list (Cohen and others, 2003).

A corner's labels are sorted by the angle at which the way to the hub sets out. Only a run at
one end of that order is taut for a given end, and only that run is read.
"""

from typing import Any, NamedTuple

import numpy as np

from planner.geometry.predicates import Ints
from planner.routing.compiling import (
    Records,
    inline,
    inner,
    integer,
    record,
    unsigned,
)
from planner.routing.mesh import NONE
from planner.routing.sight import STRAIGHT
from planner.routing.workspace import Workspace

LABEL = record(length="f8", hub="u4", angle="f4")


class HubLabels(NamedTuple):
    first: Ints  # node v's labels are first[v]:first[v + 1]; a node does not list itself
    labels: Records  # LABEL
    toward: Ints  # by label: the next node on the way to the hub


NO_LABELS = HubLabels(np.empty(0, np.int64), np.empty(0, LABEL), np.empty(0, np.int32))


_FIRST_SHARE = 0.1
_ANY_ANGLE = 8.0  # two full turns


@inner
def look_up(
    index: HubLabels, work: Workspace, near_start: Records, near_finish: Records
) -> tuple[float, int]:
    """The shortest length by way of corners, and the hub that it passes.

    The corners that lie most nearly on the straight line go first. The path that they give
    rules out every corner whose bound is no less.
    """
    best, hub, touched = np.inf, integer(NONE), integer(0)
    done = -np.inf  # the corners with bounds up to this have been tried
    limit = max(_first_limit(index, work, near_start), _first_limit(index, work, near_finish))
    while done < best:
        for sighting in near_start:
            if done < sighting.bound <= limit:
                touched = _reach_hubs(index, work, sighting, touched)
        for sighting in near_finish:
            if sighting.bound <= min(limit, best):
                best, hub = _meet_at_hubs(index, work, sighting, best, hub)
        done, limit = limit, best
    for node in work.touched[:touched]:
        work.to_hub[np.uint32(node)] = np.inf
    return best, hub


@inline
def _reach_hubs(index: HubLabels, work: Workspace, corner: Records, touched: int) -> int:
    """Lower `work.to_hub` by way of a corner that the start sees, which is its own hub too."""
    touched = _lower(work, np.uint32(corner.node), corner.length, touched)
    i, end, step, low, high = _taut_run(index.first, corner)
    while i != end and low <= index.labels[unsigned(i)].angle <= high:
        label, i = index.labels[unsigned(i)], i + step
        touched = _lower(work, label.hub, corner.length + label.length, touched)
    return touched


@inline
def _lower(work: Workspace, hub: Any, length: float, touched: int) -> int:
    known = work.to_hub[hub]
    work.to_hub[hub] = length if length < known else known
    # Writing first and counting after avoids an unpredictable branch.
    work.touched[unsigned(touched)] = hub
    return touched + (known == np.inf)


@inline
def _meet_at_hubs(
    index: HubLabels, work: Workspace, corner: Records, best: float, hub: int
) -> tuple[float, int]:
    """The best length and its hub, once the hubs of a corner that the finish sees are tried."""
    if work.to_hub[corner.node] + corner.length < best:
        best, hub = work.to_hub[corner.node] + corner.length, corner.node
    i, end, step, low, high = _taut_run(index.first, corner)
    while i != end and low <= index.labels[unsigned(i)].angle <= high:
        label, i = index.labels[unsigned(i)], i + step
        total = work.to_hub[label.hub] + label.length + corner.length
        if total < best:
            best, hub = total, integer(label.hub)
    return best, hub


@inline
def _first_limit(index: HubLabels, work: Workspace, near_end: Records) -> float:
    """A bound that admits only the most promising corners."""
    least, total = np.inf, 0.0
    for sighting in near_end:
        least, total = min(least, sighting.bound), total + sighting.bound
        # Nothing waits for this read, so all the runs are fetched from memory at once.
        first = max(_taut_run(index.first, sighting)[0], 0)
        work.counters[0].read_ahead += index.labels[unsigned(first)].length
    return least + _FIRST_SHARE * (total / len(near_end) - least) if len(near_end) else 0.0


@inline
def _taut_run(first: Ints, corner: Records) -> tuple[int, int, int, float, float]:
    """Where to begin and end reading a corner's labels, the step, and the angles that are taut."""
    begin, end = first[unsigned(corner.node)], first[unsigned(corner.node + 1)]
    # Arithmetic in place of branches, which could not be predicted.
    backwards = integer(corner.arriving < STRAIGHT)
    both_ways = (corner.arriving >= STRAIGHT) & (corner.arriving <= 4 - STRAIGHT)
    low = backwards * (corner.arriving + STRAIGHT)
    high = corner.arriving - STRAIGHT + _ANY_ANGLE * (backwards | both_ways)
    span = end - begin
    return (
        begin + backwards * (span - 1),
        end - backwards * (span + 1),
        1 - 2 * backwards,
        low,
        high,
    )


@inner
def write_route(
    index: HubLabels, near_start: Records, near_finish: Records, hub: int, route: Ints
) -> None:
    """Write the nodes from the finish through the hub to the start, then NONE."""
    at_hub = _write_way_to_hub(index, near_finish, hub, route) - 1
    rest = route[at_hub:]
    count = _write_way_to_hub(index, near_start, hub, rest)
    for i in range(count // 2):
        rest[i], rest[count - 1 - i] = rest[count - 1 - i], rest[i]
    rest[count] = NONE


@inner
def _write_way_to_hub(index: HubLabels, near_end: Records, hub: int, route: Ints) -> int:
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
