"""The scratch memory of one thread, and the priority queue inside it."""

from typing import NamedTuple

import numpy as np

from planner.geometry.predicates import Floats, Ints
from planner.routing.compiling import inner
from planner.routing.mesh import NONE, Mesh, Records

# An open wedge of sight, about to enter a side.
WEDGE = np.dtype(
    [("right_x", "f8"), ("right_y", "f8"), ("left_x", "f8"), ("left_y", "f8"), ("side", "i8")]
)
# A node in sight: how far it is, and the angles at which the line leaves and arrives. From an
# end, `bound` is the least that a path this way could measure.
SIGHTING = np.dtype(
    [("length", "f8"), ("bound", "f8"), ("leaving", "f4"), ("arriving", "f4"), ("node", "i8")]
)
# A point strictly inside a free triangle, which stands for an end.
LOCATION = np.dtype([("x", "f8"), ("y", "f8"), ("triangle", "i8")])
VISIT = np.dtype(
    [("g", "f8"), ("settled", "f8"), ("arriving", "f4"), ("parent", "i4"), ("taut", "?")],
    align=True,
)
ENTRY = np.dtype([("key", "f8"), ("node", "i8")])
MAX_LOCATIONS = 4096
LANDMARKS = 16


class Queue(NamedTuple):
    """A binary heap of nodes whose keys can be lowered. Its length is kept by the caller."""

    heap: Records  # ENTRY
    place: Ints  # by node; NONE when not queued


class Workspace(NamedTuple):
    """Between queries, `visits.g` and `through` are infinite and the queue is empty."""

    wedges: Records  # WEDGE
    starts: Records  # LOCATION
    finishes: Records  # LOCATION
    near_start: Records  # SIGHTING
    near_finish: Records  # SIGHTING
    visits: Records  # VISIT, by node
    through: Floats  # by node
    touched: Ints
    queue: Queue
    route: Ints  # the nodes of the last path, from finish to start, then NONE
    target: Floats  # see `landmarks.aim`
    steps: Ints  # one number: the triangles crossed so far, as a measure of work


def new_workspace(mesh: Mesh) -> Workspace:
    count = len(mesh.nodes) + 2
    visits = np.zeros(count, VISIT)
    visits["g"] = np.inf
    return Workspace(
        np.empty(len(mesh.region) + 4, WEDGE),
        np.empty(MAX_LOCATIONS, LOCATION),
        np.empty(MAX_LOCATIONS, LOCATION),
        np.empty(3 * count + 3 * MAX_LOCATIONS, SIGHTING),
        np.empty(3 * count + 3 * MAX_LOCATIONS, SIGHTING),
        visits,
        np.full(count, np.inf),
        np.empty(2 * max(count, MAX_LOCATIONS), np.int32),
        Queue(np.empty(count, ENTRY), np.full(count, NONE, np.int32)),
        np.empty(2 * count, np.int32),
        np.empty((2, LANDMARKS)),
        np.zeros(1, np.int64),
    )


@inner
def push(queue: Queue, length: int, node: int, key: float) -> int:
    """Add a node or lower its key. Returns the new length."""
    heap, place = queue
    i = place[node]
    if i == NONE:
        i, length = length, length + 1
    while i > 0 and heap[(i - 1) >> 1].key > key:
        above = heap[(i - 1) >> 1]
        heap[i].key, heap[i].node, place[above.node] = above.key, above.node, i
        i = (i - 1) >> 1
    heap[i].key, heap[i].node, place[node] = key, node, i
    return length


@inner
def pop(queue: Queue, length: int) -> int:
    """Remove and return the node with the least key. `length` is the length afterwards."""
    heap, place = queue
    first, key, node, i = heap[0].node, heap[length].key, heap[length].node, 0
    while 2 * i + 1 < length:
        child = 2 * i + 1
        child += heap[child + 1].key < heap[child].key
        if heap[child].key >= key:
            break
        heap[i].key, heap[i].node, place[heap[child].node] = heap[child].key, heap[child].node, i
        i = child
    heap[i].key, heap[i].node, place[node] = key, node, i
    place[first] = NONE
    return first
