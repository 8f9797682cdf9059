"""Pruned landmark labelling (Akiba and others, 2013), along taut paths only.

Hubs are taken in turn. A search from each labels the nodes that it reaches, and goes no
further wherever the earlier hubs already give as short a way.
"""

from typing import NamedTuple

import numpy as np

from planner.routing.compiling import inline, inner, integer, kernel
from planner.routing.hub_labels import HubLabels
from planner.routing.mesh import NONE
from planner.routing.sight import STRAIGHT
from planner.routing.tangent_graph import TangentGraph
from planner.routing.workspace import Workspace, pop, push
from planner.scene.predicates import Bools, Floats, Ints

BLOCK = 16
# Sums of the same steps in another order differ by less than this.
_AS_SHORT = 1 + 1e-12


class Draft(NamedTuple):
    """Labels as they grow, in chains of blocks. Node v's first block is number v."""

    hub: Ints
    length: Floats
    angle: Floats
    toward: Ints
    next_block: Ints
    sizes: Ints  # by node
    last_block: Ints  # by node
    blocks_used: Ints  # one number


BYTES_PER_LABEL = 20


def new_draft(nodes: int, blocks: int) -> Draft:
    """Memory that is never written is never taken, so room is made for the whole budget."""
    return Draft(
        np.empty(blocks * BLOCK, np.uint32),
        np.empty(blocks * BLOCK, np.float64),
        np.empty(blocks * BLOCK, np.float32),
        np.empty(blocks * BLOCK, np.int32),
        np.empty(blocks, np.int32),
        np.zeros(nodes, np.int32),
        np.arange(nodes, dtype=np.int32),
        np.array([nodes]),
    )


@inline
def _is_covered(draft: Draft, through: Floats, node: int, length: float) -> bool:
    block, left, length = node, draft.sizes[node], length * _AS_SHORT
    while left > 0:
        begin = np.uint64(block * BLOCK)
        for i in range(begin, begin + np.uint64(min(left, BLOCK))):
            if through[draft.hub[i]] + draft.length[i] <= length:
                return True
        block, left = draft.next_block[block], left - BLOCK
    return False


@inner
def _spread(draft: Draft, through: Floats, node: int, offset: float) -> None:
    """Copy a node's labels into `through`, or wipe them with an infinite offset."""
    block = node
    for k in range(draft.sizes[node]):
        if k and k % BLOCK == 0:
            block = draft.next_block[block]
        through[draft.hub[block * BLOCK + k % BLOCK]] = (
            draft.length[block * BLOCK + k % BLOCK] + offset
        )


@inner
def grow_tree(graph: TangentGraph, draft: Draft, work: Workspace, root: int) -> int:
    """List in `work.route`, nearest first, the nodes that no hub yet serves from the root.

    Returns their number. `work.visits` keeps their parents and `settled` lengths.
    """
    visits, queue = work.visits, work.queue
    _spread(draft, work.through, root, 0.0)
    visits[root].g, visits[root].parent, visits[root].taut = 0, NONE, True
    visits[root].arriving = -2  # any way out is taut
    work.touched[0], touched, count = root, 1, 0
    queued = push(queue, integer(0), root, 0.0)
    while queued:
        queued -= 1
        node = pop(queue, queued)
        here = visits[node]
        if not here.taut or _is_covered(draft, work.through, node, here.g):
            continue
        work.route[count], here.settled = node, here.g
        count += 1
        g, arriving = here.g, here.arriving
        for edge in graph.edges[graph.first[node] : graph.first[node + 1]]:
            there = visits[edge.node]
            if g + edge.length < there.g:
                work.touched[touched] = edge.node
                touched += there.g == np.inf
                there.g, there.parent, there.arriving = g + edge.length, node, edge.arriving
                # A slack path is not shortest, but it still rules out any that is longer.
                there.taut = abs(edge.leaving - arriving) >= STRAIGHT
                if there.taut:
                    queued = push(queue, queued, integer(edge.node), there.g)
    for node in work.touched[:touched]:
        visits[node].g = np.inf
    _spread(draft, work.through, root, np.inf)
    return count


@kernel
def add_hubs(graph: TangentGraph, draft: Draft, work: Workspace, hubs: Ints, stop: Bools) -> bool:
    """Returns whether their labels fitted."""
    for hub in hubs:
        for node in work.route[: grow_tree(graph, draft, work, hub)]:
            count, visit = draft.sizes[node], work.visits[node]
            if count and count % BLOCK == 0:
                if draft.blocks_used[0] == len(draft.next_block):
                    return False
                draft.next_block[draft.last_block[node]] = draft.blocks_used[0]
                draft.last_block[node] = draft.blocks_used[0]
                draft.blocks_used[0] += 1
            i = draft.last_block[node] * BLOCK + count % BLOCK
            draft.hub[i], draft.length[i] = hub, visit.settled
            draft.angle[i], draft.toward[i] = visit.arriving, visit.parent
            draft.sizes[node] += 1
        if stop[0]:
            return False
    return True


@kernel
def pack(draft: Draft, work: Workspace, index: HubLabels, slots: Ints) -> None:
    """Copy each node's labels, less its own, into the index in order of angle."""
    for node in range(len(draft.sizes)):
        block, queued = node, integer(0)
        for k in range(draft.sizes[node]):
            if k and k % BLOCK == 0:
                block = draft.next_block[block]
            slots[k] = i = block * BLOCK + k % BLOCK
            if draft.hub[i] != node:
                queued = push(work.queue, queued, k, np.float64(draft.angle[i]))
        index.first[node + 1] = index.first[node] + queued
        for j in range(index.first[node], index.first[node + 1]):
            queued -= 1
            i, label = slots[pop(work.queue, queued)], index.labels[j]
            label.hub, label.length, label.angle = draft.hub[i], draft.length[i], draft.angle[i]
            index.toward[j] = draft.toward[i]
