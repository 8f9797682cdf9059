"""The scratch memory of one thread, and the priority queue inside it."""

from typing import NamedTuple

import numpy as np

from planner.geometry.predicates import Floats, Ints
from planner.routing.barriers import CHORD
from planner.routing.compiling import Records, inner, record
from planner.routing.mesh import NONE, Mesh

# A node in sight: how far it is, and the angles at which the line leaves and arrives.
SIGHTING = record(length="f8", arriving="f8", leaving="f4", node="i4")
# A hub that both ends list: where each does, and the least that a path through it could measure.
SHARED = record(ours="u4", theirs="u4", least="f8", onward="f8")
# A triangle that an end touches, and whether some location stands for its sector.
CONTACT = record(triangle="i4", served="?")
VISIT = record(g="f8", h="f8", arriving="f8", parent="i4")
ENTRY = record(key="f8", node="i8")
# The triangles crossed so far, as a measure of work; the number at which a search gives up, unless
# that is 0; and the state of `sight.light_up`.
COUNTERS = record(steps="i8", limit="i8", light="i4", lighting="i4")
MAX_LOCATIONS = 4096
LANDMARKS = 128


class Queue(NamedTuple):
    """A binary heap of nodes whose keys can be lowered. Its length is kept by the caller."""

    heap: Records  # ENTRY
    place: Ints  # by node; NONE when not queued


class Workspace(NamedTuple):
    """Between queries, `visits.g` and `to_finish` are infinite and the queue is empty."""

    wedges: Records  # open wedges of sight, each about to enter a side
    contacts: Records  # CONTACT
    starts: Records  # *locations*: points strictly inside free triangles, which stand for an end
    finishes: Records
    near_start: Records  # SIGHTING
    near_finish: Records  # SIGHTING
    near_node: Records  # SIGHTING, from the node being expanded
    visits: Records  # VISIT, by node
    to_finish: Floats  # by node, from those that see the finish
    groups: Ints  # by group of hubs: where the start's triangle lists it
    shared: Records  # SHARED
    lit: Ints  # by triangle
    touched: Ints  # the nodes to put back as they were when the query ends
    queue: Queue
    route: Ints  # the nodes of the last path
    ahead: Ints  # by landmark; see `landmarks.aim`
    behind: Ints
    chord: Records  # one CHORD
    counters: Records  # one COUNTERS


def new_queue(nodes: int) -> Queue:
    return Queue(np.zeros(nodes + 2, ENTRY), np.full(nodes + 2, NONE, np.int32))


def new_workspace(mesh: Mesh) -> Workspace:
    count, locations = len(mesh.nodes) + 2, min(MAX_LOCATIONS, len(mesh.region) + 4)
    sightings, xy = 3 * count + 3 * locations, ("f8", (mesh.dimension,))
    visits = np.zeros(count, VISIT)
    visits["g"] = np.inf
    return Workspace(
        wedges=np.empty(len(mesh.region) + 4, record(right=xy, left=xy, side="i8")),
        contacts=np.empty(locations, CONTACT),
        starts=np.empty(locations, record(at=xy, triangle="i8")),
        finishes=np.empty(locations, record(at=xy, triangle="i8")),
        near_start=np.empty(sightings, SIGHTING),
        near_finish=np.empty(sightings, SIGHTING),
        near_node=np.empty(sightings, SIGHTING),
        visits=visits,
        to_finish=np.full(count, np.inf),
        groups=np.full(count // 32 + 1, NONE),
        shared=np.zeros(count, SHARED),
        lit=np.zeros(len(mesh.region), np.int32),
        touched=np.empty(count, np.int32),
        queue=new_queue(len(mesh.nodes)),
        route=np.full(2 * count, NONE, np.int32),
        ahead=np.empty(LANDMARKS, np.int32),
        behind=np.empty(LANDMARKS, np.int32),
        chord=np.zeros(1, CHORD),
        counters=np.zeros(1, COUNTERS),
    )


@inner
def forget(work: Workspace, touched: int) -> None:
    for node in work.touched[:touched]:
        work.visits[node].g, work.queue.place[node] = np.inf, NONE


@inner
def reverse(route: Ints, begin: int, end: int) -> None:
    for i in range((end - begin) // 2):
        route[begin + i], route[end - 1 - i] = route[end - 1 - i], route[begin + i]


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
